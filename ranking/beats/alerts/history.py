"""What beats have told of events, however those have been merged or regrouped since."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from ranking.beats.alerts.triggers import Told
from ranking.beats.models import Alert
from ranking.news.models import MergedEvent
from twitrank.core import sql

MARKS = (Alert.Kind.DISPUTED, Alert.Kind.FALSE)


class PastAlert(NamedTuple):
    pk: int
    beat_id: int
    kind: str
    matter: str
    post_id: int | None
    facts: dict[str, int]
    raised_at: datetime


def alerts_about(events: Collection[int]) -> dict[int, dict[int, list[PastAlert]]]:
    """By event and beat, oldest first. An alert is about its own event, and about the one that its post is in now."""
    found: defaultdict[int, dict[int, PastAlert]] = defaultdict(dict)
    for some in sql.chunks(events, sql.KEYS_A_QUERY):
        current = _with_merged(some)
        for event, *row in Alert.objects.filter(event__in=current).values_list("event", *PastAlert._fields):
            found[current[event]][row[0]] = PastAlert(*row)
        moved = Alert.objects.filter(post__report__story__event__in=some)
        for event, *row in moved.values_list("post__report__story__event", *PastAlert._fields):
            found[event][row[0]] = PastAlert(*row)
    by_event: dict[int, dict[int, list[PastAlert]]] = {event: {} for event in events}
    for event, alerts in found.items():
        for _, alert in sorted(alerts.items()):
            by_event[event].setdefault(alert.beat_id, []).append(alert)
    return by_event


def sum_up(alerts: Iterable[PastAlert]) -> Told | None:
    told = None
    for alert in alerts:
        if alert.kind not in MARKS:
            told = Told.after(told, alert.raised_at, alert.facts)
    return told


def _with_merged(events: Collection[int]) -> dict[int, int]:
    """These events and all that they took in, each with the one that it is now."""
    current = latest = {event: event for event in events}
    while latest := {
        gone: latest[into] for gone, into in MergedEvent.objects.filter(into__in=latest).values_list("pk", "into")
    }:
        current |= latest
    return current
