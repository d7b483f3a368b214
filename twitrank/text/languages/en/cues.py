"""What sets an English report apart from talk, teasers and adverts."""

import re

from twitrank.text.languages.rules import CueRules
from twitrank.text.markup import REPOST_PREFIX

_WORD = re.compile(r"[a-z]+")
_BEFORE_THE_OPENING = re.compile(rf"^(?:{REPOST_PREFIX.pattern}|\.@\w+:? |\W+)")


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_WORDS = {
    "writer": _words("i im ive my me we our ours myself"),
    "reader": _words("you your yours youre u ur ya"),
    "attribution": _words(
        "say says said according reportedly reports sources announce announces announced confirm confirms confirmed "
        "warn warns warned urge urges urged deny denies denied claims admits admitted vows tells told declares "
        "declared finds reveals revealed unveils statement spokesman spokeswoman"
    ),
    "authority": _words(
        "police officials official authorities court judge jury minister ministry president government govt senate "
        "congress parliament governor gov mayor prosecutors regulators military army troops federal council "
        "administration lawmakers pm leader chief officer officers agency"
    ),
    "event": _words(
        "killed kills killing dead dies died death injured wounded shot shooting attack crash explosion blast fire "
        "arrested arrest charged charges sentenced jailed convicted guilty accused sues lawsuit trial resigns quits "
        "fired appointed elected election vote wins beats approves approved rejects bans banned signs launches "
        "acquires buys merger deal agrees cuts rises falls missing rescued evacuated strike strikes protest "
        "protesters earthquake storm flood outbreak investigation suspended closed billion million"
    ),
    "invitation": _words(
        "join click subscribe register shop learn check listen tune follow download enjoy try sale discount "
        "giveaway webinar podcast episode tips recipe recipes quiz"
    ),
    "feeling": _words(
        "lol lmao omg haha wow love happy thanks thank congrats congratulations excited proud amazing awesome "
        "beautiful great best good nice fun shit fuck damn guys please sorry really just"
    ),
    "pointer": _words("this these here heres"),
    "explainer": _words("how why what"),
    "comment": _words("opinion editorial column columnist essay blog analysis review writes should"),
}
_PATTERNS = {
    "question": re.compile(r"\w\?(?!\w)"),
    "exclamation": re.compile("!"),
    "reply": re.compile("^@"),
    "emoji": re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]"),
    "number": re.compile(r"\s[$£€]?\d"),
}
_OPENINGS = {
    "flash": re.compile(r"breaking|just in|update|developing|more:|news flash|exclusive|alert"),
    "opinion": re.compile(r"(?:in |from )?@?\w*opinion\b(?! poll)|op-ed\b|editorial\b|column\b|comment:"),
    "teaser": re.compile(
        r"(?:how|why|what|watch|see|meet|here|this|these|photos?|look|read|the (?:best|top|\d+)|\d\d? \w+s)\b"
    ),
}


def _find(text: str) -> list[object]:
    lowered = text.lower()
    words, opening = set(_WORD.findall(lowered)), _BEFORE_THE_OPENING.sub("", lowered)
    return [
        *[not listed.isdisjoint(words) for listed in _WORDS.values()],
        *[pattern.search(lowered) for pattern in _PATTERNS.values()],
        *[pattern.match(opening) for pattern in _OPENINGS.values()],
    ]


RULES = CueRules(names=(*_WORDS, *_PATTERNS, *_OPENINGS), find=_find, short=35, never_news=("opinion",))
