"""Which posts undo and expiry must spare. Each app registers the rows that hold a person's work."""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from twitrank.posts.models import Post

_work: list[tuple[QuerySet[Any], str]] = []


def protect_posts(rows: QuerySet[Any], field: str = "post") -> None:
    """No post is removed while one of these rows names it in `field`.

    Write such rows under `StoreState.lock()`, or under a lock that a receiver of `posts_changing` takes.
    """
    _work.append((rows, field))


def unprotected(posts: QuerySet[Post]) -> QuerySet[Post]:
    for rows, field in _work:
        posts = posts.exclude(Exists(rows.filter(**{field: OuterRef("pk")})))
    return posts


def protected_keys(keys: Collection[int]) -> set[int]:
    return {key for rows, field in _work for key in rows.filter(**{f"{field}__in": keys}).values_list(field, flat=True)}
