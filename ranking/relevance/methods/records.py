"""What the rankers are given."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from typing import NamedTuple

from ranking.relevance.methods.terms import Lookup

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

    @property
    def fingerprint(self) -> str:
        """The same on every site that has this query."""
        times = [time and int(time.timestamp()) for time in (self.event_time, self.query_time)]
        return hashlib.blake2b(f"{self.words.casefold().split()} {times}".encode(), digest_size=6).hexdigest()


class PostRow(NamedTuple):
    """The fields of a post that signals read. Any object with these attributes will do."""

    pk: int
    text: str
    tokens: str
    created_at: datetime
    dated: bool = True
    link: str = ""
    language: str = "en"
    fingerprint: int = 0
    account_id: int | None = None
    author_location: str = ""
    repost_of: str = ""
    reply_to: str = ""
    reposts: int | None = None
    followers: int | None = None
    following: int | None = None
    statuses: int | None = None
    favourites: int | None = None


@dataclass(frozen=True)
class Corpus:
    """How common terms are: roughly for all of them, from a sample of the posts, and closely for a query's few."""

    size: int
    count: Callable[[Iterable[str]], Mapping[str, int]]
    sample_size: int
    sample: Lookup

    @classmethod
    def of(cls, token_strings: Iterable[str]) -> "Corpus":
        documents = [set(tokens.split()) for tokens in token_strings]
        counts = Counter(term for document in documents for term in document)
        return cls(len(documents), lambda terms: {t: counts[t] for t in terms}, len(documents), Lookup.of(counts))
