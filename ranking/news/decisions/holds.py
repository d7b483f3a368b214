"""An edited event holds its stories, as an edited story holds its posts: what that lets grouping do, and what not.

Whatever writes here runs inside `stories.writing()`.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable

from django.db.models import Q, QuerySet

from ranking.news import events, stories
from ranking.news.decisions import memberships
from ranking.news.models import Action, Decision, EditedEvent, EditedStory, Event, Membership, Scope, Story
from ranking.news.models.decisions import EDITS
from twitrank.core.sql import chunks

_ROWS_AT_ONCE = 2000


def admit(event_ids: Collection[int]) -> None:
    """After stories have joined these events, and before those are summed up. Newcomers share what was decided."""
    for event_id in EditedEvent.objects.filter(pk__in=event_ids).values_list("pk", flat=True):
        held = EditedStory.objects.filter(event=event_id)
        newcomers = list(Story.objects.filter(event=event_id).exclude(pk__in=held).values_list("pk", flat=True))
        for story_ids in chunks(newcomers, _ROWS_AT_ONCE):
            memberships.enrol(story_ids)
            edited = EditedStory.objects.filter(pk__in=story_ids)
            edited.update(event=event_id)
            show(edited)


def show(edited: QuerySet[EditedStory]) -> None:
    """Copy decisions to the stories' rows, without summing up their posts again."""
    alike = defaultdict(list)
    for story in edited.select_related("event"):
        alike[tuple(story.shown().items())].append(story.pk)
    for columns, story_ids in alike.items():
        for some in chunks(story_ids, _ROWS_AT_ONCE):
            Story.objects.filter(pk__in=some).update(**dict(columns))


def release(event_ids: Collection[int]) -> None:
    """Leave events to the model, once every decision on them is undone."""
    held = list(EditedStory.objects.filter(event__in=event_ids).values_list("pk", flat=True))
    EditedEvent.objects.filter(pk__in=event_ids).delete()
    decided = _decided_stories()
    for story_ids in chunks(held, _ROWS_AT_ONCE):
        show(EditedStory.objects.filter(pk__in=story_ids))
        memberships.release(set(story_ids) - decided)


def story_locks(among: Collection[int] | None = None) -> dict[int, Hashable]:
    """Grouping may merge two stories only if they have the same lock, or neither has any."""
    edited = EditedStory.objects.all() if among is None else EditedStory.objects.filter(pk__in=among)
    if not (event_of := dict(edited.values_list("pk", "event"))):
        return {}
    decided = _decided_stories()
    # An undo of an editor's merge must find each side's stories.
    merges = Decision.objects.not_undone().filter(scope=Scope.EVENT, action=Action.MERGE)
    merged = set(merges.values_list("target", flat=True))
    return {
        story: (Scope.STORY, story) if story in decided or event in merged else (Scope.EVENT, event)
        for story, event in event_of.items()
    }


def merge_stories_if_allowed(kept: int, gone: int) -> None:
    """Grouping chose them a while ago, and an editor may have decided on either since."""
    locks = story_locks([kept, gone])
    if Story.objects.filter(pk__in=[kept, gone]).count() == 2 and locks.get(kept) == locks.get(gone):
        if locks:
            Membership.objects.filter(story=gone).update(story=kept)
            if EditedStory.objects.filter(pk=gone, confirmed_with_event=True).exists():
                EditedStory.objects.filter(pk=kept).update(confirmed_with_event=True)
            EditedStory.objects.filter(pk=gone).delete()
        stories.absorb(kept, gone)


def merge_events_if_allowed(kept: int, gone: int) -> None:
    """An edited event is never taken in. A hidden or marked one takes in no story that editors pinned or marked."""
    edited = EditedEvent.objects.in_bulk([kept, gone])
    if gone in edited or Event.objects.filter(pk__in=[kept, gone]).count() < 2:
        return
    decided = Story.objects.filter(Q(pinned_at__isnull=False) | ~Q(fact_check=""), event=gone)
    if kept in edited and (edited[kept].hidden or edited[kept].fact_check) and decided.exists():
        return
    events.absorb(kept, gone)
    if edited:
        admit([kept])
        events.refresh([kept])


def _decided_stories() -> set[int]:
    decisions = Decision.objects.not_undone().filter(scope=Scope.STORY, action__in=EDITS)
    return {story for pair in decisions.values_list("target", "other") for story in pair if story}
