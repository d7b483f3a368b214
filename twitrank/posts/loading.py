"""Loads posts with their accounts. The ORM would take longer to build the statement than the database to run it."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model

from twitrank.core.sql import among, select
from twitrank.posts.models import Account, Post
from twitrank.posts.quoted_posts import attach_quoted_posts
from twitrank.posts.write_path.bulk import aware

M = TypeVar("M", bound=Model)

_COLUMNS = [f'{model._meta.db_table}."{field.column}"' for model in (Post, Account) for field in model._meta.fields]
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM posts_post LEFT JOIN posts_account ON posts_account.id = account_id"


def posts_by_key(keys: Iterable[int]) -> dict[int, Post]:
    """Without deleted ones."""
    condition, listed = among("posts_post.id", keys)
    posts, width = {}, len(Post._meta.fields)
    for row in select(f"{_SELECT} WHERE {condition} AND NOT deleted", listed):
        post = _instance(Post, row[:width])
        post.account = _instance(Account, row[width:]) if post.account_id else None
        posts[post.pk] = post
    attach_quoted_posts(posts.values())
    return posts


def _instance(model: type[M], values: tuple[Any, ...]) -> M:
    return model.from_db(DEFAULT_DB_ALIAS, (), [aware(each) if type(each) is datetime else each for each in values])
