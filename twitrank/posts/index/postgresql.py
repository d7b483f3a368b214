"""GIN gives matches in no order, and each costs a read of its row. So common words are searched a stretch of time
at a time, newest first: every post is also indexed under the blocks of time that hold it, at four sizes.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from twitrank.core.connection_settings import connection_setting
from twitrank.core.sql import execute, select
from twitrank.posts.frequencies import Frequencies, corpus_frequencies
from twitrank.posts.index.match import IndexEntry, Match

# Low bits of the key that a block spans: 194 days, 12 days, 18 hours, 68 minutes. posts_lexemes() has the same.
_BLOCK_BITS = (55, 51, 47, 43)
_FEW_ROWS = 2_500
_MAX_GROWTH = 20
# A stretch is longer than the estimate asks for, since one query more costs more than a few rows more.
_FIRST_MARGIN, _LATER_MARGIN = 1.2, 1.3
_SHARE_TOO_LARGE_FOR_BLOCKS = 0.6  # of all posts
# Every search reads the whole list of pending entries, so it is kept short. A long one halves the cost of adding.
_PENDING, _PENDING_IN_BULK = "1MB", "24MB"


def _quote(token: str) -> str:
    return "'" + token.replace("\\", "\\\\").replace("'", "''") + "'"


def _most_matches(match: Match, corpus: Frequencies) -> int:
    counts = [corpus.estimate(token) for token in match.required]
    if match.alternatives:
        counts.append(sum(min(map(corpus.estimate, group)) for group in match.alternatives))
    return min(*counts, corpus.total)


def _blocks(low: int, high: int, corpus: Frequencies, spare: int, level: int = 0) -> Iterator[str]:
    """Blocks that cover the keys. One that reaches over more than `spare` other posts is split into smaller ones."""
    bits = _BLOCK_BITS[level]
    for block in range(low >> bits, (high >> bits) + 1):
        start, end = block << bits, (block + 1 << bits) - 1
        if level + 1 < len(_BLOCK_BITS) and corpus.between(start, low) + corpus.between(high, end) > spare:
            yield from _blocks(max(low, start), min(high, end), corpus, spare, level + 1)
        else:
            yield f"'¶{bits}.{block}'"


class PostgresqlIndex:
    """The index is on an expression of the post's own row, so it keeps itself up."""

    def document(self, tokens: str, platform: str, language: str) -> str:
        return ""

    def add_documents(self, documents: Iterable[tuple[int, str]]) -> None:
        pass

    def add(self, entries: Sequence[IndexEntry]) -> None:
        pass

    def remove(self, entries: Sequence[IndexEntry]) -> None:
        pass

    def rebuild(self, entries: Iterable[IndexEntry]) -> None:
        pass

    def prepare_connection(self) -> None:
        execute(f"SET gin_pending_list_limit = '{_PENDING}'")

    @contextmanager
    def filling(self) -> Iterator[None]:
        """Around the storing of very many posts."""
        with connection_setting("gin_pending_list_limit", _PENDING_IN_BULK), connection_setting("work_mem", "128MB"):
            yield
            execute("SELECT gin_clean_pending_list('posts_search')")

    def find(self, match: Match, low: int, high: int, limit: int) -> list[int]:
        corpus = corpus_frequencies()
        expected = _most_matches(match, corpus)
        if expected <= max(_FEW_ROWS, limit):
            return self._select(match, low, high, limit)
        [(oldest, newest)] = select("SELECT COALESCE(MIN(id), 0), COALESCE(MAX(id), 0) FROM posts_post")
        low, high, enough = max(low, oldest), min(high, newest), min(match.scope.enough or limit, limit)
        found: list[int] = []
        posts = round(_FIRST_MARGIN * limit * corpus.total / expected)
        while low <= high and len(found) < enough:
            start = max(low, corpus.key_before(high, posts))
            whole = corpus.between(start, high) > corpus.total * _SHARE_TOO_LARGE_FOR_BLOCKS
            blocks = [] if whole else list(_blocks(start, high, corpus, spare=posts // 3))
            more = self._select(match, start, high, limit - len(found), blocks)
            found += more
            growth = _LATER_MARGIN * (limit - len(found)) / max(len(more), 1)
            posts = round(posts * min(max(growth, 1), _MAX_GROWTH))
            high = start - 1
        return found

    def _select(self, match: Match, low: int, high: int, limit: int, blocks: Sequence[str] = ()) -> list[int]:
        query = match.expression(_quote, " & ", " | ", " & !") + (f" & ({' | '.join(blocks)})" if blocks else "")
        row_check, patterns = match.row_check()
        if by_accounts := match.scope.by_accounts():
            row_check += f" AND {by_accounts}"
        # "+ 0" keeps the planner from walking the primary key, which is slow wherever its guess of the matches is off.
        rows = select(
            "SELECT id FROM posts_post WHERE posts_lexemes(id, tokens, platform, language) @@ %s::tsquery "
            f"AND id + 0 BETWEEN %s AND %s{row_check} ORDER BY id + 0 DESC LIMIT %s",
            [query, low, high, *patterns, limit],
        )
        return [key for (key,) in rows]
