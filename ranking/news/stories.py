"""Changing which posts a story holds. Every function here runs inside `writing()`."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from ranking.news import events
from ranking.news.methods.members import Member
from ranking.news.methods.prominence import summarise
from ranking.news.models import EditedStory, MergedStory, Report, Story
from ranking.news.models.stories import NEW_WORDING
from ranking.news.numbering import Numbering
from twitrank.core import sql
from twitrank.posts.models import StoreState

_SOURCES_NAMED = 4
_READ_WHOLE = 500
_UNEDITED = EditedStory()

_numbering = Numbering(MergedStory)
new_ids, current_ids = _numbering.new_ids, _numbering.current_ids


@contextmanager
def writing() -> Iterator[None]:
    """A transaction under the lock that storing and erasing posts take, so that no two of the three interleave."""
    with transaction.atomic():
        StoreState.lock()
        yield


def as_members(reports: QuerySet[Report]) -> list[Member]:
    return list(map(Member._make, reports.values_list(*Member._fields)))


def members_of(sizes: Mapping[int, int]) -> dict[int, list[Member]]:
    """The members of stories with these numbers of posts.

    A viral story gives only its first and last posts and its first wordings, or each repost would cost more than the
    one before.
    """
    members = defaultdict(list)
    small = [story_id for story_id, size in sizes.items() if size <= _READ_WHOLE]
    for story_id, *row in Report.objects.filter(story__in=small).values_list("story", *Member._fields):
        members[story_id].append(Member(*row))
    for story_id in sizes.keys() - small:
        reports = Report.objects.filter(story=story_id).order_by("pk")
        samples = (
            reports[: _READ_WHOLE // 2],
            reports.reverse()[: _READ_WHOLE // 10],
            reports.filter(NEW_WORDING)[:_READ_WHOLE],
        )
        members[story_id] = list({member.post_id: member for part in samples for member in as_members(part)}.values())
    return members


def totals(members: Sequence[Member]) -> dict[str, Any]:
    """The fields of a story that follow from its reports."""
    summary = summarise(members)
    return {
        "lead_id": summary.lead.post_id,
        "account_key": summary.lead.account_key,
        "sources": [report.account_key for report in summary.reports[:_SOURCES_NAMED]],
        "language": summary.lead.language,
        "platforms": f"|{'|'.join(sorted({member.platform for member in members}))}|",
        "posts": len(members),
        "accounts": len(summary.reports),
        "importance": summary.importance,
        "urgency": summary.urgency,
        "reason": summary.reason,
        "weight": summary.weight,
        "heat": summary.heat,
        "first_at": summary.reports[0].posted_at,
        "last_at": max(member.posted_at for member in members),
        "changed_at": timezone.now(),
    }


def _row(members: Sequence[Member], event_id: int, edited: EditedStory) -> dict[str, Any]:
    return totals(members) | edited.shown() | {"event_id": event_id}


def start(event_of: Mapping[int, int], members: Mapping[int, Sequence[Member]]) -> None:
    """Write the rows of new stories, given with their events, which then need refreshing."""
    sql.upsert_rows(Story, {story: _row(members[story], event, _UNEDITED) for story, event in event_of.items()})


def refresh(story_ids: Collection[int]) -> None:
    """Write the rows of the stories and of their events, and drop those that have no post left."""
    events.refresh(rewrite(story_ids, {}))


def rewrite(story_ids: Collection[int], proposed_events: Mapping[int, int]) -> set[int]:
    """Write the stories' rows from their reports and editors' decisions. Returns the events to refresh."""
    sizes = dict(Report.objects.filter(story__in=story_ids).values_list("story").annotate(Count("pk")))
    members = members_of(sizes)
    edited = EditedStory.objects.select_related("event").in_bulk(story_ids)
    held = {story.pk: story.event_id for story in edited.values() if story.event_id}
    event_of = dict(Story.objects.filter(pk__in=story_ids).values_list("pk", "event"))
    event_of |= events.homes_for(members.keys() - event_of.keys(), {**proposed_events, **held})
    fields = {
        story_id: _row(found, event_of[story_id], edited.get(story_id, _UNEDITED)) | {"posts": sizes[story_id]}
        for story_id, found in members.items()
    }
    sql.upsert_rows(Story, fields)
    if empty := set(story_ids) - members.keys():
        Story.objects.filter(pk__in=empty).delete()
        _numbering.retire(empty - edited.keys())
    return set(event_of.values())


def withdraw(keys: Collection[int]) -> None:
    """Take posts out of their stories, with all that was derived from their text."""
    reports = Report.objects.filter(pk__in=keys)
    if story_ids := set(reports.values_list("story", flat=True)):
        reports.delete()
        refresh(story_ids)


def absorb(kept: int, gone: int) -> None:
    Report.objects.filter(story=gone).update(story=kept)
    MergedStory.objects.create(pk=gone, into_id=kept)
    refresh([kept, gone])
