"""What beats have told of events, however those have been merged or regrouped since."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from ranking.beats.alerts.triggers import Told
from ranking.beats.models import Alert
from ranking.news.models import MergedEvent
from twitrank.core import sql

MARKS = (Alert.Kind.DISPUTED, Alert.Kind.FALSE)
# Plain SQL, since a busy event has an alert for each of hundreds of beats, and each new report reads them.
_COLUMNS = "alert.id, alert.beat_id, alert.kind, alert.matter, alert.post_id, alert.facts, alert.raised_at"
_OWN = f"SELECT alert.event, {_COLUMNS} FROM beats_alert alert WHERE {{}}"
_BY_POST = f"""
    SELECT story.event_id, {_COLUMNS} FROM beats_alert alert
    JOIN news_report report ON report.post_id = alert.post_id JOIN news_story story ON story.id = report.story_id
    WHERE alert.event <> story.event_id AND {{}}
"""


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
        for event, *row in _select(_OWN, "alert.event", current):
            found[current[event]][row[0]] = _past_alert(*row)
        for event, *row in _select(_BY_POST, "story.event_id", some):
            found[event][row[0]] = _past_alert(*row)
    by_event: dict[int, dict[int, list[PastAlert]]] = {event: {} for event in events}
    for event, alerts in found.items():
        for _, alert in sorted(alerts.items()):
            by_event[event].setdefault(alert.beat_id, []).append(alert)
    return by_event


def _select(statement: str, column: str, events: Collection[int]) -> list[tuple[Any, ...]]:
    condition, parameters = sql.among(column, events)
    return sql.select(statement.format(condition), parameters)


def _past_alert(pk: int, beat: int, kind: str, matter: str, post: int | None, facts: str, at: datetime) -> PastAlert:
    return PastAlert(pk, beat, kind, matter, post, json.loads(facts), at.replace(tzinfo=UTC))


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
