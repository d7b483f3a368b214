"""What sets apart two posts that share nearly every word: a denial, another place, or another day's figures."""

import re
from functools import lru_cache
from typing import NamedTuple

from twitrank.text.languages import all_languages, language_by_script
from twitrank.text.places import Place, find_places
from twitrank.text.tokens import tokenize

OPENING = 200  # characters; a "not" deep in a long post is a detail, not its point

_BULLETIN_HOURS = 12
_FIGURE = re.compile(r"\d+(?:\.\d+)?")


class _Stance(NamedTuple):
    denies: bool  # it calls some report false
    negated: frozenset[str]  # "dead" in "he is not dead"

    @property
    def is_negative(self) -> bool:
        return self.denies or bool(self.negated)


def denies(words: str) -> bool:
    return _stance(words).denies


def disagree(one: str, other: str) -> bool:
    """Whether one calls the matter false and the other does not, or one negates a word that the other asserts."""
    first, second = _stance(one), _stance(other)
    if first.denies or second.denies:
        # "Police deny that he is dead" and "he is not dead" agree.
        return not (first.is_negative and second.is_negative)
    if bool(first.negated) == bool(second.negated):
        return False
    negated, assertion = (first.negated, other) if first.negated else (second.negated, one)
    return not negated.isdisjoint(tokenize(_main_point(assertion)))


def are_other_events(one: str, other: str, hours_apart: float) -> bool:
    """Whether one form of words is being used for another place, or for a later day's figures."""
    if abs(hours_apart) > _BULLETIN_HOURS:
        first, second = set(_FIGURE.findall(one)), set(_FIGURE.findall(other))
        if first - second and second - first:
            return True
    here = _places(one)
    there = _places(other) if here else ()
    return bool(there) and not any(a.contains(b) or b.contains(a) for a in here for b in there)


def _main_point(words: str) -> str:
    return language_by_script(words).claims.main_point(words)


@lru_cache(maxsize=8192)
def _stance(words: str) -> _Stance:
    point = _main_point(words).lower().replace("’", "'")
    rules = [language.claims for language in all_languages()]  # a post may mix them
    return _Stance(
        denies=any(each.denial.search(point) for each in rules),
        negated=frozenset(token for each in rules for token in each.negated(point)),
    )


@lru_cache(maxsize=8192)
def _places(words: str) -> tuple[Place, ...]:
    return tuple(mention.place for mention in find_places(_main_point(words)))
