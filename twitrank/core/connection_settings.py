"""Settings of the database connection."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper

from twitrank.core import sql


def lazy_commits() -> AbstractContextManager[None]:
    """For work that can be done again: its commits do not wait for the disk.

    A power cut may lose the last of them, and damages nothing. The next ordinary commit makes them all durable.
    """
    if connection.in_atomic_block:
        return nullcontext()
    if connection.vendor == "sqlite":
        return connection_setting("synchronous", "NORMAL")
    return connection_setting("synchronous_commit", "off")


@contextmanager
def connection_setting(name: str, value: object) -> Iterator[None]:
    read, change = ("PRAGMA", "PRAGMA") if connection.vendor == "sqlite" else ("SHOW", "SET")
    [(before,)] = sql.select(f"{read} {name}")
    sql.execute(f"{change} {name} = '{value}'")
    try:
        yield
    finally:
        if connection.connection is not None and not connection.needs_rollback and connection.is_usable():
            sql.execute(f"{change} {name} = '{before}'")


def tune_planner(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """PostgreSQL assumes a spinning disk, and would read a whole table sooner than look up a thousand keys."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SET random_page_cost = 1.1; SET jit = off")
