"""Which of an event's stories heads it, and which tell a reader something new."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from ranking.news.methods.figures import FigureReport, changing_figures
from twitrank.text.claims import disagree
from twitrank.text.languages.rules import Toll
from twitrank.text.tokens import query_terms

_SEVERAL = 2
# Points, on the scale of a story's weight.
_CLARITY_POINTS = 1.5
_STANDING_TOLL_POINTS = {Toll.DEAD: 3.0}
_OTHER_STANDING_TOLL_POINTS = 1.0
_OUTDATED_TOLL_POINTS = 6.0
_AGE_FOR_A_POINT = timedelta(hours=4)

_LEAST_CLARITY = 0.3  # below this a post is a teaser, a question or somebody's feelings
_MOSTLY_KNOWN = 0.6  # the share of a headline's words that make it a repeat of another


class Development(NamedTuple):
    """A story of an event."""

    story: int
    first_at: datetime
    accounts: int  # independent ones
    trusted: bool  # an outlet is among them
    weight: float
    # Of its lead post.
    clarity: float
    figures: Mapping[str, int] | None
    headline: str = ""  # only `distinct` reads it

    @property
    def is_confirmed(self) -> bool:
        return self.trusted or self.accounts >= _SEVERAL


def choose_lead(developments: Sequence[Development]) -> Development:
    """The latest state that several or trusted accounts report; failing that, the best that one account does."""
    tolls = _standing_tolls(developments)

    def is_confirmed(development: Development) -> bool:
        """Two accounts may give one toll in words too different to share a story."""
        figures = (development.figures or {}).items()
        return development.is_confirmed or (bool(figures) and figures <= tolls.items())

    printable = [each for each in developments if each.clarity >= _LEAST_CLARITY] or developments
    contenders = list(filter(is_confirmed, printable)) or printable
    latest = max(each.first_at for each in contenders)

    def points(development: Development) -> float:
        age = (latest - development.first_at) / _AGE_FOR_A_POINT
        return _merit(development) + _toll_points(development, tolls) - age

    return max(contenders, key=points)


def distinct(developments: Iterable[Development], lead: Development, limit: int) -> list[list[Development]]:
    """The lead and the best others that each add something, newest first. Each is followed by those that repeat it."""
    groups = [[lead]]
    for development in sorted(developments, key=_merit, reverse=True):
        if development.story == lead.story:
            continue
        if group := next((group for group in groups if _repeats(development, group[0])), None):
            group.append(development)
        elif len(groups) < limit and development.clarity >= _LEAST_CLARITY:
            groups.append([development])
    return sorted(groups, key=lambda group: min(each.first_at for each in group), reverse=True)


def _merit(development: Development) -> float:
    return development.weight + _CLARITY_POINTS * development.clarity


def _standing_tolls(developments: Iterable[Development]) -> dict[Toll, int]:
    reports = [
        FigureReport(each.story, each.first_at, each.figures, each.is_confirmed)
        for each in developments
        if each.figures
    ]
    return {toll: course[-1].value for toll, course in changing_figures(reports).items()}


def _toll_points(development: Development, tolls: Mapping[Toll, int]) -> float:
    figures = development.figures or {}
    given = [toll for toll in tolls if toll in figures]
    if any(figures[toll] != tolls[toll] for toll in given):
        return -_OUTDATED_TOLL_POINTS
    return max((_STANDING_TOLL_POINTS.get(toll, _OTHER_STANDING_TOLL_POINTS) for toll in given), default=0)


def _repeats(development: Development, other: Development) -> bool:
    if development.figures:
        says_the_same = development.figures.items() <= (other.figures or {}).items()
    else:
        words = _words(development.headline)
        says_the_same = len(words & _words(other.headline)) >= _MOSTLY_KNOWN * len(words)
    return says_the_same and not disagree(development.headline, other.headline)


@lru_cache(maxsize=4096)
def _words(headline: str) -> frozenset[str]:
    return frozenset(query_terms(headline))
