"""Event queries from events: one that an admin asks for, and suggestions on a site that has no feeds."""

from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median_low
from typing import Any

from django.db.models import Max, Q, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone

from judging.feeds.models import Feed
from judging.projects.models import Project
from judging.queries.draws import draw_candidates
from judging.queries.edits import save_unless_repeat
from judging.queries.models import Query, Suggestion
from judging.queries.suggestions import review
from ranking.news import events, stories
from ranking.news.decisions.scopes import EDITABLE
from ranking.news.event_words import telling_stories, words_and_place
from ranking.news.models import Event, FactCheck, MergedEvent, Scope, Story
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.models import User
from twitrank.text.tokens import query_terms

_MOST_SUGGESTED = 50
_RECENT = timedelta(days=30)
_FEWEST_REPORTS = 2
_MOST_STRAYS = 0.05  # of an event's stories
_USUAL_GAPS, _LONG_BEFORE = 100, timedelta(hours=12)  # a silence as long as either sets strays apart
_GROWTH = 1.2  # of its posts, before an event's suggestion is worded again
_LEAD_TIME = timedelta(hours=1)  # witnesses post before the first report


def query_of(event_id: int) -> Query | None:
    """The query that was made from this event, or from one that it took in."""
    made = _suggestions_of(event_id).values("query")
    return Query.objects.filter(pk__in=made).order_by("pk").first()


def make_query(event_id: int, admin: User, project: Project | None = None) -> tuple[Query, bool]:
    """The event's query, and whether it is new. Its candidates are drawn at once."""
    project = project or Project.first()
    with stories.writing():
        event = EDITABLE[Scope.EVENT].find(event_id)
        assert isinstance(event, Event)
        if (earlier := query_of(event.pk)) and earlier.project == project:
            return earlier, False
        suggestion = _suggest(event)
        if suggestion is None:
            raise UserError(gettext("This event's posts have no words to search for."))
        draft = review.draft_of(suggestion)
        query = save_unless_repeat(draft, project, admin)
        if not earlier:
            review.settle(suggestion, query)
    draw_candidates(query)
    return query, query is draft


def suggest_queries() -> None:
    """For the most widely reported events of the last month that has any. Feeds, where there are any, do it better."""
    open_ones = Suggestion.objects.filter(event__isnull=False, state=Suggestion.State.OPEN, edited=False)
    if Feed.objects.filter(paused=False).exists():
        open_ones.delete()
        return
    shown = Event.objects.filter(hidden=False).exclude(fact_check=FactCheck.FALSE)
    open_ones.exclude(event__in=shown.values("pk")).delete()
    if newest := Event.objects.aggregate(newest=Max("last_at"))["newest"]:
        # Stories count too, since a file may name no authors.
        counted = shown.alias(reports=Greatest("accounts", "story_count"))
        recent = counted.filter(last_at__gte=newest - _RECENT, reports__gte=_FEWEST_REPORTS)
        for event in _changed(list(recent.order_by("-reports", "-posts", "pk")[:_MOST_SUGGESTED])):
            with stories.writing():
                if current := shown.filter(pk=event.pk).first():
                    _suggest_unless_decided(current)


def _changed(candidates: list[Event]) -> list[Event]:
    known = {each.event: each for each in Suggestion.objects.filter(event__in=[event.pk for event in candidates])}
    return [
        event
        for event in candidates
        if not (each := known.get(event.pk))
        or not each.size <= event.posts < each.size * _GROWTH
        or each.headline != event.title
    ]


def _suggest_unless_decided(event: Event) -> None:
    """What an admin decided on an event holds for the one that takes it in."""
    if not _suggestions_of(event.pk).filter(~Q(event=event.pk), ~Q(state=Suggestion.State.OPEN)).exists():
        _suggest(event)
    else:
        Suggestion.objects.filter(event=event.pk, state=Suggestion.State.OPEN, edited=False).delete()


def _suggest(event: Event) -> Suggestion | None:
    words, place = words_and_place(event.pk)
    if not query_terms(words):
        return None
    facts: dict[str, Any] = {
        "headline": event.title,  # a post's own words are not copied, since it may be erased
        "post_id": telling_stories(event.pk).values_list("lead", flat=True)[0],
        "outlets": max(event.accounts, event.story_count),
        "size": event.posts,
        "latest_at": event.last_at,
        "grown_at": timezone.now(),
    }
    suggestion, _ = Suggestion.objects.update_or_create(event=event.pk, defaults=facts)
    Suggestion.objects.filter(pk=suggestion.pk, edited=False).update(words=words, place=place, event_time=_start(event))
    return Suggestion.objects.get(pk=suggestion.pk)


def _start(event: Event) -> datetime:
    """A few stories that stand long before the rest are strays, and would put the start days too early."""
    first = Story.objects.filter(event=event).order_by("first_at").values_list("first_at", flat=True)
    times = list(first[: 1 + event.story_count // 2])
    gaps = [later - earlier for earlier, later in pairwise(times)]
    long_gap = min(max(_USUAL_GAPS * median_low(gaps or [_LEAD_TIME]), _LEAD_TIME), _LONG_BEFORE)
    strays = range(int(_MOST_STRAYS * event.story_count))
    start = max((times[stray + 1] for stray in strays if gaps[stray] > long_gap), default=times[0])
    return (start - _LEAD_TIME).replace(minute=0, second=0, microsecond=0)


def _suggestions_of(event_id: int) -> QuerySet[Suggestion]:
    numbers = newest = [events.current_ids([event_id]).get(event_id, 0)]
    while newest := list(MergedEvent.objects.filter(into__in=newest).values_list("pk", flat=True)):
        numbers = numbers + newest
    return Suggestion.objects.filter(event__in=numbers)
