"""Follows what happens to posts that are candidates: erased, completed, or about to be removed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver

from judging.desk.settling import settle_in_steps
from judging.queries.candidates import copy_keys_of
from judging.queries.models import Candidate, Query
from twitrank.posts.models import Batch
from twitrank.posts.signals import posts_erased, posts_in_use, posts_stored


@receiver(posts_in_use)
def keep_graded_posts(keys: Sequence[int], **_: Any) -> list[int]:
    answered = Candidate.objects.filter(Q(grade__isnull=False) | Q(answers__isnull=False), post__in=keys)
    return list(answered.values_list("post", flat=True))


@receiver(posts_erased)
def withdraw_erased_posts(keys: Sequence[int], **_: Any) -> None:
    groups = defaultdict(set)
    for query_id, copy_key in Candidate.objects.filter(post__in=keys).values_list("query", "copy_key"):
        groups[query_id].add(copy_key)
    for query in Query.everything.filter(pk__in=groups).order_by("pk"):
        query.lock()
        query.candidates.filter(post__in=keys).update(erased=True)
        settle_in_steps(query, groups[query.pk])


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
                settle_in_steps(candidate.query, [candidate.copy_key, copy_key])
