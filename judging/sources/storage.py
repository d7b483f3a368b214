"""Storing what a platform sent, and noting what must be read again."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from judging.queries.candidates import add_candidates
from judging.queries.models import Candidate, Query
from judging.sources.connections import wake
from judging.sources.models import Fetch, Recheck
from twitrank.platforms.records import PostRecord, Record
from twitrank.posts.models import Post, StoreState
from twitrank.posts.store import store

# A post that is kept for grading outlives the others, so it is checked for deletion again and again.
CANDIDATE_CHECK_INTERVAL = timedelta(days=30)
# A streamed post comes before moderators have seen it.
STREAMED_CHECK_AFTER = timedelta(minutes=10)


def store_fetched(records: Sequence[Record], references: Mapping[str, str] | None = None) -> list[int]:
    """Store the records, and return their posts' keys."""
    keys = store(records).keys
    posts = [record for record in records if isinstance(record, PostRecord)]
    now, rechecks = timezone.now(), []
    for key, post in zip(keys, posts, strict=True):
        settles_at = (post.created_at or now) + settings.COUNTS_SETTLE_AFTER
        due_at = settles_at if settles_at > now else None
        if post.counts_at is None:
            due_at = now + STREAMED_CHECK_AFTER
        reference = (references or {}).get(post.id, post.id)
        rechecks.append(Recheck(post_id=key, platform=post.platform, reference=reference, due_at=due_at))
    with transaction.atomic():
        StoreState.lock()  # expiry may have removed an old post already
        present = set(Post.objects.filter(pk__in=keys).values_list("pk", flat=True))
        Recheck.objects.bulk_create([each for each in rechecks if each.post_id in present], ignore_conflicts=True)
    return keys


def plan_candidate_checks(query_id: int, **signal: Any) -> None:
    """Plan checks for a query's fetched posts, however they came to it: some are drawn long after they were stored."""
    unplanned = Recheck.objects.filter(post__in=Candidate.objects.filter(query=query_id).values("post"), due_at=None)
    if platforms := set(unplanned.values_list("platform", flat=True)):
        unplanned.update(due_at=timezone.now() + CANDIDATE_CHECK_INTERVAL)
        for platform in platforms:
            wake(platform)


def add_to_fetch(fetch: Fetch, keys: Sequence[int], **fields: object) -> None:
    """Give the posts to the fetch's query, and count them. Following adds candidates only up to the query's limit."""
    added = 0
    # The query may have got other words while these were on their way.
    if fetch.query and keys and Query.objects.filter(pk=fetch.query.pk, words=fetch.words).exists():
        room = len(keys) if fetch.kind == Fetch.Kind.ONCE else max(fetch.query.candidate_limit - fetch.candidates, 0)
        added = add_candidates(fetch.query, keys[:room], str(fetch))
    fetch.brought, fetch.candidates = fetch.brought + len(keys), fetch.candidates + added
    same_subject = Fetch.objects.filter(pk=fetch.pk, words=fetch.words, language=fetch.language, since=fetch.since)
    same_subject.update(
        brought=F("brought") + len(keys), candidates=F("candidates") + added, ran_at=timezone.now(), **fields
    )
