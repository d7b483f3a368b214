"""Stored posts as the columns that the methods take."""

import sys
from collections.abc import Iterator, Mapping
from datetime import datetime

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from ranking.news.methods.importance import spread
from ranking.news.methods.posts import PostFacts, Posts, account_key
from ranking.news.methods.set_aside import SetAside
from twitrank.posts.keys import SERIAL_BITS, key_range
from twitrank.posts.models import Post
from twitrank.text.markup import reposted_handle

Values = str | Mapping[int, float]  # the name of a field, or each post's value by its key

_FIELDS = (
    *("pk", "text", "platform", "account__handle_key", "account__source_id", "followers"),
    *("reposts", "replies", "counts_at", "dated", "repost_of"),
)


def written_in(language: str) -> QuerySet[Post]:
    """Newest first."""
    return Post.objects.filter(language=language, deleted=False).exclude(text="").order_by("-pk")


def newest_key(posts: QuerySet[Post]) -> int:
    """Of the posts not dated in the future: an expert that had read up to such a one would read no more till then."""
    _, latest = key_range(None, timezone.now())
    return posts.filter(pk__lte=latest).values_list("pk", flat=True).first() or 0


def _has_settled(written: int, counts_at: datetime | None, dated: bool) -> bool:
    """Counts of unknown age count as settled."""
    if not (counts_at and dated):
        return True
    return counts_at.timestamp() - written >= settings.COUNTS_SETTLE_AFTER.total_seconds()


def _rows(posts: QuerySet[Post], beta: float, given: Values, set_aside: SetAside) -> Iterator[PostFacts]:
    fields = (*_FIELDS, given) if given and isinstance(given, str) else _FIELDS
    for post in posts.values_list(*fields, named=True).iterator(chunk_size=5000):
        if post.text in set_aside:
            continue
        written = post.pk >> SERIAL_BITS
        if given:
            value = getattr(post, given) if isinstance(given, str) else given[post.pk]
        elif post.repost_of or reposted_handle(post.text) or not _has_settled(written, post.counts_at, post.dated):
            value = None  # a repost carries the counts of the original
        else:
            value = spread(post.replies, post.reposts, beta)
        account = sys.intern(account_key(post.platform, post.account__handle_key or "", post.account__source_id or ""))
        yield PostFacts(post.text, account, sys.intern(post.platform), written, post.followers, post.reposts, value)


def read(posts: QuerySet[Post], language: str, *, set_aside: SetAside, beta: float = 0, value: Values = "") -> Posts:
    """All that any training reads comes through here, so nothing that is set aside for testing can reach it.

    A post's value is its settled spread, unless `value` gives another.
    """
    return Posts.from_rows(language, list(_rows(posts, beta, value, set_aside)))
