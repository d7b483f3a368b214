"""Follows what happens to posts that are candidates: erased, completed, or about to be removed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from judging.desk.candidate_states import update_states_in_steps
from judging.desk.models import Answer
from judging.queries.candidates import copy_keys_of
from judging.queries.models import Candidate, Query
from twitrank.posts.models import Batch
from twitrank.posts.protection import protect_posts
from twitrank.posts.signals import posts_changing, posts_erased, posts_stored

protect_posts(Candidate.objects.filter(grade__isnull=False))
protect_posts(Answer.objects.all(), "candidate__post")


@receiver(posts_changing)
def hold_editors_back(keys: Sequence[int], **_: Any) -> None:
    """An answer is then either committed, and protects its post, or waits and finds the candidate gone."""
    queries = Query.everything.filter(pk__in=Candidate.objects.filter(post__in=keys).values("query"))
    for query in queries.order_by("pk"):
        query.lock()


@receiver(posts_erased)
def withdraw_erased_posts(keys: Sequence[int], **_: Any) -> None:
    groups = defaultdict(set)
    for query_id, copy_key in Candidate.objects.filter(post__in=keys).values_list("query", "copy_key"):
        groups[query_id].add(copy_key)
    for query in Query.everything.filter(pk__in=groups).order_by("pk"):
        query.lock()
        query.candidates.filter(post__in=keys).update(erased=True)
        update_states_in_steps(query, groups[query.pk])


@receiver(posts_stored)
def regroup_completed_posts(batch: Batch, **_: Any) -> None:
    """Two posts that were cut short at the same word may turn out to differ."""
    candidates = list(Candidate.objects.filter(post__in=Batch.unpack(batch.rewritten)).select_related("query"))
    if not candidates:
        return
    copy_keys = copy_keys_of({candidate.post_id for candidate in candidates})
    for candidate in candidates:
        copy_key = copy_keys.get(candidate.post_id, candidate.copy_key)
        if copy_key != candidate.copy_key:
            with transaction.atomic():
                candidate.query.lock()
                Candidate.objects.filter(pk=candidate.pk).update(copy_key=copy_key)
                update_states_in_steps(candidate.query, [candidate.copy_key, copy_key])
