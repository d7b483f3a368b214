"""The alerts that new posts raise."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from ranking.beats.alerts.arrivals import FRESH_IN_A_FILE
from ranking.beats.alerts.beat_index import BeatIndex, Watcher
from ranking.beats.alerts.history import PastAlert, alerts_about, sum_up
from ranking.beats.alerts.sightings import events_of, latest_reports, read_sightings
from ranking.beats.alerts.triggers import RECENT_REPORTS, RECENT_SPAN, RecentReports, Sighting, Trigger
from ranking.beats.models import Alert
from ranking.news.models import Event, FactCheck
from twitrank.core import sql
from twitrank.posts.keys import key_at


def alerts_for(stored_at: Mapping[int, datetime], index: BeatIndex, now: datetime) -> list[Alert]:
    """Unsaved. `stored_at` has the posts that have just arrived."""
    event_of = events_of(stored_at)
    events = set(event_of.values())
    if not events:
        return []
    sightings = read_sightings({*event_of, *latest_reports(events, key_at(now - RECENT_SPAN), RECENT_REPORTS)})
    history, disputed = alerts_about(events), _disputed(events)
    alerts: list[Alert] = []
    for event in sorted(events & sightings.keys()):
        news = _EventNews(event, sightings[event], stored_at, index, now)
        alerts += news.developments(history[event])
        for alert in news.first_alerts(history[event]):
            alerts.append(alert)
            if event in disputed and alert.kind == Alert.Kind.NEW:  # which goes out as one with it
                alerts.append(Alert(beat_id=alert.beat_id, kind=Alert.Kind.DISPUTED, event=event, raised_at=now))
    return alerts


def _disputed(events: set[int]) -> set[int]:
    marked = Event.objects.filter(fact_check=FactCheck.DISPUTED).values_list("pk", flat=True)
    return {event for some in sql.chunks(events, sql.KEYS_A_QUERY) for event in marked.filter(pk__in=some)}


class _EventNews:
    """One event that has new reports."""

    def __init__(
        self,
        event: int,
        sightings: Sequence[Sighting],
        stored_at: Mapping[int, datetime],
        index: BeatIndex,
        now: datetime,
    ) -> None:
        self.event, self.index, self.now = event, index, now
        self.recent = RecentReports(sightings)
        self.earlier = [each for each in sightings if each.key not in stored_at]
        self.arrived_at = max((stored_at[each.key] for each in sightings if each.key in stored_at), default=now)

    def developments(self, history: Mapping[int, list[PastAlert]]) -> Iterator[Alert]:
        for beat, alerts in history.items():
            watcher, told = self.index.by_beat.get(beat), sum_up(alerts)
            if not (watcher and told and watcher.since <= self.arrived_at):
                continue
            if trigger := self.recent.development(self.index.watches[watcher.watch], told, self.now):
                yield self._alert(watcher, Alert.Kind.DEVELOPMENT, trigger)

    def first_alerts(self, history: Mapping[int, list[PastAlert]]) -> Iterator[Alert]:
        caught = defaultdict(list)
        for sighting in self.recent.sightings:
            for watch in self.index.watches_of(sighting.post):
                caught[watch].append(sighting)
        for watch, sightings in caught.items():
            untold = [w for w in self.index.watchers[watch] if w.beat not in history and w.since <= self.arrived_at]
            if untold and (trigger := self.recent.first_alert(self.index.watches[watch], sightings)):
                for watcher in untold:
                    yield self._known_before(watcher, sightings) or self._alert(watcher, Alert.Kind.NEW, trigger)

    def _known_before(self, watcher: Watcher, caught: Sequence[Sighting]) -> Alert | None:
        """An event that was in the beat well before the beat was saved is not new. Its developments are."""
        start = watcher.since - FRESH_IN_A_FILE
        before = RecentReports([each for each in self.earlier if each.report.posted_at < start])
        keys = {each.key for each in before.sightings}
        if trigger := before.first_alert(self.index.watches[watcher.watch], [s for s in caught if s.key in keys]):
            alert = self._alert(watcher, Alert.Kind.KNOWN, trigger._replace(facts=RecentReports(self.earlier).facts))
            alert.raised_at = watcher.since
            return alert
        return None

    def _alert(self, watcher: Watcher, kind: str, trigger: Trigger) -> Alert:
        return Alert(
            beat_id=watcher.beat,
            kind=kind,
            event=self.event,
            post_id=trigger.sighting.key,
            matter=trigger.matter,
            facts=trigger.facts,
            raised_at=self.now,
        )
