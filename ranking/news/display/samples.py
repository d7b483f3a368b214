"""The few stories of an event that are worth reading, so that a long event costs no more than a short one."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from django.db.models import F, Q, QuerySet

from ranking.news.models import Event, Story
from ranking.news.models.edited import WARNINGS
from twitrank.core import sql

_HOTTEST, _NEWEST, _CONFIRMED, _EDITED = 35, 10, 10, 20
_HEAVIEST, _HEAVIEST_OF_THE_COURSE = 10, 70
_EVENTS_A_QUERY = 80  # SQLite takes 500 parts in a union

# Editors doubt the story or, in an event that they doubt as a whole, have marked it otherwise: a denial, say.
_IN_DOUBTED_EVENT = Q(event__fact_check__in=WARNINGS)
STANDS_APART = Q(_IN_DOUBTED_EVENT, ~Q(fact_check=F("event__fact_check"))) | Q(
    ~_IN_DOUBTED_EVENT, fact_check__in=WARNINGS
)


def sample_stories(events: Iterable[Event], end: datetime | None, *, whole_course: bool = False) -> QuerySet[Story]:
    """The hottest, newest, heaviest, confirmed and pinned until `end`. `whole_course` takes more, and the marked."""
    keys: set[int] = set()
    # Plain SQL: the ORM is slow to word so many samples, and for its "or" PostgreSQL reads every story.
    for some in sql.chunks(events, _EVENTS_A_QUERY):
        samples = [(event, sample) for event in some for sample in _samples(event, whole_course)]
        of_event = "event_id = %s AND hidden IN (%s)" + (" AND first_at <= %s" if end else "")
        parts = (
            f"SELECT id FROM (SELECT id FROM news_story WHERE {of_event} {sample}) AS few" for _, sample in samples
        )
        times = [sql.db_time(end)] if end else []
        values = [value for event, _ in samples for value in (event.pk, event.hidden, *times)]
        keys.update(key for (key,) in sql.select(" UNION ALL ".join(parts), values))
        for event in some if whole_course else ():
            keys.update(stories_of(event, end).filter(STANDS_APART).values_list("pk", flat=True)[:_EDITED])
    return Story.objects.filter(pk__in=keys)


def _samples(event: Event, whole_course: bool) -> Iterator[str]:
    if event.story_count <= _HOTTEST + _NEWEST + _CONFIRMED + _HEAVIEST:
        yield ""
        return
    yield f"ORDER BY heat DESC LIMIT {_HOTTEST}"
    yield f"ORDER BY first_at DESC LIMIT {_NEWEST}"
    yield f"ORDER BY weight DESC LIMIT {_HEAVIEST_OF_THE_COURSE if whole_course else _HEAVIEST}"
    yield f"AND accounts > 1 ORDER BY heat DESC LIMIT {_CONFIRMED}"
    if event.pinned_at:
        yield f"AND pinned_at IS NOT NULL ORDER BY pinned_at DESC LIMIT {_EDITED}"


def stories_of(event: Event, end: datetime | None) -> QuerySet[Story]:
    """Only editors get as far as a hidden event, whose stories are all hidden."""
    stories = Story.objects.filter(event=event, hidden__in=[event.hidden])  # SQLite finds no index for NOT hidden
    return stories.filter(first_at__lte=end) if end else stories
