"""What the lower layers announce, and the jobs that it wakes."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from judging.desk.signals import grade_saved
from judging.projects.models import Project
from judging.queries.models import Query
from judging.queries.signals import candidates_added
from ranking.registry.kinds import RANKER
from ranking.registry.models import ModelVersion
from ranking.registry.signals import model_went_live
from ranking.relevance import tasks
from ranking.relevance.models import PostVector
from twitrank.core.sql import chunks, select
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.jobs.queue import enqueue, is_queued
from twitrank.posts.models import Batch
from twitrank.posts.signals import posts_erased, posts_stored

# Reordering reads a whole list, so for a long one several grades share a run.
_LONG_LIST, _LONG_LIST_DELAY = 3000, timedelta(seconds=10)
_KEYS_A_QUERY = 5000
_VECTOR_DELAY = timedelta(minutes=1)  # so that a stream's many small batches share one run
_WAITING = f"""
    SELECT COUNT(*) FROM (SELECT 1 FROM queries_candidate WHERE query_id = %s AND needed > 0 LIMIT {_LONG_LIST}) AS few
    WHERE EXISTS (
        SELECT 1 FROM queries_query AS query JOIN projects_project AS project ON project.id = query.project_id
        WHERE query.id = %s AND project.asks = %s
    )
"""


@receiver(grade_saved)
def follow_grade(query_id: int, **_: Any) -> None:
    if not is_queued(_order_key(query_id)):  # or that run will see this grade
        reorder_query(query_id)


def _order_key(query_id: int) -> str:
    return f"order {query_id}"


@receiver(candidates_added)
def reorder_query(query_id: int, **_: Any) -> None:
    # Plain SQL, since an editor waits for this after every grade.
    [(count,)] = select(_WAITING, [query_id, query_id, Project.Asks.RELEVANCE.value])
    if count:
        delay = _LONG_LIST_DELAY if count == _LONG_LIST else timedelta()
        enqueue(
            tasks.reorder_query,
            title=gettext("Order the posts to grade for query {query_id}", query_id=query_id),
            key=_order_key(query_id),
            at=timezone.now() + delay,
            arguments={"query_id": query_id},
        )


@receiver(post_save, sender=Query)
def reorder_edited_query(instance: Query, created: bool, raw: bool, **_: Any) -> None:
    if not (created or raw):
        transaction.on_commit(lambda: reorder_query(instance.pk))


@receiver(model_went_live)
def follow_new_ranker(kind: str, version: ModelVersion | None, **_: Any) -> None:
    if kind == RANKER.key:
        enqueue(tasks.reorder_all, title=gettext_lazy("Order the posts to grade"), key="order all")
        if version and version.method == "boosted":
            _wake_vectors(timedelta())


@receiver(posts_stored)
def follow_new_posts(batch: Batch, **_: Any) -> None:
    forget_vectors(Batch.unpack(batch.rewritten))
    if ModelVersion.objects.filter(kind=RANKER.key, live=True, method="boosted").exists():
        _wake_vectors(_VECTOR_DELAY)


@receiver(posts_erased)
def forget_vectors(keys: Sequence[int], **_: Any) -> None:
    for some in chunks(keys, _KEYS_A_QUERY):
        PostVector.objects.filter(pk__in=some).delete()


def _wake_vectors(delay: timedelta) -> None:
    enqueue(
        tasks.compute_vectors, title=gettext_lazy("Compute sentence vectors"), key="vectors", at=timezone.now() + delay
    )
