"""What the rankers are given."""

import hashlib
from collections import Counter
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from typing import NamedTuple

from ranking.learning.features.terms import TermTable

TOP_GRADE = 3
RELEVANT = 2  # the lowest grade that counts as relevant


@dataclass(frozen=True)
class QueryContext:
    """`words` are as typed, without operators. `query_time` is when the search is made."""

    words: str
    _: KW_ONLY
    place: str = ""
    event_time: datetime | None = None
    query_time: datetime | None = None
    focus: float | None = None  # where search has worked it out from all its matches
    # Search has chosen the posts as one event's. Signals of topic and time would only mislead among so like a few.
    is_settled: bool = False

    @property
    def fingerprint(self) -> str:
        """The same on every site that has this query."""
        times = [time and int(time.timestamp()) for time in (self.event_time, self.query_time)]
        return hashlib.blake2b(f"{self.words.casefold().split()} {times}".encode(), digest_size=6).hexdigest()


class CandidatePost(NamedTuple):
    """The fields of a post that signals read. Any object with these attributes will do."""

    pk: int
    text: str
    tokens: str
    created_at: datetime
    dated: bool = True
    link: str = ""
    language: str = "en"
    account_id: int | None = None
    author_location: str = ""
    repost_of: str = ""
    reply_to: str = ""
    reposts: int | None = None
    followers: int | None = None
    following: int | None = None
    statuses: int | None = None
    favourites: int | None = None
    platform: str = ""


@dataclass(frozen=True, eq=False)
class CorpusSample:
    """How many of a sample of `size` stored posts hold each term: by the term, and by its key."""

    size: int
    counts: Counter[str]
    by_key: TermTable
    stride: int = 1  # the stored posts that each stands for

    @classmethod
    def of(cls, size: int, counts: Counter[str], stride: int = 1) -> "CorpusSample":
        return cls(size, counts, TermTable.of(counts), stride)
