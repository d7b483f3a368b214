"""Which words of a Chinese headline tell one event from another."""

import re

from twitrank.text.languages.rules import KeywordRules, KeywordWeight, TermRole
from twitrank.text.languages.zh.tagger import segment
from twitrank.text.tokens import query_terms, tokenize

# What headlines say about any event.
_FILLER = re.compile(
    "记者|表示|回应|发布|举行|召开|进行|发生|遭遇|最新|今日|今天|昨日|今年|明年|下月|目前|已经|正在|如何|如果|为何|什么|这些|"
    "多地|首次|相关|有关|可能|或将|再次|严重|特大|最大|超过|视频|组图|独家|快讯|消息|媒体|专家|官方|网友|男子|女子|"
    "[一二两三四五六七八九十百千万亿多数]+[人名年月日天个元条]?"
)
# Kinds of event: what witnesses will write, where a headline's other nouns are the editor's own.
_EVENTS = frozenset(
    query_terms(
        "地震 海啸 洪水 暴雨 暴雪 台风 火灾 山火 起火 滑坡 干旱 车祸 坠机 脱轨 坍塌 爆炸 泄漏 停电 停运 疫情 "
        "袭击 空袭 枪击 劫持 骚乱 冲突 抗议 罢工 政变 停火 制裁 关税 大选 辞职 被捕 被查 宣判 "
        "召回 裁员 收购 破产 救援 失联 去世 降息 加息"
    )
)
_TRAILER = re.compile("[(（](?:组?图|视频)[)）]")


def _words(text: str) -> list[str]:
    """A word that holds a kind of event is cut down to it: one outlet's 特大暴雨 is another's 暴雨."""
    return [min(_EVENTS.intersection(tokenize(word)), default=word) for word in segment(text) if word[0].isalnum()]


def _is_filler(word: str) -> bool:
    return bool(_FILLER.fullmatch(word))


def _weigh(word: str, role: TermRole | None, is_tagged_name: bool) -> float:
    if _is_filler(word):
        return 0
    if _EVENTS.intersection(tokenize(word)):
        return KeywordWeight.EVENT
    if role is TermRole.BEHAVIOR:
        return KeywordWeight.VERB
    return KeywordWeight.NOUN + 0.1 * min(len(word) - 2, 2)  # longer words are rarer


RULES = KeywordRules(
    bare_title=lambda title: _TRAILER.sub("", title),
    words=_words,
    word_start="",
    weigh=_weigh,
    happenings=_EVENTS,
    is_filler=_is_filler,
    shortest_name=1,
    place_prepositions=("在",),
)
