"""Saves what a step found out about stories and events that were stored before it, as far as editors allow."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from ranking.news import events, stories
from ranking.news.decisions import holds
from ranking.news.models import EditedEvent, EditedStory, Event, Story
from ranking.news.pipeline.neighbours import Grouping
from twitrank.core.sql import chunks

_EVENTS_A_TRANSACTION = 100


def save_regrouping(grouping: Grouping, started_events: Mapping[int, int]) -> None:
    """`started_events` has the ids that the step's new events were given."""
    for gone, kept in grouping.merged_stories.items():
        if gone > 0:
            _merge_stories(kept, gone)
    for kept, taken_in in _by_value(grouping.merged_events).items():
        for some in chunks(taken_in, _EVENTS_A_TRANSACTION):
            _merge_events(kept, some)
    for event_id, story_ids in _by_value(grouping.moved).items():
        _move(story_ids, started_events.get(event_id, event_id))


def _by_value(mapping: Mapping[int, int]) -> dict[int, list[int]]:
    keys = defaultdict(list)
    for key, value in mapping.items():
        keys[value].append(key)
    return keys


@stories.writing()
def _merge_stories(kept: int, gone: int) -> None:
    event_of = dict(Story.objects.filter(pk__in=[kept, gone]).values_list("pk", "event"))
    are_apart = len(set(event_of.values())) == 2 and not holds.story_locks([kept, gone])
    if are_apart and not Story.objects.filter(event=event_of[gone]).exclude(pk=gone).exists():
        _merge_events(event_of[kept], [event_of[gone]])  # so that links to that event follow its posts
    holds.merge_stories_if_allowed(kept, gone)


@stories.writing()
def _merge_events(kept: int, taken_in: Collection[int]) -> None:
    if EditedEvent.objects.filter(pk__in=[kept, *taken_in]).exists():
        for gone in taken_in:
            holds.merge_events_if_allowed(kept, gone)
    elif Event.objects.filter(pk=kept).exists():
        events.absorb(kept, *Event.objects.filter(pk__in=taken_in).values_list("pk", flat=True))


@stories.writing()
def _move(story_ids: Collection[int], event_id: int) -> None:
    free = Story.objects.filter(pk__in=story_ids).exclude(pk__in=EditedStory.objects.values("pk"))
    if story_ids := list(free.values_list("pk", flat=True)):
        [event_id] = events.new_ids(1) if event_id < 0 else events.current_ids([event_id]).values()
        events.move(story_ids, event_id)
        if EditedEvent.objects.filter(pk=event_id).exists():
            holds.admit([event_id])
            events.refresh([event_id])
