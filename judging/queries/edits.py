"""Creating and changing event queries, singly or as a set."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db import transaction

from judging.queries import tasks
from judging.queries.draws import draw_candidates, drop_mismatches, newest_batch
from judging.queries.models import Query
from twitrank.core.errors import UserError
from twitrank.jobs.queue import enqueue
from twitrank.people.models import User
from twitrank.text.tokens import query_terms
from twitrank.text.unicode import clean_text

MOST_TERMS = 40
MATCHING_FIELDS = ("words", "event_time", "window_days", "language")


def tidy_words(words: str) -> str:
    words = " ".join(clean_text(words).split())
    terms = query_terms(words)
    if not terms:
        raise UserError("A query needs at least one word to search for.")
    if len(terms) > MOST_TERMS:
        raise UserError("That is too long for a query. Two to five telling words work best.")
    return words


def same_query(words: str, event_time: datetime | None, place: str) -> Query | None:
    return Query.objects.filter(words__iexact=words, event_time=event_time, place__iexact=place).first()


def create_query(words: str, **fields: Any) -> Query:
    """Save a query with any of `Query`'s other fields, and draw its candidates from the stored posts."""
    query = Query.objects.create(words=tidy_words(words), searched_batch=newest_batch(), **fields)
    draw_candidates(query)
    return query


@transaction.atomic
def create_queries(drafts: Iterable[Query], user: User | None) -> list[Query]:
    """Save a set, and leave its candidates to a job. In the place of a repeat stands the query that was there."""
    queries, batch = [], newest_batch()
    for draft in drafts:
        query = same_query(draft.words, draft.event_time, draft.place)
        if query is None:
            draft.created_by, draft.searched_batch = user, batch
            draft.save()
        queries.append(query or draft)
    if queries:
        enqueue(
            tasks.draw_candidates,
            title="Draw posts for new queries",
            user=user,
            arguments={"query_ids": [query.pk for query in queries]},
        )
    return queries


def update_query(query: Query, changed: Iterable[str]) -> tuple[int, int]:
    """Save the fields that were changed. Returns how many candidates that added and removed."""
    changed = set(changed)
    query.save(update_fields=changed)
    removed = drop_mismatches(query) if changed.intersection(MATCHING_FIELDS) else 0
    redraw = changed.intersection([*MATCHING_FIELDS, "candidate_limit"]) and not query.closed_at
    added = draw_candidates(query) if redraw else 0
    return added, removed
