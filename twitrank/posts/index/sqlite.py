"""FTS5 walks a token's posts from the newest down and stops at the limit, so common words cost no more."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache

from django.db import connection, transaction

from twitrank.core.connection_settings import connection_setting
from twitrank.core.sql import chunks, execute, select
from twitrank.posts.index.match import FACET, IndexEntry, Match
from twitrank.text.tokens import UNSPACED

_BIGRAM_START = re.compile(f"[{UNSPACED}](?=[^ ])")
_PAGES_A_STEP = 100
_FEW_POSTS = 20_000
_ENTRIES_AT_ONCE = 5000
_CACHE_KB = 64_000
# FTS5 writes a segment whenever this buffer is full, and merging many small ones takes most of its time.
_SET_BUFFER = "INSERT INTO posts_search(posts_search, rank) VALUES ('hashsize', %s)"
_USUAL_BUFFER, _LARGE_BUFFER = 2**20, 2**25


@lru_cache(64)
def _facet(value: str) -> str:
    return FACET + "".join(filter(str.isalnum, value))  # FTS5 would split it at any other sign


def _quote(token: str) -> str:
    return '"' + (_facet(token) if token.startswith(FACET) else token.replace('"', '""')) + '"'


class SqliteIndex:
    def document(self, tokens: str, platform: str, language: str) -> str:
        """What `add_documents` takes for a post. It needs no database, so it can be made before the write lock."""
        if not tokens:
            return ""
        # Each Chinese character is a token too: merging all the bigrams that start with a common one takes too long.
        characters = "" if tokens.isascii() else " ".join(_BIGRAM_START.findall(tokens))
        return f"{tokens} {characters} {_facet(platform)} {_facet(language)}"

    def add_documents(self, documents: Iterable[tuple[int, str]]) -> None:
        self._write("INSERT INTO posts_search(rowid, tokens) VALUES (%s, %s)", documents)

    def add(self, entries: Sequence[IndexEntry]) -> None:
        self.add_documents(self._documents(entries))

    def remove(self, entries: Sequence[IndexEntry]) -> None:
        documents = self._documents(entries)
        self._write("INSERT INTO posts_search(posts_search, rowid, tokens) VALUES ('delete', %s, %s)", documents)

    def rebuild(self, entries: Iterable[IndexEntry]) -> None:
        """In a transaction, from all posts, oldest first."""
        execute("INSERT INTO posts_search(posts_search) VALUES ('delete-all')")
        execute(_SET_BUFFER, [_LARGE_BUFFER])
        for some in chunks(entries, _ENTRIES_AT_ONCE):
            self.add(some)
        execute(_SET_BUFFER, [_USUAL_BUFFER])

    def prepare_connection(self) -> None:
        pass

    def filling(self) -> AbstractContextManager[None]:
        """Around the storing of very many posts."""
        return connection_setting("cache_size", -_CACHE_KB)

    def merge_steps(self) -> Iterator[None]:
        """A removed entry's tokens go only when all segments are merged. Each step of that is a short write."""
        pages = -_PAGES_A_STEP  # a negative number starts a merge of all, and a positive one carries it on
        while True:
            with transaction.atomic(), connection.cursor() as cursor:
                before = connection.connection.total_changes
                cursor.execute("INSERT INTO posts_search(posts_search, rank) VALUES ('merge', %s)", [pages])
                if connection.connection.total_changes - before < 2:  # FTS5's sign that it had nothing to do
                    return
            pages = _PAGES_A_STEP
            yield

    def _documents(self, entries: Sequence[IndexEntry]) -> Iterator[tuple[int, str]]:
        return ((entry.key, self.document(entry.tokens, entry.platform, entry.language)) for entry in entries)

    def _write(self, sql: str, documents: Iterable[tuple[int, str]]) -> None:
        # FTS5 writes a new segment each time that a key is lower than the one before.
        connection.cursor().executemany(sql, sorted((key, document) for key, document in documents if document))

    def find(self, match: Match, low: int, high: int, limit: int) -> list[int]:
        row_check, patterns = match.row_check()
        reads_rows = bool(row_check)
        if by_accounts := match.scope.by_accounts():
            # Listing a few accounts' posts is far quicker than reading the row of every match for its author.
            theirs = f"SELECT id FROM posts_post WHERE {by_accounts} AND id BETWEEN {low:d} AND {high:d}"
            if select(f"{theirs} LIMIT 1 OFFSET {_FEW_POSTS}"):
                row_check, reads_rows = f" AND {by_accounts}{row_check}", True
            else:
                row_check = f" AND +posts_search.rowid IN ({theirs}){row_check}"
        join = "CROSS JOIN posts_post ON id = posts_search.rowid" if reads_rows else ""  # CROSS fixes the join order
        rows = select(
            f"SELECT posts_search.rowid FROM posts_search {join} WHERE posts_search MATCH %s "
            f"AND posts_search.rowid BETWEEN %s AND %s{row_check} ORDER BY 1 DESC LIMIT %s",
            [match.expression(_quote, " AND ", " OR ", " NOT "), low, high, *patterns, limit],
        )
        return [key for (key,) in rows]
