"""What a story's posts add up to, and an event's stories, and which of them fill a page."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from ranking.news.methods.harm import REASON_POINTS, REASONS
from ranking.news.methods.members import Member, choose_lead_post, independent

T = TypeVar("T")
Number = TypeVar("Number", float, np.ndarray)

HOURS_PER_POINT = 8  # a story loses in eight hours what twice the accounts would gain it
_IMPORTANCE_POINTS, _URGENCY_POINTS, _HARM_POINTS = 3, 3, 3
_FURTHER_STORIES_SHARE = 0.6  # of the points that they would add as one story: many repeat each other
_VAGUENESS_POINTS = 0.4
_FEWEST_FOR_A_REASON, _LEAST_SHARE_FOR_A_REASON = 2, 0.15  # of an event's accounts
_FAIR_SHARE = 3  # stories a page for one account
_MOST_VAGUENESS = 2


class Summary(NamedTuple):
    lead: Member
    reports: list[Member]  # the independent ones, in time order
    importance: float
    urgency: float
    reason: str
    weight: float
    heat: float


class SummedStory(Protocol):
    @property
    def account_key(self) -> int | None: ...
    @property
    def accounts(self) -> int: ...
    @property
    def weight(self) -> float: ...
    @property
    def heat(self) -> float: ...
    @property
    def reason(self) -> str: ...


class EventSummary(NamedTuple):
    reason: str
    weight: float
    heat: float


def post_points(importance: Number, urgency: Number, harm: Number) -> Number:
    """What a story of one clear post weighs. `harm` is from REASON_POINTS."""
    return _IMPORTANCE_POINTS * importance + _URGENCY_POINTS * urgency + _HARM_POINTS * harm


def summarise(members: Sequence[Member]) -> Summary:
    reports = independent(members)
    originals = [member for member in members if not member.is_repost] or members
    importance = max(member.importance for member in originals)
    lead = choose_lead_post(originals, reports)
    vagueness = min(1 - lead.clarity, _MOST_VAGUENESS)
    urgency = statistics.fmean(report.urgency for report in reports)
    harm = statistics.fmean(REASON_POINTS[report.reason] for report in reports)
    weight = post_points(importance, urgency, harm) + math.log2(len(reports)) - _VAGUENESS_POINTS * vagueness
    # Age runs from the middle report, so neither repeats nor one straggler can lift an old story.
    middle = statistics.median(report.posted_at.timestamp() for report in reports)
    return Summary(lead, reports, importance, urgency, lead.reason, weight, weight + time_points(middle))


def summarise_event(stories: Sequence[SummedStory]) -> EventSummary:
    """An event has the points of its best story, and more for the others. So one that is growing stays hot."""
    return EventSummary(
        _gravest_reason(stories),
        _pooled(stories, lambda story: story.weight),
        _pooled(stories, lambda story: story.heat),
    )


def _pooled(stories: Sequence[SummedStory], points: Callable[[SummedStory], float]) -> float:
    """A point stands for twice the accounts, so stories add as powers of two. One account alone counts once."""
    by_voice = {
        story.account_key if story.accounts == 1 and story.account_key else -row: points(story)
        for row, story in enumerate(sorted(stories, key=points))
    }
    best = max(by_voice.values())
    return best + _FURTHER_STORIES_SHARE * math.log2(sum(2 ** (each - best) for each in by_voice.values()))


def _gravest_reason(stories: Sequence[SummedStory]) -> str:
    """Of those that enough accounts give for it not to be one post's slip, else that of the best story."""
    accounts: Counter[str] = Counter()
    for story in stories:
        accounts[story.reason] += story.accounts
    enough = max(_FEWEST_FOR_A_REASON, _LEAST_SHARE_FOR_A_REASON * accounts.total())
    best = max(stories, key=lambda story: story.weight)
    return next((reason for reason in REASONS if accounts[reason] >= enough), best.reason)


def time_points(timestamp: float) -> float:
    """Newer stories gain these in place of older ones losing them, so a stored order never goes stale."""
    return timestamp / 3600 / HOURS_PER_POINT


def deal_pages(ranked: Sequence[T], owner: Callable[[T], Hashable], size: int) -> Iterator[list[T]]:
    """Pages in rank order, on which no owner has more than a fair share; the excess waits for later pages.

    The share grows where there are too few owners to fill a page. Stories whose owner is None are not limited.
    """
    owners = Counter(map(owner, ranked))
    voices = owners.pop(None, 0) / _FAIR_SHARE + len(owners)
    share = max(_FAIR_SHARE, math.ceil(size / max(voices, 1)))
    while ranked:
        page: list[T] = []
        waiting = []
        taken: Counter[Hashable] = Counter()
        for story in ranked:
            name = owner(story)
            if len(page) < size and (name is None or taken[name] < share):
                page.append(story)
                taken[name] += 1
            else:
                waiting.append(story)
        yield page
        ranked = waiting
