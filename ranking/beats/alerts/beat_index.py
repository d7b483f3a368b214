"""Finds the beats that catch a post without asking each of them, so that a thousand cost little more than one."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Max, Sum

from ranking.beats.alerts.triggers import Watch
from ranking.beats.models import Beat
from ranking.beats.rules import PostFacts
from twitrank.core.caching import Cache
from twitrank.text.places.area_names import Area
from twitrank.text.places.areas import areas_in
from twitrank.text.tokens import query_terms

_indexes: Cache["BeatIndex"] = Cache()


class Watcher(NamedTuple):
    beat: int
    since: datetime
    watch: int  # its place among the index's watches


class BeatIndex:
    """Each watch is listed under things of which a post must have one: its accounts, else words, else places."""

    def __init__(self, beats: Iterable[Beat]) -> None:
        numbers: dict[Watch, int] = {}
        self.by_beat: dict[int, Watcher] = {}
        self.watchers: defaultdict[int, list[Watcher]] = defaultdict(list)  # by watch
        for beat in beats:
            assert beat.alerts_since
            watcher = Watcher(beat.pk, beat.alerts_since, numbers.setdefault(beat.watch, len(numbers)))
            self.by_beat[beat.pk] = watcher
            self.watchers[watcher.watch].append(watcher)
        self.watches = list(numbers)
        self._by_handle: defaultdict[str | None, list[int]] = defaultdict(list)
        self._by_token: defaultdict[str, list[int]] = defaultdict(list)
        self._by_area: defaultdict[Area, list[int]] = defaultdict(list)
        self._unconditional: list[int] = []
        for number, watch in enumerate(self.watches):
            self._add(number, watch)

    def _add(self, number: int, watch: Watch) -> None:
        rules = watch.rules
        if rules.handles:
            for handle in rules.handles:
                self._by_handle[handle].append(number)
        elif rules.wordings:
            for wording in rules.wordings:
                self._by_token[max((token for run in wording for token in run), key=len)].append(number)
        elif rules.places:
            for area in rules.areas:
                self._by_area[area].append(number)
            for place in rules.unlisted:
                self._by_token[max(query_terms(place.name), key=len, default="")].append(number)
        else:
            self._unconditional.append(number)

    def watches_of(self, post: PostFacts) -> list[int]:
        """Those whose rules catch the post."""
        tokens = post.tokens.split()
        if not post.tokens.isascii():
            tokens += [token[0] for token in tokens]  # one Chinese character is a word too
        found = {*self._unconditional, *self._by_handle.get(post.handle, ())}
        for token in self._by_token.keys() & tokens:
            found.update(self._by_token[token])
        for area in self._by_area.keys() & areas_in(post.text) if self._by_area else ():
            found.update(self._by_area[area])
        return [number for number in found if self.watches[number].rules.catches(post)]


def current_index() -> BeatIndex:
    beats = Beat.objects.alerting()
    edition = tuple(beats.aggregate(Count("pk"), Sum("pk"), Max("changed_at")).values())
    return _indexes.get(edition, lambda: BeatIndex(beats.order_by()))
