"""Posts of one language as columns, and what the methods read from their text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from ranking.news.methods.cues import find_cues
from ranking.news.methods.ngrams import hash_ngrams
from twitrank.posts.record import PostRecord
from twitrank.text.bav import Bav, extract
from twitrank.text.tokens import tokenize

_COLUMNS = ("texts", "accounts", "platforms", "times", "followers", "reposts", "values")
_MOST_REMEMBERED = 200_000
_CHINESE_HEADLINE = re.compile("【([^】]{6,})】")
_MARKUP = re.compile(r"[#【】\s]")


def account_key(platform: str, handle: str, account_id: str = "") -> str:
    """Empty for a post without an author."""
    return f"{platform}/{handle.lower() or account_id}" if handle or account_id else ""


def lead_of(text: str, language: str) -> str:
    """What a reader sees first, at about the length of a headline."""
    if language != "zh":
        return " ".join(text.split(maxsplit=10)[:10])
    headline = _CHINESE_HEADLINE.search(text, 0, 80)
    return _MARKUP.sub("", headline[1] if headline else text[:80])[:24]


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
    def from_rows(cls, language: str, rows: Sequence[tuple]) -> Self:
        """Each row has the columns in order, with None for an unknown number."""
        columns = list(zip(*rows, strict=True)) or [()] * len(_COLUMNS)
        texts, accounts, platforms = (np.array(column, object) for column in columns[:3])
        times, followers, reposts, values = (np.array(column, float) for column in columns[3:])
        return cls(language, texts, accounts, platforms, times, followers, reposts, values)

    @classmethod
    def newborn(cls, language: str, records: Sequence[PostRecord]) -> Self:
        """The posts as they were when written: their reposts and replies are left behind."""
        rows = [
            (
                record.text,
                account_key(record.platform, record.author, record.author_id),
                record.platform,
                record.created_at and record.created_at.timestamp(),
                record.followers,
                None,
                None,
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
        return type(self)(self.language, **{name: getattr(self, name)[rows] for name in _COLUMNS}, tagged=self.tagged)

    @cached_property
    def timelines(self) -> dict[str, np.ndarray]:
        """Each account's rows, oldest first."""
        rows: dict[str, list[int]] = {}
        for row in np.argsort(self.times, kind="stable").tolist():
            rows.setdefault(self.accounts[row], []).append(row)
        return {account: np.array(timeline) for account, timeline in rows.items()}

    @cached_property
    def lateness(self) -> np.ndarray:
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
        published = published and self.language == "zh"  # English has one tagger
        for text in self.texts:
            bav = self.tagged.get((text, published)) or extract(text, self.language, published=published)
            if len(self.tagged) < _MOST_REMEMBERED:
                self.tagged[text, published] = bav
            yield bav

    @cached_property
    def ngrams(self) -> sparse.csr_array:
        return hash_ngrams(self.texts.tolist(), self.language)

    @cached_property
    def lead_ngrams(self) -> sparse.csr_array:
        return hash_ngrams([lead_of(text, self.language) for text in self.texts], self.language)

    @cached_property
    def cues(self) -> np.ndarray:
        return find_cues(self.texts.tolist(), list(self.bavs()), self.language)
