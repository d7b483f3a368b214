"""What an editor chooses among, to merge or split an event."""

from collections import Counter, defaultdict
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
    """Events of about the same time whose posts have half of this one's words."""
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
    """By their best post, in which a rare word such as a name counts for most, and then by their number of posts."""
    reports, wanted = Report.objects.filter(pk__in=keys).exclude(story__event=but), Terms(terms)
    rows = reports.values_list("story__event", "post__tokens")
    found = [(event_id, wanted.found_in(tokens)) for event_id, tokens in rows]
    uses = Counter(term for _, its_terms in found for term in its_terms)
    fits = defaultdict(list)
    for event_id, its_terms in found:
        if len(its_terms) >= fewest_terms:
            fits[event_id].append(sum(1 / uses[term] for term in its_terms))
    return sorted(fits, key=lambda pk: (max(fits[pk]), len(fits[pk]), pk), reverse=True)[:_EVENTS_OFFERED]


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
