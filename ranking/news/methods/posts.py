"""Posts of one language as columns, and what the methods read from their text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from ranking.news.methods.cues import find_cues
from ranking.news.methods.ngrams import lead_ngrams_of, ngrams_of
from ranking.news.methods.traits import Traits, find_traits
from twitrank.platforms.records import PostRecord
from twitrank.text.bav import Bav, extract
from twitrank.text.languages import language_for
from twitrank.text.languages.signs import Sign
from twitrank.text.markup import own_words
from twitrank.text.tokens import tokenize

_COLUMNS = ("texts", "accounts", "platforms", "times", "followers", "reposts", "values")
_MOST_REMEMBERED = 200_000


def account_key(platform: str, handle: str, account_id: str = "") -> str:
    """Empty for a post without an author."""
    return f"{platform}/{handle.lower() or account_id}" if handle or account_id else ""


class PostFacts(NamedTuple):
    """One row of `Posts`."""

    text: str
    account: str
    platform: str
    time: float | None
    followers: int | None
    reposts: int | None = None
    value: float | None = None


@dataclass
class Posts:
    """A number that is unknown is NaN."""

    language: str
    texts: np.ndarray
    accounts: np.ndarray
    platforms: np.ndarray
    times: np.ndarray  # seconds since 1970
    followers: np.ndarray
    reposts: np.ndarray
    values: np.ndarray  # the importance value: settled spread, or a rating
    # Tagging is the slowest step, so subsets share what has been tagged.
    tagged: dict[tuple[str, bool], Bav] = field(default_factory=dict, repr=False)

    @classmethod
    def from_rows(cls, language: str, rows: Sequence[PostFacts]) -> Self:
        def column(name: str, kind: type) -> np.ndarray:
            return np.array(list(map(attrgetter(name), rows)), kind)

        return cls(
            language,
            texts=column("text", object),
            accounts=column("account", object),
            platforms=column("platform", object),
            times=column("time", float),
            followers=column("followers", float),
            reposts=column("reposts", float),
            values=column("value", float),
        )

    @classmethod
    def from_records(cls, language: str, records: Sequence[PostRecord]) -> Self:
        """The posts as they were when written: their reposts and replies are left behind."""
        rows = [
            PostFacts(
                record.text,
                account_key(record.platform, record.author, record.author_id or record.author_name.lower()),
                record.platform,
                record.created_at.timestamp() if record.created_at else None,
                record.followers,
            )
            for record in records
        ]
        return cls.from_rows(language, rows)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        columns = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _COLUMNS}
        return cls(parts[0].language, **columns, tagged=parts[0].tagged)

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, rows: np.ndarray) -> Self:
        subset = type(self)(self.language, **{name: getattr(self, name)[rows] for name in _COLUMNS}, tagged=self.tagged)
        if "traits" in vars(self):  # they are slow to find
            subset.cues, subset.traits = self.cues[rows], self.traits.of(rows)
        return subset

    @cached_property
    def timelines(self) -> dict[str, np.ndarray]:
        """Each account's rows, oldest first."""
        rows: dict[str, list[int]] = {}
        for row in np.argsort(self.times, kind="stable").tolist():
            rows.setdefault(self.accounts[row], []).append(row)
        return {account: np.array(timeline) for account, timeline in rows.items()}

    @cached_property
    def timeline_positions(self) -> np.ndarray:
        """The share of its account's posts that came before each post."""
        shares = np.zeros(len(self))
        for rows in self.timelines.values():
            shares[rows] = np.arange(len(rows)) / len(rows)
        return shares

    def latest(self, most: int) -> Self:
        """At most so many posts, newest first from every account in turn, so that no busy one crowds out the rest."""
        if len(self) <= most:
            return self
        newer = np.zeros(len(self), int)
        for rows in self.timelines.values():
            newer[rows[::-1]] = np.arange(len(rows))
        return self[np.sort(np.argsort(newer, kind="stable")[:most])]

    def sample(self, most: int) -> Self:
        return self if len(self) <= most else self[np.sort(np.random.default_rng(0).choice(len(self), most, False))]

    def with_values(self) -> Self:
        return self[np.isfinite(self.values)]

    def words(self) -> Iterator[list[str]]:
        return map(tokenize, self.texts)

    def bavs(self, *, published: bool = False) -> Iterator[Bav]:
        published = published and language_for(self.language).published_tagger is not None
        for text in self.texts:
            bav = self.tagged.get((text, published)) or extract(text, self.language, published=published)
            if len(self.tagged) < _MOST_REMEMBERED:
                self.tagged[text, published] = bav
            yield bav

    @cached_property
    def ngrams(self) -> sparse.csr_array:
        return ngrams_of(self.texts.tolist(), self.language)

    @cached_property
    def lead_ngrams(self) -> sparse.csr_array:
        return lead_ngrams_of(self.texts.tolist(), self.language)

    @cached_property
    def cues(self) -> np.ndarray:
        return find_cues(self.texts.tolist(), list(self.bavs()), self.language)

    @cached_property
    def own_words(self) -> list[str]:
        return list(map(own_words, self.texts))

    @cached_property
    def signs(self) -> list[set[Sign]]:
        return list(map(language_for(self.language).find_signs, map(str.lower, self.own_words)))

    @cached_property
    def traits(self) -> Traits:
        return find_traits(self.texts.tolist(), self.cues, self.signs, self.language)
