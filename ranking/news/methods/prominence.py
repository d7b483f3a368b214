"""What a story's posts add up to, and an event's stories, and which of them fill a page."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from ranking.news.methods.harm import REASON_POINTS, REASONS

T = TypeVar("T")
Number = TypeVar("Number", float, np.ndarray)

HOURS_PER_POINT = 8  # a story loses in eight hours what twice the accounts would gain it
_IMPORTANCE_POINTS, _URGENCY_POINTS, _HARM_POINTS = 3, 3, 3
_FURTHER_STORIES_SHARE = 0.6  # of the points that they would add as one story: many repeat each other
_VAGUENESS_POINTS = 0.4
_FEWEST_FOR_A_REASON, _LEAST_SHARE_FOR_A_REASON = 2, 0.15  # of an event's accounts
_FAIR_SHARE = 3  # stories a page for one account
_CONTENDERS = 8
_MUCH_CLEARER = 0.5
_LATEST_BONUS = 0.5
_MOST_VAGUENESS = 2
_RECENT_REPORTS = 30
_TYPICAL_BONUS = 2  # for a post whose every term is in every recent report


class Member(NamedTuple):
    post_id: int
    posted_at: datetime
    account_key: int | None
    origin: str  # whose report it is: the author's handle, or the one that a repost names; "" when unknown
    is_repost: bool
    platform: str
    language: str
    wording: int
    importance: float
    clarity: float  # at most 1
    terms: bytes
    urgency: float = 0.3
    reason: str = ""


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


def independent(members: Sequence[Member]) -> list[Member]:
    """Each account's first report in words of its own. Copied text and reposts count once, for who had them first."""
    wordings: set[int] = set()
    reports: dict[Hashable, Member] = {}
    for member in sorted(members, key=lambda member: (member.is_repost, member.posted_at, member.post_id)):
        if member.wording not in wordings and (member.origin or not member.is_repost):
            reports.setdefault(member.origin or member.post_id, member)
        wordings.add(member.wording)
    return sorted(reports.values(), key=_in_time) or [min(members, key=_in_time)]


def post_points(importance: Number, urgency: Number, harm: Number) -> Number:
    """What a story of one clear post weighs. `harm` is from REASON_POINTS."""
    return _IMPORTANCE_POINTS * importance + _URGENCY_POINTS * urgency + _HARM_POINTS * harm


def summarise(members: Sequence[Member]) -> Summary:
    reports = independent(members)
    originals = [member for member in members if not member.is_repost] or members
    importance = max(member.importance for member in originals)
    lead = _clearest(originals, reports)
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


def _in_time(member: Member) -> tuple[datetime, int]:
    return member.posted_at, member.post_id


def _clearest(originals: Sequence[Member], reports: Sequence[Member]) -> Member:
    """The clear post that says most of what the others say. A copy must be much clearer than its source."""
    if len(originals) == 1:
        return originals[0]
    sources: dict[int, Member] = {}
    for member in sorted(originals, key=_in_time):
        if member.clarity > sources.setdefault(member.wording, member).clarity + _MUCH_CLEARER:
            sources[member.wording] = member
    # The latest word on a developing story has the right figures.
    appeal = {m.post_id: m.clarity + _LATEST_BONUS * order / len(sources) for order, m in enumerate(sources.values())}
    contenders = sorted(sources.values(), key=lambda member: -appeal[member.post_id])[:_CONTENDERS]
    recent = reports[-_RECENT_REPORTS:]
    said = Counter(term for report in recent for term in memoryview(report.terms).cast("i"))

    def merit(member: Member) -> float:
        terms = memoryview(member.terms).cast("i")
        typical = sum(said[term] for term in terms) / len(recent) / max(len(terms), 1)
        return appeal[member.post_id] + _TYPICAL_BONUS * typical

    return max(contenders, key=merit)
