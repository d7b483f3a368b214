"""How hard an import may press the database: flat out while it is alone, and gently while others write too."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from enum import Enum, auto

from django.db import connection

from twitrank.core import sql
from twitrank.core.connection_settings import connection_setting, lazy_commits
from twitrank.posts import index
from twitrank.posts.models import StoreState

_GENTLE_BATCH_SHARE = 0.25
# By how much the posts may grow before PostgreSQL's statistics are renewed: during an import, and after it.
_GROWTH_DURING, _GROWTH_AFTER = 2, 1.1
_ROWS_AS_PLANNED = "SELECT reltuples FROM pg_class WHERE oid = 'posts_post'::regclass"
_TOO_FEW_TO_MATTER = 1000
_SECONDS_OF_COURTESY = 30
# Pages in SQLite's log before it is flushed. A long log is faster, but whoever commits next must wait for all of it.
_LONG_LOG, _SHORT_LOG = 10_000, 100


class Overlap(Enum):
    """What part of a batch's write the next batch is read during."""

    NOTHING = auto()
    COMMIT = auto()  # before that, SQLite would wait for the interpreter at every row
    INSERT = auto()  # and what follows it


class Throttle:
    """This one never changes, as suits short writes."""

    overlap = Overlap.NOTHING

    def batch_share(self) -> float:
        """How much of a full batch to write next."""
        return 1

    def finish(self) -> None:
        pass


class _PostgresqlThrottle(Throttle):
    """Its writers do not queue behind each other, but with stale statistics it reads every post to find a few ids."""

    overlap = Overlap.INSERT

    def __init__(self) -> None:
        [(planned,)] = sql.select(_ROWS_AS_PLANNED)
        self.analysed_at = self.posts_at_start = max(planned, _TOO_FEW_TO_MATTER)

    def batch_share(self) -> float:
        if (posts := StoreState.current().posts) > _GROWTH_DURING * self.analysed_at:
            sql.execute("ANALYZE posts_post (id, source_id, platform), posts_account (id, source_id, handle_key)")
            self.analysed_at = posts
        return 1

    def finish(self) -> None:
        if StoreState.current().posts > _GROWTH_AFTER * self.posts_at_start:
            sql.execute("ANALYZE posts_post, posts_account")


class _SqliteThrottle(Throttle):
    def __init__(self) -> None:
        self.version, self.gentle_until = _pragma("data_version"), 0.0

    def batch_share(self) -> float:
        if (version := _pragma("data_version")) != self.version:  # it changes when another connection commits
            self.version, self.gentle_until = version, time.monotonic() + _SECONDS_OF_COURTESY
        gentle = time.monotonic() < self.gentle_until
        sql.execute(f"PRAGMA wal_autocheckpoint = {_SHORT_LOG if gentle else _LONG_LOG}")
        self.overlap = Overlap.NOTHING if gentle else Overlap.COMMIT  # while it reads, the database is free
        return _GENTLE_BATCH_SHARE if gentle else 1


def _pragma(name: str) -> int:
    [(value,)] = sql.select(f"PRAGMA {name}")
    return value


@contextmanager
def bulk_writes() -> Iterator[Throttle]:
    """For storing many rows that can be stored again: see `lazy_commits`."""
    if connection.in_atomic_block:
        yield Throttle()
        return
    on_sqlite = connection.vendor == "sqlite"
    keeping_log = connection_setting("wal_autocheckpoint", _LONG_LOG) if on_sqlite else nullcontext()
    with lazy_commits(), keeping_log, index.backend().filling():
        throttle = _SqliteThrottle() if on_sqlite else _PostgresqlThrottle()
        yield throttle
        throttle.finish()
