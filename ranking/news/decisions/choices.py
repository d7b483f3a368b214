"""What an editor chooses among, to merge or split an event."""

from collections import Counter
from datetime import timedelta

from django.db.models import QuerySet, TextField, Value
from django.db.models.functions import Concat

from ranking.news.event_words import search_words
from ranking.news.models import Event, Report, Story
from twitrank.posts import index
from twitrank.posts.retrieval import retrieve
from twitrank.text.terms import Terms
from twitrank.text.tokens import query_terms

_POSTS_READ = 3000
_EVENTS_OFFERED = 20
_NEAR = timedelta(days=3)


def likely_merges(event: Event) -> list[int]:
    """Events of about the same time whose posts have most of this one's words."""
    terms = query_terms(search_words(event.pk))
    span = index.Scope(since=event.first_at - _NEAR, until=event.last_at + _NEAR)
    return _events_of(retrieve(terms, scope=span, limit=_POSTS_READ), terms, len(terms) / 2, event)


def events_with(words: str, but: Event) -> list[int]:
    """Events that have a post with all the words, or in their title."""
    terms = query_terms(words)
    titled = Event.objects.filter(title__icontains=words).exclude(pk=but.pk).order_by("-last_at")
    found = _events_of(index.find(terms, limit=_POSTS_READ), terms, len(terms), but)
    return list(dict.fromkeys([*titled.values_list("pk", flat=True)[:_EVENTS_OFFERED], *found]))


def _events_of(keys: list[int], terms: list[str], fewest_terms: float, but: Event) -> list[int]:
    """Those with the fullest match first, then those with the most posts that match."""
    reports, wanted = Report.objects.filter(pk__in=keys).exclude(story__event=but), Terms(terms)
    fullest, posts = Counter[int](), Counter[int]()
    for event_id, tokens in reports.values_list("story__event", "post__tokens"):
        if (found := len(wanted.found_in(tokens))) >= fewest_terms:
            fullest[event_id] = max(fullest[event_id], found)
            posts[event_id] += 1
    return sorted(posts, key=lambda pk: (fullest[pk], posts[pk], pk), reverse=True)[:_EVENTS_OFFERED]


def stories_with(words: str, event: Event) -> QuerySet[Story]:
    """The event's stories that have a post with all the words, oldest first."""
    stories = Story.objects.filter(event=event).order_by("first_at", "pk")
    if not (needles := Terms(query_terms(words)).needles.values()):
        return stories
    padded = Concat(Value(" "), "post__tokens", Value(" "), output_field=TextField())
    reports = Report.objects.filter(story__event=event).alias(tokens=padded)
    for needle in needles:
        reports = reports.filter(tokens__contains=needle)
    return stories.filter(pk__in=reports.values("story"))
