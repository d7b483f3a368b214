"""What stands behind a mark: who set it, when and why, and the evidence. Readers see all of it."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from ranking.news.models import Action, Decision, EditedEvent, EditedStory, Event, Scope, Story
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.text.unicode import clean_text

LONGEST_REASON = 1000
MOST_LINKS = 10
_STORIES_LISTED = 10
_check_link = URLValidator(["http", "https"])


class MarkedPart(NamedTuple):
    decision: Decision
    story: Story | None  # or None, where the whole event is marked


def typed_text(text: str) -> str:
    """A browser counts a line break as one character, and sends two."""
    return clean_text(text).replace("\r\n", "\n").strip()


def checked_reason(reason: str) -> str:
    if len(reason := typed_text(reason)) > LONGEST_REASON:
        raise UserError(
            gettext(
                "A reason may have {longest_reason:,} characters at most. Nothing was changed.",
                longest_reason=LONGEST_REASON,
            )
        )
    return reason


def checked_links(evidence: str) -> str:
    links = list(dict.fromkeys(typed_text(evidence).split()))
    if len(links) > MOST_LINKS:
        raise UserError(
            gettext(
                "Give at most {limit} links as evidence, and no other words. Nothing was changed.", limit=MOST_LINKS
            )
        )
    for link in links:
        try:
            _check_link(link)
        except ValidationError:
            raise UserError(
                gettext("“{link}” is not a link that begins with https://. Nothing was changed.", link=link[:80])
            ) from None
    return "\n".join(links)


def of_stories(stories: Iterable[Story]) -> dict[int, Decision]:
    """By story, for those that show a mark: their own, or their event's."""
    marked = [story.pk for story in stories if story.fact_check]
    edited = EditedStory.objects.filter(pk__in=marked).select_related("event")
    return _decisions({story.pk: story.shown_check for story in edited})


def of_events(events: Iterable[Event]) -> dict[int, Decision]:
    """By event, for those that were marked as a whole."""
    marked = [event.pk for event in events if event.fact_check]
    return _decisions(dict(EditedEvent.objects.filter(pk__in=marked).values_list("pk", "checked_by")))


def own_mark(subject: Story | Event) -> Decision | None:
    """Not one that a story has from its event."""
    if isinstance(subject, Event):
        return of_events([subject]).get(subject.pk)
    mark = of_stories([subject]).get(subject.pk)
    return mark if mark and mark.scope == Scope.STORY else None


def within(event: Event) -> list[MarkedPart]:
    """The event's mark, and the latest of those that its shown stories were given by themselves."""
    own = EditedStory.objects.exclude(fact_check="").values("pk")
    marked = event.stories.filter(hidden=False, pk__in=own).select_related("lead").order_by("-first_at")
    stories = list(marked[:_STORIES_LISTED])
    marks = of_stories(stories)
    parts = [MarkedPart(marks[story.pk], story) for story in stories if story.pk in marks]
    return [MarkedPart(mark, None) for mark in of_events([event]).values()] + [
        part for part in parts if part.decision.scope == Scope.STORY
    ]


def _decisions(checked_by: dict[int, int]) -> dict[int, Decision]:
    found = _marks_among(checked_by.values())
    return {number: found[pk] for number, pk in checked_by.items() if pk in found}


def _marks_among(decision_ids: Collection[int]) -> dict[int, Decision]:
    """A merge of two confirmed ones stands for both confirmations. The later of them is given for it."""
    decisions = Decision.objects.select_related("editor")
    found = decisions.in_bulk(decision_ids)
    for pk, decision in list(found.items()):
        earlier: Decision | None = decision
        while earlier and earlier.action == Action.MERGE:
            on_either = decisions.not_undone().on(Scope(earlier.scope), earlier.target or 0, earlier.other or 0)
            on_either = on_either.filter(pk__lt=earlier.pk)
            earlier = on_either.filter(action=Action.CONFIRMED).last() or on_either.filter(action=Action.MERGE).last()
        found[pk] = earlier or decision
    return {pk: decision for pk, decision in found.items() if decision.action != Action.MERGE}
