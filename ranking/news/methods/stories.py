"""Groups arriving posts into stories, one at a time, among the posts that already have one.

A post's fit to a story blends its likeness to the nearest member, to the average member and to the story's centre,
less a cost for the time between them. It joins the story that it fits best, or starts one. When it fits two stories
that also fit each other, they become one.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from msgspec import Struct

from ranking.news.methods.claims import OPENING, are_other_events, disagree
from twitrank.text.likeness import Likeness, terms_of
from twitrank.text.plain import own_words

BATCH = 2000  # posts grouped in one call
NEIGHBOURS = 15_000  # grouped posts, on either side in time, that a batch is compared with

_HORIZON_HOURS = 14 * 24
_GAP_COST = 0.055  # times ln(1 + hours apart)
_NEAREST_SHARE = 0.4
_JOIN = 0.23
_MERGE = 0.32
_COPY = 0.85
_STORIES_TRIED = 3
_COPIES_COMPARED = 30  # more of one wording would only slow the search, and make its words look common


class Item(Struct, gc=False):
    """What grouping knows of a post. `group` fills in the last three fields."""

    key: int
    hours: float
    terms: bytes
    opening: str
    story: int = 0  # negative for a story that grouping started: minus its first post's key
    wording: int = 0  # shared by near copies: the key of one of them
    contradicts: int | None = None  # the key of a post that this one would have joined, had they agreed


def describe(key: int, hours: float, text: str) -> Item:
    words = own_words(text)
    return Item(key, hours, terms_of(words), words[:OPENING])


def group(placed: Sequence[Item], arriving: Sequence[Item], settled: Collection[int] = ()) -> dict[int, int]:
    """Give each arriving item its story, in the order given. Keys are positive and distinct.

    Returns the stories that were merged, each with the story that took it in; the items already reflect that.
    Stories in `settled` gain posts but are never merged.
    """
    copies: Counter[tuple[int, int]] = Counter()
    few_copies = []
    for item in reversed(placed):
        copies[item.story, item.wording] += 1
        if copies[item.story, item.wording] <= _COPIES_COMPARED:
            few_copies.append(item)
    merged = _Grouping(few_copies[::-1], arriving, settled).run()
    if merged:
        for item in placed:
            item.story = merged.get(item.story, item.story)
    return merged


@dataclass(slots=True)
class _Centre:
    """The sum of a story's vectors and times."""

    total: dict[int, float] = field(default_factory=dict)
    square: float = 0.0
    size: int = 0
    hours: float = 0.0

    def dot(self, other: "_Centre") -> float:
        mine, theirs = self.total, other.total
        return sum([mine[term] * theirs[term] for term in mine.keys() & theirs.keys()])

    def fit(self, other: "_Centre") -> float:
        dot = self.dot(other)
        average, cosine = dot / (self.size * other.size), dot / math.sqrt(self.square * other.square)
        return (average + cosine) / 2 - _gap_cost(self.hours / self.size - other.hours / other.size)

    def add(self, other: "_Centre") -> None:
        self.square += other.square + 2 * self.dot(other)
        self.size += other.size
        self.hours += other.hours
        for term, weight in other.total.items():
            self.total[term] = self.total.get(term, 0.0) + weight


def _gap_cost(hours: float) -> float:
    return _GAP_COST * math.log1p(abs(hours))


class _Grouping:
    def __init__(self, placed: Sequence[Item], arriving: Sequence[Item], settled: Collection[int]) -> None:
        self.items = [*placed, *arriving]
        self.first = len(placed)
        self.settled = settled
        self.likeness = Likeness([item.terms for item in self.items])
        self.rows: defaultdict[int, list[int]] = defaultdict(list)
        for row, item in enumerate(placed):
            self.rows[item.story].append(row)
        self.centres: dict[int, _Centre] = {}
        self.merged: dict[int, int] = {}

    def run(self) -> dict[int, int]:
        hours = np.array([item.hours for item in self.items])
        neighbours = self.likeness.nearest_earlier(self.first, hours=hours, gap_cost=_GAP_COST)
        for row, nearest in enumerate(neighbours, self.first):
            self._place(row, nearest)
        for gone, kept in self.merged.items():
            while kept in self.merged:
                kept = self.merged[kept]
            self.merged[gone] = kept
        return self.merged

    def _place(self, row: int, nearest: Iterable[tuple[int, float]]) -> None:
        item = self.items[row]
        item.story, item.wording = -item.key, item.key
        options = self._options(item, nearest)
        if options:
            alone = self._alone(row)
            fitting = self._fitting(item, alone, options)
            if fitting:
                item.story = fitting[0]
                self._centre(item.story).add(alone)
                self.rows[item.story].append(row)
                for story in fitting[1:]:
                    self._merge_if_alike(item.story, story)
                return
        self.rows[item.story].append(row)

    def _options(self, item: Item, nearest: Iterable[tuple[int, float]]) -> list[tuple[Item, float, float]]:
        """The nearest member of each story worth trying, with its cosine, and that less the cost of the gap."""
        options: dict[int, tuple[Item, float, float]] = {}
        for row, cosine in nearest:
            other = self.items[row]
            closeness = cosine - _gap_cost(item.hours - other.hours)
            if closeness < _JOIN * 0.7 or len(options) == _STORIES_TRIED:
                break
            if other.story not in options and abs(item.hours - other.hours) <= _HORIZON_HOURS:
                options[other.story] = other, cosine, closeness
        return list(options.values())

    def _fitting(self, item: Item, alone: _Centre, options: list[tuple[Item, float, float]]) -> list[int]:
        """The stories that the item could join, best first. Notes on the way what it copies or contradicts."""
        fits = []
        for other, cosine, closeness in options:
            fit = _NEAREST_SHARE * closeness + (1 - _NEAREST_SHARE) * self._centre(other.story).fit(alone)
            if fit < _JOIN and cosine < _COPY:
                continue
            if are_other_events(item.opening, other.opening, item.hours - other.hours):
                continue
            if disagree(item.opening, other.opening):
                item.contradicts = item.contradicts or other.key
                continue
            if cosine >= _COPY and item.wording == item.key:
                item.wording, fit = other.wording, math.inf
            fits.append((fit, other.story))
        return [story for _, story in sorted(fits, reverse=True)]

    def _merge_if_alike(self, one: int, other: int) -> None:
        if one in self.settled or other in self.settled or self._centre(one).fit(self._centre(other)) < _MERGE:
            return
        if disagree(*(self.items[self.rows[story][0]].opening for story in (one, other))):
            return
        # A stored story outlives a new one, and then the larger the smaller.
        gone, kept = sorted((one, other), key=lambda story: (story > 0, len(self.rows[story])))
        self.centres[kept].add(self.centres.pop(gone))
        for row in self.rows[gone]:
            self.items[row].story = kept
        self.rows[kept] += self.rows.pop(gone)
        self.merged[gone] = kept

    def _alone(self, row: int) -> _Centre:
        return _Centre(self.likeness.vector(row), 1.0, 1, self.items[row].hours)

    def _centre(self, story: int) -> _Centre:
        if story not in self.centres:
            first, *rest = self.rows[story][-50:]  # enough to place the centre of the largest story
            centre = self.centres[story] = self._alone(first)
            for row in rest:
                centre.add(self._alone(row))
        return self.centres[story]
