"""Which words of a Chinese headline tell one event from another."""

import math
import re
from collections.abc import Iterator

from twitrank.text.languages.rules import KeywordRules, KeywordWeight, TermRole
from twitrank.text.languages.zh.tagger import segment
from twitrank.text.languages.zh.word_list import words_in
from twitrank.text.tokens import HAN, query_terms, tokenize

# What headlines say about any event.
_FILLER = re.compile(
    "记者|表示|回应|发布|举行|召开|进行|发生|遭遇|最新|今日|今天|昨日|今年|明年|下月|目前|已经|正在|如何|如果|为何|什么|这些|"
    "多地|首次|相关|有关|可能|或将|再次|严重|特大|最大|超过|视频|组图|独家|快讯|消息|媒体|专家|官方|通报|直播|转发|据悉|报道|近日|时间|当地|截至|介绍|关注|网友|男子|女子|"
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
_RUN = re.compile(f"[{HAN}]+")
_LATIN_WORD = re.compile("[A-Za-z][A-Za-z0-9]{2,}")
_RARE = 100  # uses in the dictionary's corpus
# The dictionary takes too many words for people's names to count those as more than nouns.
_WEIGHT_OF_TAG = {
    **dict.fromkeys(["n", "j", "l", "vn"], KeywordWeight.NOUN),
    **dict.fromkeys(["v", "i"], KeywordWeight.VERB),
}
_TRAILER = re.compile("[(（](?:组?图|视频)[)）]")


def _words(text: str) -> list[str]:
    return [_cut_down(word) for word in segment(text) if word[0].isalnum()]


def _cut_down(word: str) -> str:
    """To the kind of event that it holds, if any: one outlet's 特大暴雨 is another's 暴雨."""
    return min(_EVENTS.intersection(tokenize(word)), default=word)


def _weigh(word: str, role: TermRole | None, is_tagged_name: bool) -> float:
    if _FILLER.fullmatch(word):
        return 0
    if _EVENTS.intersection(tokenize(word)):
        return KeywordWeight.EVENT
    if role is TermRole.BEHAVIOR:
        return KeywordWeight.VERB
    return KeywordWeight.NOUN + 0.1 * min(len(word) - 2, 2)  # longer words are rarer


def _untagged_words(text: str, start: int, end: int) -> Iterator[tuple[str, float | None]]:
    yield from ((word, KeywordWeight.NOUN) for word in _LATIN_WORD.findall(text, start, end))
    for word, entry in (each for run in _RUN.findall(text, start, end) for each in words_in(run)):
        if _EVENTS.intersection(tokenize(word)):
            yield _cut_down(word), KeywordWeight.EVENT
        elif not _FILLER.fullmatch(word):
            rarity = 1.1 - 0.08 * math.log10(max(entry.uses, _RARE) / _RARE)
            weight = _WEIGHT_OF_TAG.get(entry.tag) or _WEIGHT_OF_TAG.get(entry.tag[0], KeywordWeight.OTHER)
            yield word, rarity * weight


RULES = KeywordRules(
    bare_title=lambda title: _TRAILER.sub("", title),
    words=_words,
    word_start="",
    weigh=_weigh,
    untagged_words=_untagged_words,
    shortest_name=1,
    place_prepositions=("在",),
)
