"""What a story's posts add up to, and which stories fill a page."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple, TypeVar

T = TypeVar("T")

HOURS_PER_POINT = 8  # a story loses in eight hours what twice the accounts would gain it
_IMPORTANCE_POINTS = 3
_VAGUENESS_POINTS = 0.4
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


def summarise(members: Sequence[Member]) -> Summary:
    reports = independent(members)
    originals = [member for member in members if not member.is_repost] or members
    importance = max(member.importance for member in originals)
    lead = _clearest(originals, reports)
    vagueness = min(1 - lead.clarity, _MOST_VAGUENESS)
    weight = _IMPORTANCE_POINTS * importance + math.log2(len(reports)) - _VAGUENESS_POINTS * vagueness
    # Age runs from the middle report, so neither repeats nor one straggler can lift an old story.
    middle = statistics.median(report.posted_at.timestamp() for report in reports)
    return Summary(lead, reports, importance, weight, weight + time_points(middle))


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
