"""Stored posts as the columns that the methods take."""

import sys
from collections.abc import Iterator
from datetime import datetime

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from ranking.news.methods.importance import spread
from ranking.news.methods.posts import PostFacts, Posts, account_key
from twitrank.posts.keys import SERIAL_BITS, key_range
from twitrank.posts.models import Post
from twitrank.text.markup import reposted_handle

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


def _rows(posts: QuerySet[Post], beta: float, value_field: str) -> Iterator[PostFacts]:
    fields = (*_FIELDS, value_field) if value_field else _FIELDS
    for post in posts.values_list(*fields, named=True).iterator(chunk_size=5000):
        written = post.pk >> SERIAL_BITS
        if value_field:
            value = getattr(post, value_field)
        elif post.repost_of or reposted_handle(post.text) or not _has_settled(written, post.counts_at, post.dated):
            value = None  # a repost carries the counts of the original
        else:
            value = spread(post.replies, post.reposts, beta)
        account = sys.intern(account_key(post.platform, post.account__handle_key or "", post.account__source_id or ""))
        yield PostFacts(post.text, account, sys.intern(post.platform), written, post.followers, post.reposts, value)


def read(posts: QuerySet[Post], language: str, *, beta: float = 0, value: str = "") -> Posts:
    """A post's value is its settled spread, or else the field that `value` names."""
    return Posts.from_rows(language, list(_rows(posts, beta, value)))
