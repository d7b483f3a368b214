"""Groups arriving posts into stories, one at a time, among the posts that already have one.

A post's fit to a story blends its likeness to the nearest member, to the average member and to the story's centre,
less a cost for the time between them. It joins the story that it fits best, or starts one. When it fits two stories
that also fit each other, they become one. Posts that contradict each other, give other death tolls or share only a
form of words stay apart.
"""

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ranking.news.methods.boilerplate import share_only_a_form
from ranking.news.methods.claims import are_other_events
from ranking.news.methods.story_posts import StoryPost, death_toll
from twitrank.text.claims import disagree
from twitrank.text.clustering import SinglePassClustering
from twitrank.text.likeness import Likeness, Neighbour

BATCH = 2000  # posts grouped in one call
NEIGHBOURS = 15_000  # grouped posts, on either side in time, that a batch is compared with

_HORIZON_HOURS = 14 * 24
_GAP_COST = 0.055  # times ln(1 + hours apart)
_NEAREST_SHARE = 0.4
_JOIN = 0.23
_MERGE = 0.32
_COPY = 0.85
_WORTH_TRYING = 0.7 * _JOIN  # a story whose nearest member is less close than this is passed over
_STORIES_TRIED = 3
_MEMBERS_IN_CENTRE = 50  # the latest: enough to find the centre of the largest story
_ESTABLISHED = 3  # posts
_COPIES_COMPARED = 30  # more of one wording would only slow the search, and make its words look common


def group(
    grouped: Sequence[StoryPost], arriving: Sequence[StoryPost], locks: Mapping[int, Hashable] = {}
) -> dict[int, int]:
    """Give each arriving post its story, in the order given. Keys are positive and distinct.

    Returns the stories that were merged, each with the story that took it in; the posts already reflect that.
    Two stories are merged only if they have the same entry in `locks`, or none.
    """
    copies: Counter[tuple[int, int]] = Counter()
    few_copies = []
    for post in reversed(grouped):
        copies[post.story, post.wording] += 1
        if copies[post.story, post.wording] <= _COPIES_COMPARED:
            few_copies.append(post)
    clustering = _StoryClustering(few_copies[::-1], arriving, locks)
    clustering.run()
    for post, story in zip(arriving, clustering.labels[len(few_copies) :], strict=True):
        post.story = story
    if clustering.merged:
        for post in grouped:
            post.story = clustering.merged.get(post.story, post.story)
    return clustering.merged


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


class _NearestMember(NamedTuple):
    post: StoryPost
    cosine: float
    closeness: float  # the cosine less the cost of the time between


class _StoryClustering(SinglePassClustering):
    def __init__(
        self, grouped: Sequence[StoryPost], arriving: Sequence[StoryPost], locks: Mapping[int, Hashable]
    ) -> None:
        super().__init__(post.story for post in grouped)
        self.posts = [*grouped, *arriving]
        self.locks = locks
        self.likeness = Likeness([post.terms for post in self.posts])
        self.centres: dict[int, _Centre] = {}
        self.tolls: dict[int, int | None] = {}

    def run(self) -> None:
        hours = np.array([post.hours for post in self.posts])
        self.extend(self.likeness.nearest_earlier(len(self.labels), hours=hours, gap_cost=_GAP_COST))

    def new_label(self, row: int) -> int:
        return -self.posts[row].key

    def fitting(self, row: int, neighbours: list[Neighbour]) -> list[int]:
        """Notes on the way what the post copies or contradicts."""
        post = self.posts[row]
        post.wording = post.key
        nearest_members = self._nearest_members(post, neighbours)
        if not nearest_members:
            return []
        alone, fits = self._alone(row), []
        for story, (other, cosine, closeness) in nearest_members.items():
            fit = _NEAREST_SHARE * closeness + (1 - _NEAREST_SHARE) * self._centre(story).fit(alone)
            if fit < _JOIN and cosine < _COPY:
                continue
            if are_other_events(post.opening, other.opening, post.hours - other.hours):
                continue
            if share_only_a_form(post, other):
                continue
            if disagree(post.opening, other.opening):
                post.contradicts = post.contradicts or other.key
                continue
            if self._tolls_differ(death_toll(post.opening), story):
                continue
            if cosine >= _COPY and post.wording == post.key:
                post.wording, fit = other.wording, math.inf
            fits.append((fit, story))
        return [story for _, story in sorted(fits, reverse=True)]

    def joined(self, row: int, runners_up: list[int]) -> None:
        self.centres[self.labels[row]].add(self._alone(row))
        if self.tolls.get(self.labels[row], 0) is None:
            self.tolls[self.labels[row]] = death_toll(self.posts[row].opening)
        for story in runners_up:
            self._merge_if_alike(self.labels[row], story)

    def _nearest_members(self, post: StoryPost, neighbours: list[Neighbour]) -> dict[int, _NearestMember]:
        """By story, for the stories worth trying."""
        nearest: dict[int, _NearestMember] = {}
        for row, cosine in neighbours:
            other, story = self.posts[row], self.labels[row]
            closeness = cosine - _gap_cost(post.hours - other.hours)
            if closeness < _WORTH_TRYING or len(nearest) == _STORIES_TRIED:
                break
            if story not in nearest and abs(post.hours - other.hours) <= _HORIZON_HOURS:
                nearest[story] = _NearestMember(other, cosine, closeness)
        return nearest

    def _merge_if_alike(self, one: int, other: int) -> None:
        if self.locks.get(one) != self.locks.get(other) or self._centre(one).fit(self._centre(other)) < _MERGE:
            return
        if disagree(self._first(one).opening, self._first(other).opening):
            return
        if self._tolls_differ(self._toll(one), other) or self._tolls_differ(self._toll(other), one):
            return
        # A stored story outlives a new one, and then the larger the smaller.
        gone, kept = sorted((one, other), key=lambda story: (story > 0, len(self.members[story])))
        self.centres[kept].add(self.centres.pop(gone))
        self.merge(gone, kept)
        self.tolls.pop(kept, None)

    def _tolls_differ(self, toll: int | None, story: int) -> bool:
        """A new death toll is a new development, and so is the first one, once a story has stood without any."""
        if toll is None:
            return False
        known = self._toll(story)
        return len(self.members[story]) >= _ESTABLISHED if known is None else toll != known

    def _toll(self, story: int) -> int | None:
        if story not in self.tolls:
            rows = self.members[story]
            tolls = (death_toll(self.posts[row].opening) for row in rows[:_ESTABLISHED] + rows[-_MEMBERS_IN_CENTRE:])
            self.tolls[story] = next((toll for toll in tolls if toll is not None), None)
        return self.tolls[story]

    def _first(self, story: int) -> StoryPost:
        return self.posts[self.members[story][0]]

    def _alone(self, row: int) -> _Centre:
        return _Centre(self.likeness.vector(row), 1.0, 1, self.posts[row].hours)

    def _centre(self, story: int) -> _Centre:
        if story not in self.centres:
            first, *rest = self.members[story][-_MEMBERS_IN_CENTRE:]
            centre = self.centres[story] = self._alone(first)
            for row in rest:
                centre.add(self._alone(row))
        return self.centres[story]
