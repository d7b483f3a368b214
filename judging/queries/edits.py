"""Creating and changing event queries, singly or as a set."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db import transaction

from judging.projects.models import Project
from judging.queries import tasks
from judging.queries.draws import draw_candidates, newest_batch
from judging.queries.models import Query
from judging.queries.redraw import redraw
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.jobs.queue import enqueue
from twitrank.people.models import User
from twitrank.text.places import find_places
from twitrank.text.tokens import query_terms
from twitrank.text.unicode import clean_text

MOST_TERMS = 40
_DRAWING_FIELDS = ("words", "event_time", "window_days", "language", "candidate_limit")


def tidy_words(words: str) -> str:
    words = " ".join(clean_text(words).split())
    terms = query_terms(words)
    if not terms:
        raise UserError(gettext("A query needs at least one word to search for."))
    if len(terms) > MOST_TERMS:
        raise UserError(gettext("That is too long for a query. Two to five telling words work best."))
    return words


def refuse_event_queries(project: Project) -> None:
    """Raise UserError unless the project takes event queries, and changes to them."""
    project.refuse_if_archived()
    if project.labels_news:
        raise UserError(
            gettext(
                "The project “{project}” labels random samples of posts, and has no event queries.", project=project
            )
        )


def same_query(project: Project, words: str, event_time: datetime | None, place: str) -> Query | None:
    return project.queries.filter(words__iexact=words, event_time=event_time, place__iexact=place).first()


def create_query(words: str, project: Project | None = None, **fields: Any) -> Query:
    """Save a query with any of `Query`'s other fields, and draw its candidates from the stored posts."""
    project = project or Project.first()
    refuse_event_queries(project)
    fields = project.default_rules | fields
    query = Query.objects.create(project=project, words=tidy_words(words), searched_batch=newest_batch(), **fields)
    draw_candidates(query)
    return query


def save_unless_repeat(draft: Query, project: Project, user: User | None) -> Query:
    """The draft, or the query that was there. It has no candidates yet."""
    refuse_event_queries(project)
    if query := same_query(project, draft.words, draft.event_time, draft.place):
        return query
    draft.project, draft.created_by, draft.searched_batch = project, user, newest_batch()
    vars(draft).update(project.default_rules)
    draft.save()
    return draft


@transaction.atomic
def create_queries(drafts: Iterable[Query], project: Project, user: User | None) -> list[Query]:
    """Save a set, and leave its candidates to a job. In the place of a repeat stands the query that was there."""
    queries = [save_unless_repeat(draft, project, user) for draft in drafts]
    if queries:
        enqueue(
            tasks.draw_candidates,
            title=gettext_lazy("Draw posts for new queries"),
            user=user,
            arguments={"query_ids": [query.pk for query in queries]},
        )
    return queries


def update_query(query: Query, changed: Iterable[str]) -> tuple[int, int]:
    """Save the fields that were changed. Returns how many candidates that added and removed."""
    changed, before = set(changed), Query.everything.get(pk=query.pk)
    if "place" in changed:
        query.place = query.place or place_in(query.words)
    elif "words" in changed and before.place == place_in(before.words):  # it was taken from the old words
        query.place = place_in(query.words)
        changed.add("place")
    if "words" in changed and not query.fixed and set(query_terms(query.words)).isdisjoint(query_terms(before.words)):
        query.headline = ""  # it is another event's, and would head the editors' pages
        changed.add("headline")
    query.save(update_fields=changed)
    return redraw(query) if changed.intersection(_DRAWING_FIELDS) else (0, 0)


def place_in(words: str) -> str:
    """The narrowest place that the words name, for a query that was given none."""
    places = [mention.place for mention in find_places(words)]
    return max(places, key=lambda place: place.depth).label if places else ""
