"""Words that tell one event from another more, or less, than their part of speech suggests."""

import re

from twitrank.text.tokens import STOP_WORDS, query_terms, tokenize

# What headlines say about any event.
FILLER = STOP_WORDS | set(
    tokenize(
        "say said tell ask call warn urge show find found reveal report announce confirm claim make made take took get "
        "got give go come see look keep put set use need want seek face hit hold begin start continue remain become "
        "bring help try think know mean expect plan move turn new news latest live update breaking exclusive video "
        "watch photo picture opinion analysis explainer first last next year month week day hour time today people "
        "man woman men women thing way official source expert big top high low good best bad most many much least "
        "amid despite against before during between across near off down back again still now really almost ahead "
        "may might should must who whose one two three four five six seven eight nine ten dozen hundred thousand "
        "million billion former number part record major key like reason"
    )
)
CHINESE_FILLER = re.compile(
    "记者|表示|回应|发布|举行|召开|进行|发生|遭遇|最新|今日|今天|昨日|今年|明年|下月|目前|已经|正在|如何|如果|为何|什么|这些|"
    "多地|首次|相关|有关|可能|或将|再次|严重|特大|最大|超过|视频|组图|独家|快讯|消息|媒体|专家|官方|网友|男子|女子|"
    "[一二两三四五六七八九十百千万亿多数]+[人名年月日天个元条]?"
)
# Kinds of event: what witnesses will write, where a headline's other nouns are the editor's own.
HAPPENINGS = frozenset(
    query_terms(
        "earthquake quake tsunami flood storm hurricane typhoon cyclone tornado wildfire fire blaze landslide "
        "avalanche eruption drought heatwave blizzard crash derailment collision collapse explosion blast spill "
        "outage outbreak attack shooting stabbing bombing airstrike hijack kidnapping hostage murder riot violence "
        "clash protest strike coup war invasion ceasefire truce sanctions tariff election referendum impeachment "
        "resign resignation arrest indictment verdict sentenced parole lawsuit ban recall layoffs merger takeover "
        "bankruptcy hack rescue evacuation dies "
        "地震 海啸 洪水 暴雨 暴雪 台风 火灾 山火 起火 滑坡 干旱 车祸 坠机 脱轨 坍塌 爆炸 泄漏 停电 停运 疫情 "
        "袭击 空袭 枪击 劫持 骚乱 冲突 抗议 罢工 政变 停火 制裁 关税 大选 辞职 被捕 被查 宣判 "
        "召回 裁员 收购 破产 救援 失联 去世 降息 加息"
    )
)
