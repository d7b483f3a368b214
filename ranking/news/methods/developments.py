"""Which of an event's stories heads it, and which tell a reader something new."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

from ranking.news.methods.figures import toll_points
from ranking.news.methods.headline import split_headline
from twitrank.text.claims import disagree, tells_outcome
from twitrank.text.languages.rules import Toll
from twitrank.text.markup import own_words
from twitrank.text.tokens import query_terms

_SEVERAL = 2
# Points, on the scale of a story's weight.
_CLARITY_POINTS = 1.5
_TOLL_POINTS = 3.0
_NAMING_POINTS = 4.0  # for a headline that names the event, and so can be read by itself
_OUTCOME_POINTS = 3.0  # harm weighs much, and the end of it nothing
_NAMELESS_COST = 3.0  # for one that has none of the event's words, such as a local notice
_AGE_FOR_A_POINT = timedelta(hours=6)
_POINTS_OVER_A_COURSE = 5  # from its first story to its last; in a long event, hours matter less

_SHORTLIST = 16
_NAMING_WORDS = 6
_LEAST_CLARITY = 0.3  # below this a post is a teaser, a question or somebody's feelings
_LEAST_CLARITY_ALONE = 0.7  # for one stranger's word, where others are confirmed
_ACCOUNTS_TO_LOWER = 3
_MOSTLY_KNOWN = 0.6  # the share of a headline's words that make it a repeat


class Development(NamedTuple):
    """A story of an event."""

    story: int
    first_at: datetime
    accounts: int  # independent ones
    trusted: bool  # an outlet is among them
    weight: float
    # Of its lead post.
    text: str
    clarity: float
    figures: Mapping[str, int] | None
    title: str = ""  # an editor's

    @property
    def headline(self) -> str:
        return self.title or split_headline(self.text).title

    @property
    def is_confirmed(self) -> bool:
        return self.trusted or self.accounts >= _SEVERAL


def choose_lead(developments: Sequence[Development]) -> Development:
    """The latest state that several or trusted accounts report; failing that, the best that one account does."""
    if len(developments) == 1:
        return developments[0]
    tolls = _standing_tolls(developments)

    def is_confirmed(development: Development) -> bool:
        """Two accounts may give one toll in words too different to share a story."""
        figures = (development.figures or {}).items()
        return development.is_confirmed or (bool(figures) and figures <= tolls.items())

    printable = [each for each in developments if each.clarity >= _LEAST_CLARITY] or developments
    contenders = list(filter(is_confirmed, printable)) or printable
    latest = max(each.first_at for each in contenders)
    course = latest - min(each.first_at for each in contenders)
    age_for_a_point = max(_AGE_FOR_A_POINT, course / _POINTS_OVER_A_COURSE)

    def points(development: Development) -> float:
        age = (latest - development.first_at) / age_for_a_point
        return _merit(development) + _TOLL_POINTS * toll_points(development.figures, tolls) - age

    name = _naming_words(nlargest(_SHORTLIST, developments, key=_merit))
    shortlist = nlargest(_SHORTLIST, contenders, key=points)

    def headline_points(headline: str) -> float:
        naming = _share(name, _words(headline))
        return (_NAMING_POINTS * naming or -_NAMELESS_COST) + _OUTCOME_POINTS * tells_outcome(headline)

    return max(shortlist, key=lambda each: points(each) + headline_points(each.headline))


def distinct(developments: Iterable[Development], lead: Development, limit: int) -> list[list[Development]]:
    """The lead and the best others that each add something, newest first. Each is followed by those that repeat it."""
    ranked = sorted(developments, key=_merit, reverse=True)
    # Naming the event again says nothing new. Among few stories, a common word need not be its name.
    name = _naming_words(ranked[:_SHORTLIST]) if len(ranked) > _NAMING_WORDS else {}
    tolls = _standing_tolls(ranked) | {Toll(toll): value for toll, value in (lead.figures or {}).items()}
    least_alone = _LEAST_CLARITY_ALONE if lead.is_confirmed else _LEAST_CLARITY
    groups = [[lead]]
    for development in ranked:
        if development.story == lead.story or _is_outdated(development, tolls):
            continue
        is_printable = development.clarity >= (_LEAST_CLARITY if development.is_confirmed else least_alone)
        if group := next((group for group in groups if _repeats(development, group[0], name)), None):
            group.append(development)
        elif len(groups) < limit and is_printable:
            groups.append([development])
    return sorted(groups, key=lambda group: min(each.first_at for each in group), reverse=True)


def _merit(development: Development) -> float:
    return development.weight + _CLARITY_POINTS * development.clarity


def _standing_tolls(developments: Iterable[Development]) -> dict[Toll, int]:
    """The latest that is confirmed. A lower one is a correction only if it is near, and not one place's share."""
    tolls: dict[Toll, int] = {}
    accounts: Counter[tuple[str, int]] = Counter()
    have_stood: set[tuple[str, int]] = set()
    for development in sorted(developments, key=lambda development: development.first_at):
        for name, value in (development.figures or {}).items():
            standing, is_new = tolls.get(Toll(name), 0), (name, value) not in accounts
            accounts[name, value] += development.accounts + development.trusted
            if name == Toll.MISSING:  # it falls as people are found, and does not go back to an earlier value
                is_expected = (value == 0 or value >= standing / 2) and (name, value) not in have_stood
            else:
                is_expected = value > standing
            corrects = is_new and value >= standing / 2 and accounts[name, value] >= _ACCOUNTS_TO_LOWER
            if corrects or (is_expected and accounts[name, value] >= _SEVERAL):
                have_stood.add((name, value))
                tolls[Toll(name)] = value
    return tolls


def _is_outdated(development: Development, tolls: Mapping[Toll, int]) -> bool:
    """A higher figure that is not yet confirmed may be news."""
    figures = development.figures or {}
    return any(
        figures[toll] < standing or (figures[toll] > standing and development.is_confirmed)
        for toll, standing in tolls.items()
        if toll in figures
    )


def _naming_words(developments: Iterable[Development]) -> dict[str, int]:
    """The words that most stories have, such as the place and the kind of happening, with their counts."""
    counts = Counter(word for each in developments for word in _words(own_words(each.text)))
    commonest = sorted(counts, key=lambda word: (-counts[word], word))[:_NAMING_WORDS]
    return {word: counts[word] for word in commonest if counts[word] >= _SEVERAL}


def _share(counts: Mapping[str, int], words: frozenset[str]) -> float:
    return sum(counts[word] for word in words & counts.keys()) / max(sum(counts.values()), 1)


def _repeats(development: Development, other: Development, name: Iterable[str]) -> bool:
    if development.figures:
        says_the_same = development.figures.items() <= (other.figures or {}).items()
    else:
        words = _words(development.headline)
        says_the_same = len(words & _words(other.headline).union(name)) >= _MOSTLY_KNOWN * len(words)
    return says_the_same and not disagree(development.headline, other.headline)


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(query_terms(text))
