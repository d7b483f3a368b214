"""The jobs that keep the desk's smart order up to date."""

import numpy as np
from django.db.models import QuerySet

from judging.desk.priorities import set_priorities
from judging.projects.models import Project
from judging.queries.models import Candidate, Query
from ranking.relevance.dataset import candidate_list, context_of
from ranking.relevance.live_ranker import LiveModel, live_model
from ranking.relevance.methods.examples import UNGRADED
from ranking.relevance.methods.smart_order import SmartOrder
from ranking.relevance.starters import current_starter
from twitrank.core.caching import Cache
from twitrank.core.progress import Progress

# After a grade only the head of the queue is rewritten, above all that was there, which keeps the write short.
_HEAD = 100

_prepared: Cache[tuple[np.ndarray, SmartOrder | None]] = Cache(size=8)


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
    candidates = Candidate.objects.filter(query=query_id, erased=False)
    found = candidates.values_list("pk", "grade", "needed", "priority")
    rows = {key: (grade, needed, priority) for key, grade, needed, priority in found}
    if query is None or not any(needed for _, needed, _ in rows.values()):
        return
    inputs = (query_id, context_of(query), query.seed, query.created_at, model.version, frozenset(rows))
    ids, order = _prepared.get(inputs, lambda: _prepare(query, model))
    if order is None:
        return
    # A candidate that came or went since the rows were read has woken this job again.
    grades, needed, priorities = np.array([rows.get(key, (None, 0, 0)) for key in ids.tolist()], float).T
    plan = order.plan(np.nan_to_num(grades, nan=UNGRADED).astype(int), needed > 0)
    some_unordered = (priorities[needed > 0] == 0).any()
    queue = ids[plan.order if whole or some_unordered else plan.order[:_HEAD]].tolist()
    top = priorities.max() + len(queue)
    set_priorities(query_id, {key: top - index for index, key in enumerate(queue)}, plan.probably_exhausted)


def reorder_all(progress: Progress) -> None:
    waiting = Candidate.objects.filter(needed__gt=0).values("query")
    query_ids = list(_ranked_queries().filter(closed_at=None, pk__in=waiting).values_list("pk", flat=True))
    for done, query_id in enumerate(query_ids):
        progress.report(done, len(query_ids))
        reorder(progress, query_id, whole=True)


def _prepare(query: Query, model: LiveModel) -> tuple[np.ndarray, SmartOrder | None]:
    """The part that no grade changes."""
    candidate_set, ids, _, copy_keys = candidate_list(query)
    if not candidate_set.size:
        return ids, None
    if model.ranker.method == "published":  # its expected grades are no log-odds, and it hardly reads the text
        model = LiveModel(*current_starter())
    signals = model.signals(candidate_set)
    return ids, SmartOrder(candidate_set, signals, model.ranker.scores(signals), copy_keys, query.seed)
