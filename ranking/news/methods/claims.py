"""What sets apart two posts that share nearly every word: a denial, another place, or another day's figures."""

import re
from functools import lru_cache
from typing import NamedTuple

from twitrank.text.places import Place, find_places
from twitrank.text.tokens import HAN, STOP_WORDS, tokenize

OPENING = 200  # characters; a "not" deep in a long post is a detail, not its point

_BULLETIN_HOURS = 12
_CHINESE_TITLE = re.compile("【[^】]+】")
_HAS_HAN = re.compile(f"[{HAN}]")
_FIGURE = re.compile(r"\d+(?:\.\d+)?")
_CLAIM = r"(?:alarm|reports?|rumou?rs?|claims?|story|stories)"
_DENIAL = re.compile(
    r"\b(?:den(?:y|ies|ying|ial)|denied(?! (?:bail|entry|parole|access|asylum|a |an |by ))|debunk\w*|hoax|refute[sd]?"
    r"|retract\w*|untrue|unfounded|baseless|no truth|(?:is|are|was|were) (?:false|fake)"
    rf"|(?:false|fake) {_CLAIM}|(?:dismiss|reject)\w* {_CLAIM})\b|(?:not|n't) true\b"
    r"|^\W*(?:false|fake|correction):"
    "|辟谣|谣言|谣传|造谣|不实|不属实|否认|假的|假消息|假新闻|误传|误报|系伪造|子虚乌有"
)
_NEGATION = re.compile(r"(?:\b(?:not|no|never|cannot|nobody)|n't) (?!only\b|just\b)(?=((?:[\w'-]+ ?){1,4}))")
_CHINESE_NEGATION = re.compile(f"(?:没有|并非|不会|不是|[不未没无])([{HAN}]{{2}})")
_FILLERS = STOP_WORDS | set(tokenize("one yet longer ever actually currently going"))


class _Stance(NamedTuple):
    denies: bool  # it calls some report false
    negated: frozenset[str]  # "dead" in "he is not dead"


def denies(words: str) -> bool:
    return _stance(words).denies


def disagree(one: str, other: str) -> bool:
    """Whether one calls the matter false and the other does not, or one negates a word that the other asserts."""
    first, second = _stance(one), _stance(other)
    if first.denies or second.denies:
        return not (any(first) and any(second))  # "Police deny that he is dead" and "he is not dead" agree
    if bool(first.negated) == bool(second.negated):
        return False
    return not (first.negated | second.negated).isdisjoint(tokenize(_point(other if first.negated else one)))


def are_other_events(one: str, other: str, hours_apart: float) -> bool:
    """Whether one form of words is being used for another place, or for a later day's figures."""
    if abs(hours_apart) > _BULLETIN_HOURS:
        first, second = set(_FIGURE.findall(one)), set(_FIGURE.findall(other))
        if first - second and second - first:
            return True
    here = _places(one)
    there = _places(other) if here else ()
    return bool(there) and not any(a.contains(b) or b.contains(a) for a in here for b in there)


def _point(words: str) -> str:
    """A Chinese post makes its point in its title or first sentence."""
    if words.isascii() or not _HAS_HAN.search(words):
        return words
    title = _CHINESE_TITLE.search(words)
    return title[0] if title else words.partition("。")[0]


@lru_cache(maxsize=8192)
def _stance(words: str) -> _Stance:
    point = _point(words).lower().replace("’", "'")
    negated = _CHINESE_NEGATION.findall(point)
    for phrase in _NEGATION.findall(point):
        negated += [token for token in tokenize(phrase) if token not in _FILLERS][:1]
    return _Stance(bool(_DENIAL.search(point)), frozenset(negated))


@lru_cache(maxsize=8192)
def _places(words: str) -> tuple[Place, ...]:
    return tuple(mention.place for mention in find_places(_point(words)))
