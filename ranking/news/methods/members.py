"""The posts of a story: which are independent reports, and which one speaks for them."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from ranking.news.methods.figures import FigureReport, standing_tolls, toll_points

_CONTENDERS = 8
_MUCH_CLEARER = 0.5
_RECENT_REPORTS = 30
# Beside a post's clarity.
_LATEST_BONUS = 0.5
_TOLL_BONUS = 0.8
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
    figures: Mapping[str, int] | None = None


def independent(members: Sequence[Member]) -> list[Member]:
    """Each account's first report in words of its own. Copied text and reposts count once, for who had them first."""
    wordings: set[int] = set()
    reports: dict[Hashable, Member] = {}
    for member in sorted(members, key=lambda member: (member.is_repost, member.posted_at, member.post_id)):
        if member.wording not in wordings and (member.origin or not member.is_repost):
            reports.setdefault(member.origin or member.post_id, member)
        wordings.add(member.wording)
    return sorted(reports.values(), key=_in_time) or [min(members, key=_in_time)]


def choose_lead_post(originals: Sequence[Member], reports: Sequence[Member]) -> Member:
    """The clear post that has the standing figures, and says most of what the others say."""
    if len(originals) == 1:
        return originals[0]
    sources: dict[int, Member] = {}
    for member in sorted(originals, key=_in_time):  # a copy must be much clearer than its source
        if member.clarity > sources.setdefault(member.wording, member).clarity + _MUCH_CLEARER:
            sources[member.wording] = member
    tolls = standing_tolls(FigureReport(m.post_id, m.posted_at, m.figures, False) for m in reports if m.figures)
    appeal = {
        m.post_id: m.clarity + _LATEST_BONUS * order / len(sources) + _TOLL_BONUS * toll_points(m.figures, tolls)
        for order, m in enumerate(sources.values())
    }
    contenders = sorted(sources.values(), key=lambda member: -appeal[member.post_id])[:_CONTENDERS]
    recent = reports[-_RECENT_REPORTS:]
    said = Counter(term for report in recent for term in memoryview(report.terms).cast("i"))

    def merit(member: Member) -> float:
        terms = memoryview(member.terms).cast("i")
        typical = sum(said[term] for term in terms) / len(recent) / max(len(terms), 1)
        return appeal[member.post_id] + _TYPICAL_BONUS * typical

    return max(contenders, key=merit)


def _in_time(member: Member) -> tuple[datetime, int]:
    return member.posted_at, member.post_id
