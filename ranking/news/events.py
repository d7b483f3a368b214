"""Changing which stories an event holds. What writes here runs inside `stories.writing()`."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, F, Max, Min, QuerySet, Sum
from django.utils import timezone

from ranking.news.methods.prominence import summarise_event
from ranking.news.models import EditedEvent, Event, MergedEvent, NewsState, Story
from ranking.news.numbering import Numbering
from twitrank.core import sql

_READ_WHOLE = 200

_numbering = Numbering(MergedEvent)
new_ids, current_ids = _numbering.new_ids, _numbering.current_ids


class StoryRow(NamedTuple):
    """The columns of a story that its event is summed up from."""

    id: int
    account_key: int | None
    sources: list[int | None]
    language: str
    platforms: str
    posts: int
    accounts: int
    weight: float
    heat: float
    reason: str
    first_at: datetime
    last_at: datetime
    pinned_at: datetime | None
    hidden: bool


def as_rows(stories: QuerySet[Story]) -> list[StoryRow]:
    return list(map(StoryRow._make, stories.values_list(*StoryRow._fields)))


def totals(stories: Sequence[StoryRow]) -> dict[str, Any]:
    """The fields of an event that follow from these stories. Hidden ones count only where all are hidden."""
    stories = [story for story in stories if not story.hidden] or stories
    top = max(stories, key=lambda story: story.weight)
    sources = [source for story in stories for source in story.sources]
    platforms = {platform for story in stories for platform in story.platforms[1:-1].split("|")}
    return {
        "account_key": top.account_key if all(story.account_key == top.account_key for story in stories) else None,
        "language": top.language,
        "platforms": f"|{'|'.join(sorted(platforms))}|",
        "story_count": len(stories),
        "posts": sum(story.posts for story in stories),
        "accounts": max(len(set(sources) - {None}) + sources.count(None), *(story.accounts for story in stories)),
        **summarise_event(stories)._asdict(),
        "first_at": min(story.first_at for story in stories),
        "developed_at": max(story.first_at for story in stories),
        "last_at": max(story.last_at for story in stories),
        "changed_at": timezone.now(),
        "pinned_at": max((story.pinned_at for story in stories if story.pinned_at), default=None),
        "hidden": top.hidden,
        "fact_check": "",
        "title": "",
    }


def refresh(event_ids: Collection[int]) -> None:
    """Write the events' rows from their stories and editors' decisions, and drop those that have no story left."""
    sizes = dict(Story.objects.filter(event__in=event_ids).values_list("event").annotate(Count("pk")))
    small = [event_id for event_id, size in sizes.items() if size <= _READ_WHOLE]
    stories = defaultdict(list)
    for event_id, *row in Story.objects.filter(event__in=small).values_list("event", *StoryRow._fields):
        stories[event_id].append(StoryRow(*row))
    fields = {event_id: totals(stories[event_id]) if event_id in stories else _sampled(event_id) for event_id in sizes}
    edited = EditedEvent.objects.in_bulk(event_ids)
    fields |= {event_id: edited[event_id].shown(fields[event_id]) for event_id in edited.keys() & fields.keys()}
    sql.upsert_rows(Event, fields)
    if empty := set(event_ids) - sizes.keys():
        Event.objects.filter(pk__in=empty).delete()
        _numbering.retire(empty - edited.keys())
    NewsState.revise()


def _sampled(event_id: int) -> dict[str, Any]:
    """A long event's totals, from its newest, hottest and pinned stories, or each would cost more than the last."""
    stories = Story.objects.filter(event=event_id)
    # SQLite finds "hidden IN (0)" by the event's indexes, and not "NOT hidden". "+ 0" sends it to the index of pins.
    shown = stories.filter(hidden__in=[not stories.filter(hidden__in=[False]).exists()])
    pinned = Story.objects.alias(home=F("event") + 0).filter(home=event_id, pinned_at__isnull=False, hidden=False)
    samples = (
        shown.order_by("-first_at")[: _READ_WHOLE // 2],
        shown.order_by("-heat")[: _READ_WHOLE // 4],
        pinned.order_by("-pinned_at")[:1],
    )
    return totals(list({story.id: story for part in samples for story in as_rows(part)}.values())) | shown.aggregate(
        story_count=Count("pk"), posts=Sum("posts"), first_at=Min("first_at"), last_at=Max("last_at")
    )


def homes_for(story_ids: Collection[int], proposed: Mapping[int, int]) -> dict[int, int]:
    """Events for stories that have no row: the one proposed, or the one that bears the story's own number."""
    homes = {story_id: proposed.get(story_id, story_id) for story_id in story_ids}
    current = current_ids(set(homes.values()))
    return {story_id: current[event_id] for story_id, event_id in homes.items()}


def move(story_ids: Collection[int], event_id: int) -> None:
    """Put stories in an event, whose id may be new."""
    stories = Story.objects.filter(pk__in=story_ids)
    left = set(stories.values_list("event", flat=True))
    stories.update(event=event_id)
    refresh(left | {event_id})


def absorb(kept: int, *gone: int) -> None:
    Story.objects.filter(event__in=gone).update(event=kept)
    MergedEvent.objects.bulk_create(MergedEvent(pk=event_id, into_id=kept) for event_id in gone)
    refresh([kept, *gone])
