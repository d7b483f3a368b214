"""What sets a report apart from talk, teasers and adverts, whoever posts it.

Timelines cannot teach this, since an outlet's greetings and teasers lie among its reports.
"""

import re
from collections.abc import Callable, Sequence

import numpy as np

from twitrank.text.bav import Bav
from twitrank.text.tokens import URL

_WORD = re.compile(r"[a-z]+")
_QUOTATION = re.compile(r'"[^"]*"|“[^“”]*”')
_LEAD = re.compile(r"^(?:rt @\w+: |\.@\w+:? |\W+)")


def _any_of(words: str) -> Callable[[set[str]], bool]:
    listed = frozenset(words.split())
    return lambda found: not listed.isdisjoint(found)


_ENGLISH_WORDS = {
    "writer": _any_of("i im ive my me we our ours myself"),
    "reader": _any_of("you your yours youre u ur ya"),
    "attribution": _any_of(
        "say says said according reportedly reports sources announce announces announced confirm confirms confirmed "
        "warn warns warned urge urges urged deny denies denied claims admits admitted vows tells told declares "
        "declared finds reveals revealed unveils statement spokesman spokeswoman"
    ),
    "authority": _any_of(
        "police officials official authorities court judge jury minister ministry president government govt senate "
        "congress parliament governor gov mayor prosecutors regulators military army troops federal council "
        "administration lawmakers pm leader chief officer officers agency"
    ),
    "event": _any_of(
        "killed kills killing dead dies died death injured wounded shot shooting attack crash explosion blast fire "
        "arrested arrest charged charges sentenced jailed convicted guilty accused sues lawsuit trial resigns quits "
        "fired appointed elected election vote wins beats approves approved rejects bans banned signs launches "
        "acquires buys merger deal agrees cuts rises falls missing rescued evacuated strike strikes protest "
        "protesters earthquake storm flood outbreak investigation suspended closed billion million"
    ),
    "invitation": _any_of(
        "join click subscribe register shop learn check listen tune follow download enjoy try sale discount "
        "giveaway webinar podcast episode tips recipe recipes quiz"
    ),
    "feeling": _any_of(
        "lol lmao omg haha wow love happy thanks thank congrats congratulations excited proud amazing awesome "
        "beautiful great best good nice fun shit fuck damn guys please sorry really just"
    ),
    "pointer": _any_of("this these here heres"),
    "explainer": _any_of("how why what"),
    "comment": _any_of("opinion editorial column blog analysis review writes should"),
}
_ENGLISH_PATTERNS = {
    "question": re.compile(r"\w\?(?!\w)").search,
    "exclamation": re.compile("!").search,
    "reply": re.compile("@").match,
    "hashtags": re.compile(r"#[^#]*#[^#]*#").search,
    "emoji": re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]").search,
    "number": re.compile(r"\s[$£€]?\d").search,
}
_ENGLISH_OPENINGS = {
    "flash": re.compile(r"breaking|just in|update|developing|more:|news flash|exclusive|alert").match,
    "teaser": re.compile(
        r"(?:how|why|what|watch|see|meet|here|this|these|photos?|look|read|the (?:best|top|\d+)|\d\d? \w+s)\b"
    ).match,
}
_CHINESE_PATTERNS = {
    "headline": re.compile(r"^(?:#[^#]{0,40}#\s?){0,2}【[^】]{8,}】").search,
    "attribution": re.compile("据.{0,14}(?:报道|消息|通报|介绍|了解|统计|显示)|据悉|获悉|记者|发言人|消息称").search,
    "statement": re.compile("通报|回应|宣布|表示|发布|公布|声明|证实|确认|报告|通知|公告|[^名简昵堪]称[，：]?").search,
    "date": re.compile(r"\d日|近日|日前|当地时间|截至|昨日|今年以来").search,
    "authority": re.compile("警方|法院|检察|政府|官方|总统|总理|部门|当局|[交育安防政业]部|委员会|[省市县]委|局").search,
    "event": re.compile("死亡|身亡|去世|遇难|受伤|事故|事件|调查|被捕|拘留|判|起诉|确诊|地震|火灾|爆炸|袭击|涉嫌").search,
    "writer": re.compile("我(?![国军省市方])").search,
    "reader": re.compile("[你您]|大家").search,
    "particle": re.compile("[啊呀吧啦哦呢嘛哈哟喔~～]").search,
    "invitation": re.compile("转发|转起|转存|收藏|戳|一起|快来|直播|晚安|早安|祝|致敬|加油|愿").search,
    "advert": re.compile("包邮|领券|优惠|下单|抽奖|红包|福利|好物|超话|私信|推荐").search,
    "question": re.compile("[？?]").search,
    "exclamation": re.compile("[！!]").search,
    "emoji": re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]|\\[\\w{1,4}\\]").search,
}
_SHARED = ("short", "actor", "venue", "behavior")
_SHORT = {"en": 35, "zh": 45}

CUE_NAMES = {
    "en": (*_ENGLISH_WORDS, *_ENGLISH_PATTERNS, *_ENGLISH_OPENINGS, *_SHARED),
    "zh": (*_CHINESE_PATTERNS, *_SHARED),
}


def _english(own_words: str) -> list[object]:
    lowered = own_words.lower()
    words, opening = set(_WORD.findall(lowered)), _LEAD.sub("", lowered)
    return [
        *[cue(words) for cue in _ENGLISH_WORDS.values()],
        *[cue(lowered) for cue in _ENGLISH_PATTERNS.values()],
        *[cue(opening) for cue in _ENGLISH_OPENINGS.values()],
    ]


def _chinese(own_words: str) -> list[object]:
    return [cue(own_words) for cue in _CHINESE_PATTERNS.values()]


def find_cues(texts: Sequence[str], bavs: Sequence[Bav], language: str) -> np.ndarray:
    """A row of 0 and 1 for each text, in the order of CUE_NAMES. What a post quotes is not its own voice."""
    cues_of = _chinese if language == "zh" else _english
    rows = []
    for text, bav in zip(texts, bavs, strict=True):
        text = URL.sub("", text)
        shared = len(text) < _SHORT[language], bav.actors, bav.venues, bav.behavior
        rows.append([*map(bool, cues_of(_QUOTATION.sub(" ", text))), *map(bool, shared)])
    return np.array(rows, np.float32).reshape(len(rows), len(CUE_NAMES[language]))
