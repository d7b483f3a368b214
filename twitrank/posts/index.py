"""The full-text index: FTS5 on SQLite, GIN on PostgreSQL. Both only hold the tokens that Python made."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db import connection

from twitrank.posts.keys import key_range
from twitrank.text.tokens import is_prefix_term


class Entry(NamedTuple):
    key: int
    tokens: str
    platform: str
    language: str


class _Match(NamedTuple):
    all_of: Sequence[str]
    any_of: Sequence[str]
    none_of: Sequence[str]
    platform: str
    language: str


def _facet(value: str) -> str:
    # No word has this sign, so FTS5 can filter by platform and language without reading a post.
    return "§" + "".join(filter(str.isalnum, value))


class _Sqlite:
    def add(self, entries: Sequence[Entry]) -> None:
        self._write("INSERT INTO posts_search(rowid, tokens) VALUES (%s, %s)", entries)

    def remove(self, entries: Sequence[Entry]) -> None:
        self._write("INSERT INTO posts_search(posts_search, rowid, tokens) VALUES ('delete', %s, %s)", entries)

    def clear(self) -> None:
        connection.cursor().execute("INSERT INTO posts_search(posts_search) VALUES ('delete-all')")

    def _write(self, sql: str, entries: Sequence[Entry]) -> None:
        # FTS5 writes a new segment each time that a key is lower than the one before.
        rows = [(e.key, f"{e.tokens} {_facet(e.platform)} {_facet(e.language)}") for e in sorted(entries) if e.tokens]
        connection.cursor().executemany(sql, rows)

    def select(self, match: _Match) -> tuple[str, list[Any]]:
        def quoted(term: str) -> str:
            return '"' + term.replace('"', '""') + ('"*' if is_prefix_term(term) else '"')

        parts = [quoted(term) for term in match.all_of]
        if match.any_of:
            parts.append(f"({' OR '.join(map(quoted, match.any_of))})")
        parts += [quoted(_facet(value)) for value in (match.platform, match.language) if value]
        expression = f"({' AND '.join(parts)})" + "".join(f" NOT {quoted(term)}" for term in match.none_of)
        return "SELECT rowid FROM posts_search WHERE posts_search MATCH %s AND rowid BETWEEN %s AND %s", [expression]


class _Postgresql:
    """The index is on an expression of the post's own row, so it keeps itself up."""

    def add(self, entries: Sequence[Entry]) -> None:
        pass

    def remove(self, entries: Sequence[Entry]) -> None:
        pass

    def clear(self) -> None:
        pass

    def select(self, match: _Match) -> tuple[str, list[Any]]:
        def quoted(term: str) -> str:
            return "'" + term.replace("\\", "\\\\").replace("'", "''") + ("':*" if is_prefix_term(term) else "'")

        parts = [quoted(term) for term in match.all_of] + [f"!{quoted(term)}" for term in match.none_of]
        if match.any_of:
            parts.append(f"({' | '.join(map(quoted, match.any_of))})")
        filters = {name: value for name in ("platform", "language") if (value := getattr(match, name))}
        sql = "SELECT id FROM posts_post WHERE array_to_tsvector(string_to_array(tokens, ' ')) @@ %s::tsquery"
        sql += "".join(f" AND {name} = %s" for name in filters)
        return f"{sql} AND id BETWEEN %s AND %s", [" & ".join(parts), *filters.values()]


def backend() -> _Sqlite | _Postgresql:
    return _Sqlite() if connection.vendor == "sqlite" else _Postgresql()


def find(
    all_of: Sequence[str] = (),
    any_of: Sequence[str] = (),
    none_of: Sequence[str] = (),
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    platform: str = "",
    language: str = "",
    limit: int = 1000,
) -> list[int]:
    """Keys of the matching posts, newest first. Both ends of the time span are included."""
    if not (all_of or any_of):
        return []
    sql, parameters = backend().select(_Match(all_of, any_of, none_of, platform, language))
    with connection.cursor() as cursor:
        cursor.execute(f"{sql} ORDER BY 1 DESC LIMIT %s", [*parameters, *key_range(since, until), limit])
        return [key for (key,) in cursor.fetchall()]
