"""Groups stories into events, from the bottom up.

Each new story starts alone. In a few rounds, the surest first, every group joins the larger one that it fits best.
The stories nearest in time are placed again along with the new ones: the first report of a second shooting may pass
for news of the first, until more of its own have come.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ranking.news.methods.event_fit import HORIZON_HOURS, EventFit, Pairs
from ranking.news.methods.event_profiles import Profiles, story_profiles
from ranking.news.methods.story_posts import StoryPost
from twitrank.text.languages import language_by_script

_FITS_NEEDED = (0.2, 0.1, 0.1, 0.1, 0, 0, 0)  # in each round
_PLACED_AGAIN = 300
_FEWEST_TO_LEAVE = 3  # stories; fewer stay in their event, so that cards do not come and go


@dataclass
class KnownEvents:
    of_story: dict[int, int] = field(default_factory=dict)
    sizes: Counter[int] = field(default_factory=Counter)  # in stories of news, also those that grouping is not shown
    locked: Collection[int] = ()  # these keep their stories, are never taken in, and take in only smaller ones


def group_events(
    grouped: Sequence[StoryPost], arriving: Sequence[StoryPost], events: KnownEvents, new_ids: Iterator[int]
) -> dict[int, int]:
    """Bring `events` up to date with the arriving posts, for the stories of all these posts.

    Returns the events that were merged, each with the event that took it in. Stories that hold no news join events,
    but shape none.
    """
    merged: dict[int, int] = {}
    for earlier, new in _apart(grouped, arriving, events.of_story):
        merged |= _group(earlier, new, events, new_ids)
    return merged


def _apart(
    grouped: Sequence[StoryPost], arriving: Sequence[StoryPost], event_of: Mapping[int, int]
) -> Iterator[tuple[list[StoryPost], list[StoryPost]]]:
    """The grouped and the arriving posts of each period and script.

    Fits depend on what is usual among all the posts at hand. Beside a disaster in another language or another year,
    everyday words would look rare, and everyday news like a part of some happening.
    """
    scripts: dict[int, str] = {}

    def script_of(post: StoryPost) -> str:
        if post.story not in scripts:
            scripts[post.story] = language_by_script(post.opening).code
        return scripts[post.story]

    for start, end in _periods(arriving):
        current = {
            event_of.get(post.story) for post in grouped if start - HORIZON_HOURS <= post.hours <= end + HORIZON_HOURS
        }
        earlier = [post for post in grouped if event_of.get(post.story) in current]
        new = [post for post in arriving if start <= post.hours <= end]
        for script in dict.fromkeys(map(script_of, new)):
            yield [post for post in earlier if script_of(post) == script], [p for p in new if script_of(p) == script]


def _periods(posts: Sequence[StoryPost]) -> Iterator[tuple[float, float]]:
    """The first and last hour of each, between silences that no event outlasts."""
    hours = np.sort([post.hours for post in posts])
    for period in np.split(hours, np.flatnonzero(np.diff(hours) > HORIZON_HOURS) + 1):
        yield float(period[0]), float(period[-1])


def _group(
    grouped: Sequence[StoryPost], arriving: Sequence[StoryPost], events: KnownEvents, new_ids: Iterator[int]
) -> dict[int, int]:
    start, end = min(post.hours for post in arriving), max(post.hours for post in arriving)
    event_of, posts = events.of_story, [*grouped, *arriving]
    story_ids, rows = np.unique([post.story for post in posts], return_inverse=True)
    is_news = np.array([post.is_news for post in posts])
    profiles, usual_shares = story_profiles(posts, rows, is_news)
    before = np.array([event_of.get(story, 0) for story in story_ids.tolist()])
    is_locked = np.isin(before, list(events.locked))

    is_loose = before == 0
    hours_away = np.maximum(start - profiles.first, profiles.first - end)
    is_loose[_to_place_again(before, hours_away, ~is_loose & ~is_locked)] = True
    _, groups = np.unique(np.where(is_loose, before.max() + 1 + np.arange(len(before)), before), return_inverse=True)
    has_news = np.bincount(rows, is_news) > 0
    merging = _Merging(profiles, usual_shares, groups, has_news, is_locked)
    is_active = is_loose.copy()
    is_active[rows[-len(arriving) :]] = True
    merging.run(is_active)

    placings = list(map(_Placing._make, np.c_[story_ids, before, is_loose, merging.groups, has_news].tolist()))
    return _settle(placings, events, new_ids)


def _to_place_again(events: np.ndarray, hours_away: np.ndarray, may_move: np.ndarray) -> np.ndarray:
    """The nearest stories. At least half of an event stays, so that it remains itself."""
    by_event = np.lexsort((hours_away, events))
    in_order = events[by_event]
    middle = (np.searchsorted(in_order, in_order) + np.searchsorted(in_order, in_order, "right")) // 2
    nearer_half = by_event[(np.arange(len(events)) < middle) & may_move[by_event]]
    return nearer_half[np.argsort(hours_away[nearer_half], kind="stable")[:_PLACED_AGAIN]]


class _Merging:
    def __init__(
        self, stories: Profiles, usual_shares: np.ndarray, groups: np.ndarray, has_news: np.ndarray, locked: np.ndarray
    ) -> None:
        self.groups = groups  # of each story
        self.profiles = stories.summed(groups)  # of each group
        self.usual_shares, self.has_news, self.locked = usual_shares, has_news, locked

    def run(self, active_stories: np.ndarray) -> None:
        hopeful = active_stories & self.has_news
        for needed in _FITS_NEEDED:
            hopeful = self._merge(hopeful, needed, self._any(self.has_news))
        if self.has_news.any():
            self._merge(active_stories & ~self._any(self.has_news)[self.groups], 0, np.ones(len(self.profiles), bool))

    def _any(self, stories: np.ndarray) -> np.ndarray:
        return np.bincount(self.groups, stories) > 0

    def _merge(self, active_stories: np.ndarray, needed: float, may_join: np.ndarray) -> np.ndarray:
        """One round. Returns the stories of the groups that fitted another, whether or not they joined it yet."""
        if not active_stories.any():
            return active_stories
        fit = EventFit(self.profiles, self.usual_shares, self._any(self.has_news))
        pairs = fit.candidates(self._any(active_stories))
        allowed = (may_join & ~self._any(self.locked))[pairs.smaller]
        pairs = Pairs(pairs.smaller[allowed], pairs.larger[allowed])
        fits = fit.of(pairs) if allowed.any() else np.zeros(0)
        hopeful = np.isin(self.groups, np.r_[pairs.smaller[fits >= 0], pairs.larger[fits >= 0]])
        if len(best_first := np.argsort(-fits, kind="stable")[: np.count_nonzero(fits >= needed)]):
            joined = _joined(pairs.smaller[best_first], pairs.larger[best_first], len(self.profiles))
            self.groups, self.profiles = joined[self.groups], self.profiles.summed(joined)
        return hopeful


def _joined(smaller: np.ndarray, larger: np.ndarray, count: int) -> np.ndarray:
    """Each group's new number. None both takes in and joins in one round, or chains would link unlike groups."""
    target: dict[int, int] = {}
    settled: set[int] = set()
    for one, other in zip(smaller.tolist(), larger.tolist(), strict=True):
        if one not in settled and other not in target:
            target[one] = other
            settled.add(other)
        settled.add(one)  # if its best has moved, it waits for the next round
    groups = np.arange(count)
    groups[list(target)] = list(target.values())
    return np.unique(groups, return_inverse=True)[1]


class _Placing(NamedTuple):
    story: int
    event: int  # until now; 0 for none
    is_loose: bool
    group: int
    has_news: bool


def _settle(placings: Sequence[_Placing], events: KnownEvents, new_ids: Iterator[int]) -> dict[int, int]:
    """A group goes by its locked event, or by its largest, or is a new one. Returns the merges."""
    seen, sizes = Counter(each.event for each in placings), events.sizes
    group_of = {each.event: each.group for each in placings if not each.is_loose}
    by_claim = sorted(group_of, key=lambda event: (event in events.locked, sizes[event], -abs(event)))
    names = {group_of[event]: event for event in by_claim}
    # A few stragglers do not speak for an event.
    merged = {e: names[g] for e, g in group_of.items() if names[g] != e and 2 * seen[e] >= sizes[e]}
    for gone, kept in merged.items():
        sizes[kept] += sizes.pop(gone, 0)

    group_sizes = Counter(each.group for each in placings)
    for _, event, _, group, _ in placings:
        if event and group not in names and group_sizes[group] < _FEWEST_TO_LEAVE:
            names[group] = merged.get(event, event)
    for story, event, is_loose, group, has_news in placings:
        if group not in names:
            names[group] = next(new_ids)
        was = merged.get(event, event)
        now = events.of_story[story] = names[group] if is_loose else was
        if has_news and now != was:
            sizes[now] += 1
            sizes[was] -= 1
    return merged
