"""All that deciding on a story and on an event differ in. A story's parts are posts, and an event's are stories.

Everything here runs inside `stories.writing()`.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection

from django.db.models import Q, QuerySet

from ranking.news import events, stories
from ranking.news.decisions import holds, memberships
from ranking.news.models import (
    Decision,
    DecisionPost,
    EditedEvent,
    EditedStory,
    Event,
    FactCheck,
    Membership,
    MergedEvent,
    MergedStory,
    Report,
    Scope,
    Story,
)
from ranking.news.pipeline import backlog
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext, gettext_lazy


class Editable(ABC):
    scope: Scope
    part_names: str
    rows: type[Story] | type[Event]
    edited: type[EditedStory] | type[EditedEvent]

    def current(self, number: int) -> Story | Event | None:
        """The one with this number, or the one that took it in while the editor was reading."""
        return self.rows.objects.filter(pk__in=self.current_ids([number]).values()).first()

    def find(self, number: int) -> Story | Event:
        if row := self.current(number):
            return row
        raise UserError(
            gettext(
                "There is no {scope} {number}. Its posts may have been removed.", scope=self.scope.noun, number=number
            )
        )

    @abstractmethod
    def current_ids(self, numbers: Collection[int]) -> dict[int, int]: ...

    @abstractmethod
    def enrol(self, number: int) -> None:
        """Before a decision on it. From then on, its parts find their way back to it."""

    @abstractmethod
    def release(self, numbers: Collection[int]) -> None:
        """Once every decision on them is undone."""

    @abstractmethod
    def refresh(self, numbers: Collection[int]) -> None:
        """Show what the decisions now add up to."""

    @abstractmethod
    def members(self, number: int) -> QuerySet[Membership]: ...

    @abstractmethod
    def leaving(self, number: int, parts: Collection[int]) -> QuerySet[Membership] | None:
        """The members in these of its parts. None if that is no part, or all."""

    @abstractmethod
    def check_join(self, kept: int, gone: int) -> None: ...

    @abstractmethod
    def join(self, kept: int, gone: int) -> None: ...

    @abstractmethod
    def split(self, number: int, other: int, leaving: QuerySet[Membership]) -> None: ...

    @abstractmethod
    def unmerge(self, merge: Decision, kept: int, gone: int) -> None: ...


class _Stories(Editable):
    scope, part_names, rows, edited = Scope.STORY, gettext_lazy("posts"), Story, EditedStory

    def current_ids(self, numbers: Collection[int]) -> dict[int, int]:
        return stories.current_ids(numbers)

    def enrol(self, number: int) -> None:
        memberships.enrol([number])

    def release(self, numbers: Collection[int]) -> None:
        memberships.release(numbers)

    def refresh(self, numbers: Collection[int]) -> None:
        stories.refresh(numbers)

    def members(self, number: int) -> QuerySet[Membership]:
        return Membership.objects.filter(story=number)

    def leaving(self, number: int, parts: Collection[int]) -> QuerySet[Membership] | None:
        reports = Report.objects.filter(story=number)
        keys = list(reports.filter(pk__in=parts).values_list("pk", flat=True))
        return Membership.objects.filter(pk__in=keys) if 0 < len(keys) < reports.count() else None

    def check_join(self, kept: int, gone: int) -> None:
        if _holder(gone) not in (None, _holder(kept)):
            raise UserError(
                gettext(
                    "Story {gone} would leave an event that editors have decided on. Merge the two events first.",
                    gone=gone,
                )
            )

    def join(self, kept: int, gone: int) -> None:
        self.members(gone).update(story=kept)
        stories.absorb(kept, gone)

    def split(self, number: int, other: int, leaving: QuerySet[Membership]) -> None:
        """The new story stays in the event."""
        self._move(number, other, leaving, None)

    def unmerge(self, merge: Decision, kept: int, gone: int) -> None:
        moved = merge.subjects.filter(moved=True).values("post")
        # Of the posts that have joined since, the copies follow their originals.
        copies = Report.objects.filter(story=kept, wording__in=Report.objects.filter(pk__in=moved).values("wording"))
        later_copies = list(copies.exclude(pk__in=merge.subjects.values("post")).values_list("pk", flat=True))
        MergedStory.objects.filter(pk=gone).delete()
        # It goes back to its event, unless editors have since decided on the one that it is in, with it in view.
        later = Decision.objects.not_undone().on(Scope.EVENT, _holder(kept) or 0).filter(pk__gt=merge.pk)
        leaving = Membership.objects.filter(Q(pk__in=moved) | Q(pk__in=later_copies))
        self._move(kept, gone, leaving, None if later.exists() else merge.left_event)

    def _move(self, number: int, other: int, leaving: QuerySet[Membership], event_id: int | None) -> None:
        source = EditedStory.objects.get(pk=number)
        if event_id is None:
            event_id = source.event_id or Story.objects.filter(pk=number).values_list("event", flat=True).first()
        event_id = events.current_ids([event_id or other])[event_id or other]
        holder = EditedEvent.objects.filter(pk=event_id).first()
        inherited = {"event": holder, "confirmed_with_event": source.confirmed_with_event and holder == source.event}
        EditedStory.objects.update_or_create(pk=other, defaults=inherited)
        leaving.update(story=other)
        Report.objects.filter(story=number, post__membership__story=other).update(story=other)
        events.refresh(stories.rewrite([number, other], {other: event_id}))


class _Events(Editable):
    scope, part_names, rows, edited = Scope.EVENT, gettext_lazy("stories"), Event, EditedEvent

    def current_ids(self, numbers: Collection[int]) -> dict[int, int]:
        return events.current_ids(numbers)

    def enrol(self, number: int) -> None:
        EditedEvent.objects.get_or_create(pk=number)
        holds.admit([number])

    def release(self, numbers: Collection[int]) -> None:
        holds.release(numbers)

    def refresh(self, numbers: Collection[int]) -> None:
        held = EditedStory.objects.filter(event__in=numbers)
        held.filter(confirmed_with_event=True).update(confirmed_with_event=False)
        for event in EditedEvent.objects.filter(pk__in=numbers, fact_check=FactCheck.CONFIRMED):
            checked = DecisionPost.objects.filter(decision=event.checked_by).values("post__membership__story")
            held.filter(event=event, pk__in=checked).update(confirmed_with_event=True)
        holds.show(held)
        events.refresh(numbers)
        backlog.wake()  # its job also keeps the suggested queries in step with the events

    def members(self, number: int) -> QuerySet[Membership]:
        return Membership.objects.filter(story__event=number)

    def leaving(self, number: int, parts: Collection[int]) -> QuerySet[Membership] | None:
        own = Story.objects.filter(event=number)
        story_ids = list(own.filter(pk__in=stories.current_ids(parts).values()).values_list("pk", flat=True))
        return Membership.objects.filter(story__in=story_ids) if 0 < len(story_ids) < own.count() else None

    def check_join(self, kept: int, gone: int) -> None:
        """Any two may be joined, since their stories keep their own decisions."""

    def join(self, kept: int, gone: int) -> None:
        EditedStory.objects.filter(event=gone).update(event=kept)
        events.absorb(kept, gone)

    def split(self, number: int, other: int, leaving: QuerySet[Membership]) -> None:
        EditedEvent.objects.get_or_create(pk=other)
        EditedStory.objects.filter(event=number, pk__in=leaving.values("story")).update(event=other)
        Story.objects.filter(pk__in=EditedStory.objects.filter(event=other)).update(event=other)

    def unmerge(self, merge: Decision, kept: int, gone: int) -> None:
        """The stories that have joined since stay."""
        moved, stayed = (
            Membership.objects.filter(pk__in=merge.subjects.filter(moved=side).values("post")) for side in (True, False)
        )
        if mixed := moved.filter(story__in=stayed.values("story")).first():
            raise UserError(
                gettext(
                    "Story {story_id} was since merged from stories of both events. Undo that first.",
                    story_id=mixed.story_id,
                )
            )
        MergedEvent.objects.filter(pk=gone).delete()
        self.split(kept, gone, moved)


def _holder(story_id: int) -> int | None:
    return EditedStory.objects.filter(pk=story_id).values_list("event", flat=True).first()


EDITABLE: dict[str, Editable] = {Scope.STORY: _Stories(), Scope.EVENT: _Events()}
