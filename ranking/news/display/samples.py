"""The few stories of an event that are worth reading, so that a long event costs no more than a short one."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import F, Q, QuerySet

from ranking.news.models import Event, Story
from ranking.news.models.edited import WARNINGS

_HOTTEST, _NEWEST, _CONFIRMED, _EDITED = 35, 10, 10, 20
_HEAVIEST, _HEAVIEST_OF_THE_COURSE = 10, 70

# Editors doubt the story or, in an event that they doubt as a whole, have marked it otherwise: a denial, say.
_IN_DOUBTED_EVENT = Q(event__fact_check__in=WARNINGS)
STANDS_APART = Q(_IN_DOUBTED_EVENT, ~Q(fact_check=F("event__fact_check"))) | Q(
    ~_IN_DOUBTED_EVENT, fact_check__in=WARNINGS
)


def sample_stories(events: Iterable[Event], end: datetime | None, *, whole_course: bool = False) -> QuerySet[Story]:
    """The hottest, newest, heaviest, confirmed and pinned until `end`. `whole_course` takes more, and the marked."""
    events = list(events)
    is_short = {event.pk: event.story_count <= _HOTTEST + _NEWEST + _CONFIRMED + _HEAVIEST for event in events}
    wanted = Q()
    for hidden in {event.hidden for event in events}:
        short = [event.pk for event in events if is_short[event.pk] and event.hidden == hidden]
        wanted |= Q(event__in=short, hidden=hidden)
    for event in events:
        if is_short[event.pk]:
            continue
        stories = stories_of(event, end).values("pk")
        sizes = {
            "-heat": _HOTTEST,
            "-first_at": _NEWEST,
            "-weight": _HEAVIEST_OF_THE_COURSE if whole_course else _HEAVIEST,
        }
        samples = [stories.order_by(order)[:size] for order, size in sizes.items()]
        samples.append(stories.filter(accounts__gt=1).order_by("-heat")[:_CONFIRMED])
        if whole_course:
            samples.append(stories.filter(STANDS_APART)[:_EDITED])
        if event.pinned_at:
            samples.append(stories.filter(pinned_at__isnull=False).order_by("-pinned_at")[:_EDITED])
        for sample in samples:
            wanted |= Q(pk__in=sample)
    return _until(end).filter(wanted) if events else Story.objects.none()


def stories_of(event: Event, end: datetime | None) -> QuerySet[Story]:
    """Only editors get as far as a hidden event, whose stories are all hidden."""
    return _until(end).filter(event=event, hidden__in=[event.hidden])  # SQLite finds no index for NOT hidden


def _until(end: datetime | None) -> QuerySet[Story]:
    return Story.objects.filter(first_at__lte=end) if end else Story.objects.all()
