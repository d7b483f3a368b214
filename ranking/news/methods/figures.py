"""The tolls that reports give, and how each changed as an event went on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from twitrank.text.claims import OPENING, denies
from twitrank.text.languages import language_by_script
from twitrank.text.languages.rules import Toll

_ENOUGH_ACCOUNTS = 2  # a trusted account counts as this many
_TOLL_WEIGHTS, _OTHER_TOLL_WEIGHT = {Toll.DEAD: 1.0}, 0.25
_TO_LOWER = 3  # a toll seldom falls, and old or local figures keep circulating


class FigureReport(NamedTuple):
    """An independent report: a copy or a repost confirms nothing."""

    post_id: int
    posted_at: datetime
    figures: Mapping[str, int]  # by Toll
    trusted: bool


class Figure(NamedTuple):
    value: int
    first: FigureReport  # the first to give it


def find_figures(words: str) -> dict[Toll, int]:
    """From a post's own words. A denial reports none of the figures that it quotes."""
    opening = words[:OPENING]
    figures = language_by_script(opening).find_figures(opening.lower())
    return {} if figures and denies(opening) else figures


def changing_figures(reports: Iterable[FigureReport]) -> dict[Toll, list[Figure]]:
    """Each toll's values that several or trusted accounts gave, oldest first. The last is the one that stands."""
    by_toll = defaultdict(list)
    for report in sorted(reports, key=lambda report: report.posted_at):
        for toll, value in report.figures.items():
            by_toll[toll].append(Figure(value, report))
    return {toll: course for toll in Toll if (course := _course(toll, by_toll[toll]))}


def standing_tolls(reports: Iterable[FigureReport]) -> dict[Toll, int]:
    return {toll: course[-1].value for toll, course in changing_figures(reports).items()}


def toll_points(figures: Mapping[str, int] | None, standing: Mapping[Toll, int]) -> float:
    """How much a headline gains by its figures: 1 for the standing death toll, and below 0 for one that is outdated."""
    if not (figures and standing):
        return 0
    return sum(
        _TOLL_WEIGHTS.get(toll, _OTHER_TOLL_WEIGHT) * (1 if figures[toll] == value else -2)
        for toll, value in standing.items()
        if toll in figures
    )


def _course(toll: Toll, given: Iterable[Figure]) -> list[Figure]:
    course: list[Figure] = []
    support: Counter[int] = Counter()  # since the standing value took over
    first: dict[int, Figure] = {}
    for figure in given:
        value = figure.value
        first.setdefault(value, figure)
        support[value] += _ENOUGH_ACCOUNTS if figure.first.trusted else 1
        standing = course[-1].value if course else -1
        has_stood = any(value == earlier.value for earlier in course)
        if toll == Toll.MISSING:  # it falls as people are found; a far lower one is some place's share
            is_expected = not has_stood and (value == 0 or value >= standing / 2)
        else:
            is_expected = value > standing
        needed = _ENOUGH_ACCOUNTS if is_expected else _TO_LOWER * max(support[standing], _ENOUGH_ACCOUNTS)
        if value != standing and support[value] >= needed:
            course.append(first[value])
            support, first = Counter({value: support[value]}), {}
    return course if any(figure.value for figure in course) or toll != Toll.MISSING else []
