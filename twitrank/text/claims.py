"""Whether a post denies a report, or contradicts another post that shares nearly every word."""

from functools import lru_cache
from typing import NamedTuple

from twitrank.text.languages import all_languages, language_by_script
from twitrank.text.tokens import tokenize

OPENING = 200  # characters; a "not" deep in a long post is a detail, not its point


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
    return not negated.isdisjoint(tokenize(main_point(assertion)))


def tells_outcome(words: str) -> bool:
    """Whether it says that the danger is over."""
    point = main_point(words).lower()
    return language_by_script(words).claims.outcome.search(point) is not None and not _stance(words).is_negative


def main_point(words: str) -> str:
    return language_by_script(words).claims.main_point(words)


@lru_cache(maxsize=8192)
def _stance(words: str) -> _Stance:
    point = main_point(words).lower().replace("’", "'")
    rules = [language.claims for language in all_languages()]  # a post may mix them
    return _Stance(
        denies=any(each.denial.search(point) for each in rules),
        negated=frozenset(token for each in rules for token in each.negated(point)),
    )
