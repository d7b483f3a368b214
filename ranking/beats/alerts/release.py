"""Sends the alerts that are due, and holds back those that come in quiet hours or past a beat's cap."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Min
from django.utils import translation

from ranking.beats.alerts.history import MARKS
from ranking.beats.alerts.wording import Wording, word
from ranking.beats.models import Alert, Beat, HeldAlert
from ranking.beats.readers import followers_of
from ranking.inbox.models import Destination, Item
from ranking.inbox.sending import Draft, send
from ranking.news.stories import writing
from twitrank.core import sql
from twitrank.core.plurals import counted
from twitrank.core.translation import gettext
from twitrank.people.models import User

_HOUR = timedelta(hours=1)
_BEATS_A_TRANSACTION = 50
_MOST_GATHERED = 20  # are quoted, and the rest are counted


def release(now: datetime) -> datetime | None:
    """Returns when the next held alert is due."""
    due = HeldAlert.objects.filter(until__lte=now).values_list("alert__beat", "alert__beat__owner__language")
    by_language = defaultdict(list)
    for beat_id, language in sorted(due.distinct()):
        by_language[language or settings.LANGUAGE_CODE].append(beat_id)
    for language, all_ids in by_language.items():
        for beat_ids in sql.chunks(all_ids, _BEATS_A_TRANSACTION):
            # No post is erased, and no event is hidden, between an alert's wording and its sending.
            with writing(), translation.override(language):
                _release_for(beat_ids, now)
    return HeldAlert.objects.aggregate(next=Min("until"))["next"]


def _release_for(beat_ids: Sequence[int], now: datetime) -> None:
    beats = list(Beat.objects.alerting().filter(pk__in=beat_ids).select_related("owner"))
    destinations = _destinations_of(beat_ids)
    held = list(Alert.objects.filter(held__isnull=False, beat__in=beat_ids).select_related("held").order_by("pk"))
    wordings, followers, sent_at = word(held), followers_of(beats), _sent_within_the_hour(beat_ids, now)
    drafts, sent, kept = [], [], []
    for beat in beats:
        alerts = [alert for alert in held if alert.beat_id == beat.pk and alert.pk in wordings]
        have_waited = any(alert.held.until > alert.raised_at for alert in alerts)
        alerts = _one_an_event(alerts, wordings)
        until = beat.end_of_quiet(now)
        room = 0 if until else max(beat.hourly_cap - len(sent_at[beat.pk]), 0)
        messages = [alerts][:room] if have_waited else [[alert] for alert in alerts[:room]]
        for message in filter(None, messages):
            drafts.append(_draft(beat, message, wordings, followers[beat.pk], destinations[beat.pk]))
            sent += [(sql.db_time(now), message[0].pk, alert.pk) for alert in message]
            sent_at[beat.pk].append(now)
        if left := alerts[sum(map(len, messages)) :]:
            until = until or sent_at[beat.pk][-beat.hourly_cap] + _HOUR
            kept += [(alert.pk, sql.db_time(until)) for alert in left]
    send(*drafts)
    sql.update_rows(Alert, ("sent_at", "message"), sent)
    HeldAlert.objects.filter(alert__beat__in=beat_ids).delete()
    sql.insert_rows(HeldAlert, ("alert", "until"), kept)


def _destinations_of(beat_ids: Sequence[int]) -> defaultdict[int, list[Destination]]:
    found = defaultdict(list)
    for link in Beat.destinations.through.objects.filter(beat__in=beat_ids).select_related("destination"):
        found[link.beat_id].append(link.destination)
    return found


def _sent_within_the_hour(beat_ids: Sequence[int], now: datetime) -> defaultdict[int, list[datetime]]:
    """The times of each beat's messages, oldest first."""
    alerts = Alert.objects.filter(beat__in=beat_ids, sent_at__gt=now - _HOUR)
    times: defaultdict[int, list[Any]] = defaultdict(list)
    for beat, sent_at, _ in alerts.values_list("beat", "sent_at", "message").distinct().order_by("sent_at"):
        times[beat].append(sent_at)
    return times


def _one_an_event(alerts: Sequence[Alert], wordings: Mapping[int, Wording]) -> list[Alert]:
    """Each event's latest. A mark goes beside it, unless it is on a new event, whose wording has the mark."""
    new = {wordings[alert.pk].event for alert in alerts if alert.kind == Alert.Kind.NEW}
    latest = {(wordings[alert.pk].event, alert.kind in MARKS): alert for alert in alerts}
    return [alert for (event, is_mark), alert in latest.items() if not (is_mark and event in new)]


def _draft(
    beat: Beat,
    alerts: Sequence[Alert],
    wordings: Mapping[int, Wording],
    people: Sequence[User],
    destinations: Sequence[Destination],
) -> Draft:
    corrections_first = sorted(alerts, key=lambda alert: alert.kind not in MARKS)
    items = [wordings[alert.pk].as_item() for alert in corrections_first[:_MOST_GATHERED]]
    if more := len(alerts) - len(items):
        items.append(
            Item(
                text=gettext("The beat’s page has {alerts}.", alerts=counted(more, "more alert")),
                path=beat.get_absolute_url(),
            )
        )
    return Draft(
        f"alert:{alerts[0].pk}",
        beat.name if len(alerts) == 1 else gettext("{count} alerts in {name}", count=len(alerts), name=beat.name),
        items,
        path=beat.get_absolute_url(),
        people=people,
        destinations=destinations,
        owner=None if beat.shared else beat.owner,
    )
