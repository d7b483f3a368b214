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
    "comment": _any_of("opinion editorial column columnist essay blog analysis review writes should"),
}
_ENGLISH_PATTERNS = {
    "question": re.compile(r"\w\?(?!\w)").search,
    "exclamation": re.compile("!").search,
    "reply": re.compile("@").match,
    "emoji": re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]").search,
    "number": re.compile(r"\s[$£€]?\d").search,
}
_ENGLISH_OPENINGS = {
    "flash": re.compile(r"breaking|just in|update|developing|more:|news flash|exclusive|alert").match,
    "opinion": re.compile(r"(?:in |from )?@?\w*opinion\b(?! poll)|op-ed\b|editorial\b|column\b|comment:").match,
    "teaser": re.compile(
        r"(?:how|why|what|watch|see|meet|here|this|these|photos?|look|read|the (?:best|top|\d+)|\d\d? \w+s)\b"
    ).match,
}
_CHINESE_PATTERNS = {
    name: re.compile(pattern).search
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
_SHARED = ("short", "actor", "venue", "behavior")
_CHINESE_OPENING = 160  # characters: a long essay would have every cue somewhere
_LONGEST_TEXT = 1000
_SHORT = {"en": 35, "zh": 45}

# Log odds of news: logistic regression on about 640 English and 620 Chinese model-labelled posts, rounded.
# "opinion" is set, not fitted: a post that is headed so is no news, whatever its subject.
_WEIGHTS = {
    "en": {
        "attribution": 1.6, "authority": 1.4, "event": 2.1, "number": 0.3, "flash": 0.4,
        "actor": 0.3, "venue": 1.4, "behavior": 1.4,
        "writer": -1.6, "reader": -1.0, "invitation": -0.9, "feeling": -1.3, "pointer": -1.1, "explainer": -0.9,
        "comment": -1.2, "question": -1.5, "exclamation": -1.6, "reply": -1.3, "emoji": -0.6, "teaser": -1.5,
        "short": -0.9, "opinion": -10.0,
    },
    "zh": {
        "headline": 1.1, "attribution": 2.0, "statement": 1.6, "date": 2.2, "authority": 1.0, "event": 0.8,
        "novelty": 0.8, "figure": 1.7, "actor": 0.7, "venue": 0.9, "behavior": 0.6,
        "writer": -0.5, "reader": -0.5, "personal_lead": -1.0, "explainer": -0.5, "particle": -1.3,
        "invitation": -0.1, "advert": -0.8, "question": -0.4, "emoji": -1.2, "short": -0.7,
    },
}  # fmt: skip
_CONSTANTS = {"en": -2.2, "zh": -3.7}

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
    opening = own_words[:_CHINESE_OPENING]
    return [cue(opening) for cue in _CHINESE_PATTERNS.values()]


def find_cues(texts: Sequence[str], bavs: Sequence[Bav], language: str) -> np.ndarray:
    """A row of 0 and 1 for each text, in the order of CUE_NAMES. What a post quotes is not its own voice."""
    cues_of = _chinese if language == "zh" else _english
    rows = []
    for text, bav in zip(texts, bavs, strict=True):
        text = URL.sub("", text[:_LONGEST_TEXT])
        shared = len(text) < _SHORT[language], bav.actors, bav.venues, bav.behavior
        rows.append([*map(bool, cues_of(_QUOTATION.sub(" ", text))), *map(bool, shared)])
    return np.array(rows, np.float32).reshape(len(rows), len(CUE_NAMES[language]))


def cue_log_odds(cues: np.ndarray, language: str) -> np.ndarray:
    return cues @ [_WEIGHTS[language][name] for name in CUE_NAMES[language]] + _CONSTANTS[language]
