"""What sets a Chinese report apart from talk, teasers and adverts."""

import re

from twitrank.text.characters import simplified
from twitrank.text.languages.rules import CueRules

_OPENING = 160  # characters: a long essay would have every cue somewhere

_PATTERNS = {
    name: re.compile(pattern)
    for name, pattern in {
        "headline": r"^(?:#[^#]{0,40}#\s?){0,2}【[^】]{8,}】",
        "attribution": "据.{0,14}(?:报道|消息|通报|介绍|了解|统计|显示)|据悉|获悉|记者|发言人|消息称|媒体?[称说]"
        "|[外日美英韩俄港台]媒|报道[，：称]|最新消息|快讯|据[^，。：]{2,10}：",
        "statement": "通报|回应|宣布|表示|发布|公布|声明|证实|确认|报告|通知|指出|透露|披露|官宣|曝|[^名简昵堪]称",
        "novelty": "首[次个例位批款家]|正式|最新|将于|目前|新增|累计|突发|已[于被致有]",
        "figure": r"\d(?:[万亿%例人名死伤级]|比\d)",
        "date": r"\d日|近日|日前|当地时间|截至|昨日|今年以来",
        "authority": "警方|法院|检察|政府|官方|总统|总理|部门|当局|[交育安防政业]部|委员会|[省市县]委|局",
        "event": "死亡|身亡|去世|逝世|遇难|受伤|事故|事件|调查|被捕|拘留|判[处决刑]|获刑|起诉|开庭|确诊|地震|火灾"
        "|起火|爆炸|袭击|涉嫌|夺冠|不敌|击败|晋级|上市|收购|当选|辞职|禁止|暂停",
        "writer": "我(?![国军省市方])",
        "reader": "[你您]|大家",
        "personal_lead": "^.{0,30}[我你](?![国军省市方])",
        "explainer": "为什么|如何|怎么|怎样|哪些|什么",
        "particle": "[啊呀吧啦哦呢嘛哈哟喔~～]",
        "invitation": "转发|转起|转存|收藏|戳|一起|快来|直播|晚安|早安|祝|致敬|加油|愿",
        "advert": "包邮|领券|优惠|下单|抽奖|红包|福利|好物|超话|私信|推荐",
        "question": "[？?]",
        "emoji": "[\u2600-\u27bf\U0001f300-\U0001faff]|\\[\\w{1,4}\\]",
    }.items()
}


def _find(text: str) -> list[object]:
    opening = simplified(text[:_OPENING])
    return [pattern.search(opening) for pattern in _PATTERNS.values()]


RULES = CueRules(names=tuple(_PATTERNS), find=_find, short=45)
