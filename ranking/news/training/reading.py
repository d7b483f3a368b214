"""Stored posts as the columns that the methods take."""

import sys
from collections.abc import Iterator
from datetime import datetime

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from ranking.news.methods.posts import Posts, account_key
from ranking.news.methods.transfer import spread
from twitrank.posts.keys import SERIAL_BITS, key_range
from twitrank.posts.models import Post

_FIELDS = (
    *("pk", "text", "platform", "account__handle", "account__source_id", "followers"),
    *("reposts", "replies", "counts_at", "dated", "repost_of"),
)


def written_in(language: str) -> QuerySet[Post]:
    """Newest first."""
    return Post.objects.filter(language=language, deleted=False).exclude(text="").order_by("-pk")


def newest_key(posts: QuerySet[Post]) -> int:
    """Of the posts not dated in the future: an expert that had read up to such a one would read no more till then."""
    return posts.filter(pk__lte=key_range(None, timezone.now())[1]).values_list("pk", flat=True).first() or 0


def _has_settled(written: int, counts_at: datetime | None, dated: bool) -> bool:
    """Counts of unknown age count as settled."""
    return not (counts_at and dated) or counts_at.timestamp() - written >= settings.COUNTS_SETTLE_AFTER.total_seconds()


def _rows(posts: QuerySet[Post], beta: float, extra: tuple[str, ...]) -> Iterator[tuple]:
    for row in posts.values_list(*_FIELDS, *extra).iterator(chunk_size=5000):
        key, text, platform, handle, account_id, followers, reposts, replies, counts_at, dated, repost_of, *given = row
        written = key >> SERIAL_BITS
        if given:
            value = given[0]
        elif repost_of or text.startswith("RT @") or not _has_settled(written, counts_at, dated):
            value = None  # a repost carries the counts of the original
        else:
            value = spread(replies, reposts, beta)
        account = sys.intern(account_key(platform, handle or "", account_id or ""))
        yield text, account, sys.intern(platform), written, followers, reposts, value


def read(posts: QuerySet[Post], language: str, *, beta: float = 0, value: str = "") -> Posts:
    """A post's value is its settled spread, or else the field that `value` names."""
    return Posts.from_rows(language, list(_rows(posts, beta, (value,) if value else ())))
