"""What an admin does with suggestions."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from judging.projects.models import Project
from judging.queries.edits import create_queries
from judging.queries.models import Query, Suggestion
from judging.queries.models.query import LONGEST_WINDOW
from twitrank.people.models import User

SHOWN_FOR = timedelta(days=7)


def recent_suggestions(state: str = Suggestion.State.OPEN) -> QuerySet[Suggestion]:
    """The most widely reported first. Old news, such as a frozen feed's, comes last."""
    since = timezone.now() - SHOWN_FOR
    recent = Suggestion.objects.filter(state=state, grown_at__gte=since)
    return recent.alias(old=Q(latest_at__lt=since)).order_by("old", "-outlets", "-size", "-latest_at", "-pk")


@transaction.atomic
def accept(suggestion_ids: Sequence[int], project: Project, user: User | None) -> tuple[int, int]:
    """Make queries of them. Returns how many are new, and how many were there already, as after a second click."""
    suggestions = list(Suggestion.objects.select_for_update().filter(pk__in=suggestion_ids).order_by("pk"))
    waiting = [each for each in suggestions if each.state != Suggestion.State.ACCEPTED]
    drafts = list(map(draft_of, waiting))
    for suggestion, query in zip(waiting, create_queries(drafts, project, user), strict=True):
        settle(suggestion, query)
    new = sum(draft.pk is not None for draft in drafts)
    return new, len(suggestions) - new


def draft_of(suggestion: Suggestion) -> Query:
    """Its window takes in the whole of a long event."""
    start = suggestion.event_time
    draft = Query(words=suggestion.words, place=suggestion.place, event_time=start, headline=suggestion.headline)
    if start and suggestion.event:
        draft.window_days = min(max(draft.window_days, (suggestion.latest_at - start).days + 1), LONGEST_WINDOW)
    return draft


def settle(suggestion: Suggestion, query: Query) -> None:
    Suggestion.objects.filter(pk=suggestion.pk).update(state=Suggestion.State.ACCEPTED, query=query, edited=True)


def set_state(suggestion_ids: Sequence[int], state: Suggestion.State) -> int:
    """Dismiss suggestions, or bring them back."""
    undecided = Suggestion.objects.filter(pk__in=suggestion_ids).exclude(state=Suggestion.State.ACCEPTED)
    return undecided.update(state=state)
