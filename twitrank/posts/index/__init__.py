"""The full-text index: FTS5 on SQLite, GIN on PostgreSQL. Both only hold the tokens that Python made."""

from collections.abc import Iterator, Sequence

from django.db import connection
from django.db.models import QuerySet

from twitrank.core.sql import select
from twitrank.posts.index.match import IndexEntry, Match
from twitrank.posts.index.postgresql import PostgresqlIndex
from twitrank.posts.index.scope import Scope
from twitrank.posts.index.sqlite import SqliteIndex
from twitrank.posts.models import Post

__all__ = ["EVERYWHERE", "IndexEntry", "Scope", "backend", "entries_of", "find"]

EVERYWHERE = Scope()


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
    scope: Scope = EVERYWHERE,
    keys: tuple[int, int] | None = None,
    limit: int = 1000,
) -> list[int]:
    """Keys of the matching posts, newest first. `keys` narrows the scope to a range, with both its ends.

    In place of a token may stand several: a phrase in `all_of` and `none_of`, and in `any_of` tokens that must all
    be there, in any order. Without any token, it finds only the posts of a scope's accounts.
    """
    low, high = scope.keys
    if keys:
        low, high = max(low, keys[0]), min(high, keys[1])
    if limit <= 0 or low > high or scope.accounts == frozenset():
        return []
    match = Match(_runs(all_of), _runs(any_of), _runs(none_of), scope)
    if all_of or any_of:
        return backend().find(match, low, high, limit)
    return _timelines(match, low, high, limit) if scope.accounts else []


def _timelines(match: Match, low: int, high: int, limit: int) -> list[int]:
    row_check, values = match.row_check(shortest_phrase=1)
    for column in ("platform", "language"):
        if value := getattr(match.scope, column):
            row_check, values = f"{row_check} AND {column} = %s", [*values, value]
    rows = select(
        f"SELECT id FROM posts_post WHERE {match.scope.by_accounts()} AND id BETWEEN %s AND %s AND NOT deleted"
        f"{row_check} ORDER BY id DESC LIMIT %s",
        [low, high, *values, limit],
    )
    return [key for (key,) in rows]
