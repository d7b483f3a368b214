"""What an admin does with suggestions."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from judging.queries.edits import create_queries
from judging.queries.models import Query, Suggestion
from twitrank.people.models import User

SHOWN_FOR = timedelta(days=7)


def recent_suggestions(state: str = Suggestion.State.OPEN) -> QuerySet[Suggestion]:
    """The most widely reported first. Old news, such as a frozen feed's, comes last."""
    since = timezone.now() - SHOWN_FOR
    recent = Suggestion.objects.filter(state=state, grown_at__gte=since)
    return recent.alias(old=Q(latest_at__lt=since)).order_by("old", "-outlets", "-size", "-latest_at", "-pk")


@transaction.atomic
def accept(suggestion_ids: Sequence[int], user: User | None) -> int:
    """Make queries of them. One that is already accepted is passed over, so a second click adds nothing."""
    chosen = Suggestion.objects.select_for_update().filter(pk__in=suggestion_ids).order_by("pk")
    suggestions = list(chosen.exclude(state=Suggestion.State.ACCEPTED))
    drafts = [Query(words=s.words, place=s.place, event_time=s.event_time, headline=s.headline) for s in suggestions]
    for suggestion, query in zip(suggestions, create_queries(drafts, user), strict=True):
        chosen.filter(pk=suggestion.pk).update(state=Suggestion.State.ACCEPTED, query=query, edited=True)
    return len(suggestions)


def reopen(suggestion: Suggestion) -> None:
    """So that it can be accepted again, once its query has been deleted."""
    Suggestion.objects.filter(pk=suggestion.pk).update(state=Suggestion.State.OPEN)


def set_state(suggestion_ids: Sequence[int], state: Suggestion.State) -> int:
    """Dismiss suggestions, or bring them back."""
    undecided = Suggestion.objects.filter(pk__in=suggestion_ids).exclude(state=Suggestion.State.ACCEPTED)
    return undecided.update(state=state)
