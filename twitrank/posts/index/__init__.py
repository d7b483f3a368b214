"""The full-text index: FTS5 on SQLite, GIN on PostgreSQL. Both only hold the tokens that Python made."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from django.db import connection
from django.db.models import QuerySet

from twitrank.posts.index.match import IndexEntry, Match
from twitrank.posts.index.postgresql import PostgresqlIndex
from twitrank.posts.index.sqlite import SqliteIndex
from twitrank.posts.keys import key_range
from twitrank.posts.models import Post

__all__ = ["IndexEntry", "backend", "entries_of", "find"]


def backend() -> SqliteIndex | PostgresqlIndex:
    return SqliteIndex() if connection.vendor == "sqlite" else PostgresqlIndex()


def entries_of(posts: QuerySet[Post]) -> Iterator[IndexEntry]:
    for key, tokens, platform, language in posts.values_list("pk", "tokens", "platform", "language").iterator():
        yield IndexEntry(key, tokens, platform, language)


def _runs(wanted: Sequence[str | Sequence[str]]) -> list[tuple[str, ...]]:
    return [(item,) if isinstance(item, str) else tuple(item) for item in wanted]


def find(
    all_of: Sequence[str | Sequence[str]] = (),
    any_of: Sequence[str | Sequence[str]] = (),
    none_of: Sequence[str | Sequence[str]] = (),
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    platform: str = "",
    language: str = "",
    limit: int = 1000,
) -> list[int]:
    """Keys of the matching posts, newest first. Both ends of the time span are included.

    In place of a token may stand several: a phrase in `all_of` and `none_of`, and in `any_of` tokens that must all
    be there, in any order.
    """
    if not (all_of or any_of) or limit <= 0:
        return []
    match = Match(_runs(all_of), _runs(any_of), _runs(none_of), [value for value in (platform, language) if value])
    return backend().find(match, *key_range(since, until), limit)
