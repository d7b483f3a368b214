"""The jobs that keep the desk's smart order up to date."""

import math
from itertools import islice

import numpy as np
from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from judging.desk.priorities import set_priorities
from judging.projects.models import Project
from judging.queries.models import Candidate, Query
from ranking.relevance.dataset import SIGNALS_AT_ONCE, candidate_list, context_of, newest_candidates
from ranking.relevance.live_ranker import LiveModel, live_model
from ranking.relevance.methods.examples import UNGRADED
from ranking.relevance.methods.smart_order import Slice, SmartOrder
from ranking.relevance.starters import current_starter
from twitrank.core.caching import Cache
from twitrank.core.progress import Progress
from twitrank.core.sql import select

# After a grade only the head of the queue is rewritten, above all that was there, which keeps the write short.
_HEAD = 100
_ROW = np.dtype([("id", np.int64), ("grade", np.int64), ("needed", np.int64), ("priority", float)])

_prepared: Cache[SmartOrder | None] = Cache(size=8)


def _ranked_queries() -> QuerySet[Query]:
    """A sample that is labelled "news or not" keeps its random order, and shows no model's opinion."""
    return Query.objects.filter(project__asks=Project.Asks.RELEVANCE)


def reorder(progress: Progress, query_id: int, *, whole: bool = False) -> None:
    model = live_model()
    _write_order(query_id, model, whole=whole)
    if live_model().version != model.version:  # what was just written may lie on top of the new model's order
        reorder(progress, query_id, whole=True)


def _write_order(query_id: int, model: LiveModel, *, whole: bool) -> None:
    query = _ranked_queries().filter(pk=query_id).first()
    if query is None:
        return
    found = newest_candidates(query).values_list("pk", Coalesce("grade", UNGRADED), "needed", "priority")
    rows = np.array(select(*found.query.sql_with_params()), _ROW)
    waiting = rows["needed"] > 0
    if not waiting.any():
        return
    ids = rows["id"]
    inputs = (query_id, context_of(query), query.seed, query.created_at, model.version, ids.tobytes())
    order = _prepared.get(inputs, lambda: _prepare(query, ids, model))
    if order is None:
        return _write_order(query_id, model, whole=whole)
    plan = order.plan(rows["grade"], waiting)
    some_unordered = (rows["priority"][waiting] == 0).any()
    queue = ids[list(islice(plan.order, None if whole or some_unordered else _HEAD))].tolist()
    top = rows["priority"].max() + len(queue)
    set_priorities(query_id, {key: top - index for index, key in enumerate(queue)}, plan.probably_exhausted)


def reorder_all(progress: Progress) -> None:
    waiting = Candidate.objects.filter(needed__gt=0).values("query")
    query_ids = list(_ranked_queries().filter(closed_at=None, pk__in=waiting).values_list("pk", flat=True))
    for done, query_id in enumerate(query_ids):
        progress.report(done, len(query_ids))
        reorder(progress, query_id, whole=True)


def _prepare(query: Query, ids: np.ndarray, model: LiveModel) -> SmartOrder | None:
    """The part that no grade changes. None if a candidate has gone meanwhile."""
    if model.ranker.method == "published":  # its expected grades are no log-odds, and it hardly reads the text
        model = LiveModel(*current_starter())
    slices, copy_keys = [], np.zeros(len(ids), np.int64)
    count = math.ceil(len(ids) / SIGNALS_AT_ONCE)
    for first in range(count):
        wanted = ids[first::count]
        candidates, found, _, its_copy_keys = candidate_list(query, wanted.tolist())
        if not np.array_equal(found, wanted):
            return None
        signals = model.signals(candidates)
        slices.append(Slice.of(candidates, signals, model.ranker.scores(signals)))
        copy_keys[first::count] = its_copy_keys
    return SmartOrder(slices, copy_keys, query.seed)
