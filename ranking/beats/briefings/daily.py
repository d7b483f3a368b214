"""Sends each beat's daily briefing. Its time moves on in the transaction that sends it, so none goes twice."""

from datetime import datetime, timedelta

from django.db.models import Min
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.http import urlencode

from ranking.beats.briefings.contents import compile_briefing
from ranking.beats.models import Beat, DueBriefing
from ranking.beats.readers import followers_of
from ranking.inbox.models import Item, Kind
from ranking.inbox.sending import Draft, send
from ranking.news.stories import writing
from twitrank.core.plurals import counted
from twitrank.core.translation import gettext
from twitrank.people.preferences import language_of

_DAY = timedelta(days=1)
_MOST_SENT = 15  # events; the page has the rest
_JUST_NOW = timedelta(minutes=1)


def send_due_briefings(now: datetime) -> datetime | None:
    """Returns when the next is due."""
    for restored in Beat.objects.exclude(briefing_at=None).filter(due_briefing=None):
        DueBriefing.plan(restored, after=now - _JUST_NOW)
    for due in DueBriefing.objects.filter(at__lte=now).select_related("beat__owner"):
        since = due.at - _DAY
        event_ids = due.beat.event_ids_since(since)
        with writing(), translation.override(language_of(due.beat.owner)):
            if beat := Beat.objects.filter(pk=due.pk).first():
                _send(beat, event_ids, since, key=f"briefing:{beat.pk}:{due.at.isoformat()}")
                DueBriefing.plan(beat, after=now)
    return DueBriefing.objects.aggregate(next=Min("at"))["next"]


def _send(beat: Beat, event_ids: list[int], since: datetime, key: str) -> None:
    if not Beat.objects.in_use().filter(pk=beat.pk).exists():
        return
    start = timezone.localtime(since).isoformat(timespec="minutes")
    path = f"{reverse('beats:briefing')}?{urlencode({'beat': str(beat.pk), 'since': start})}"
    items = [
        Item(text=head.marked_text, detail=head.sources, path=each.path, event=each.event, post_id=head.post)
        for each in compile_briefing(beat.name, event_ids[:_MOST_SENT]).sections
        for head in [each.head]
    ]
    if more := len(event_ids[_MOST_SENT:]):
        items.append(
            Item(text=gettext("The whole briefing has {events}.", events=counted(more, "more event")), path=path)
        )
    send(
        Draft(
            key,
            gettext("Daily briefing: {name}", name=beat.name),
            items or [Item(text=gettext("No news in the past day."), path=beat.get_absolute_url())],
            kind=Kind.BRIEFING,
            path=path,
            people=followers_of([beat])[beat.pk],
            destinations=list(beat.destinations.all()),
            owner=None if beat.shared else beat.owner,
        )
    )
