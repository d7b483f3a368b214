"""The order in which a query's candidates reach editors: highest priority first, and newest first among equals."""

from collections.abc import Mapping

from django.db import transaction

from judging.projects.models import Project
from judging.queries.models import Candidate, Query
from twitrank.core.sql import chunks, update_rows

_ROWS_A_TRANSACTION = 500


def set_priorities(query_id: int, priorities: Mapping[int, float], probably_exhausted: bool | None = None) -> None:
    """Write the smart order, by candidate key. A query that an admin has put in another order keeps that order.

    A sample for labelling news takes no model's opinion at all.
    """
    queries = Query.objects.filter(pk=query_id, project__asks=Project.Asks.RELEVANCE)
    if probably_exhausted is not None:
        queries.filter(probably_exhausted=not probably_exhausted).update(probably_exhausted=probably_exhausted)
    _write(queries.first(), Query.Order.SMART, priorities)


def reset_priorities(query: Query) -> None:
    """Put the candidates in the order that the query's settings name."""
    copy_keys = query.candidates.values_list("pk", "copy_key")
    _write(query, query.order, {candidate: query.starting_priority(copy_key) for candidate, copy_key in copy_keys})


def _write(query: Query | None, order: str, priorities: Mapping[int, float]) -> None:
    if query is None:
        return
    # The highest go first, since editors are served while the rest is being written.
    rows = sorted(((float(priority), int(candidate)) for candidate, priority in priorities.items()), reverse=True)
    for some in chunks(rows, _ROWS_A_TRANSACTION):
        with transaction.atomic():
            query.lock()
            if query.order != order:
                return
            update_rows(Candidate, ("priority",), some)
