"""Plain SQL for many rows at once. Building model instances would take most of an import's time."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from django.db import connection
from django.db.models import Model

_SQLITE_CACHE_KB = 32_000


def _sqlite_time(time: datetime | None) -> str | None:
    return time and time.astimezone(UTC).isoformat(" ")[:-6]


def time_adapter() -> Callable[[datetime | None], Any]:
    """Gives a time as the database takes it. Django keeps SQLite's as UTC text without an offset."""
    return _sqlite_time if connection.vendor == "sqlite" else lambda time: time


def aware(time: datetime | None) -> datetime | None:
    """A time as the database gave it."""
    return time and time.replace(tzinfo=time.tzinfo or UTC)


def select_rows(model: type[Model], columns: Sequence[str], column: str, wanted: Collection[Any]) -> list[Any]:
    """The rows whose `column` is among some hundreds of values."""
    if not wanted:
        return []
    marks = ",".join(["%s"] * len(wanted))
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {','.join(columns)} FROM {model._meta.db_table} WHERE {column} IN ({marks})", [*wanted])
        return cursor.fetchall()


def insert_rows(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Times must have been through `time_adapter`."""
    if not rows:
        return
    target = f"{model._meta.db_table} ({','.join(columns)})"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {target} VALUES ({','.join(['%s'] * len(columns))})", rows)
            return
        with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def update_rows(model: type[Model], changes: Mapping[int, Mapping[str, Any]]) -> None:
    """Rows that change the same columns share a statement, and no index on another column is touched."""
    adapt = time_adapter()
    groups = defaultdict(list)
    for key, values in changes.items():
        groups[tuple(values)].append([*(adapt(v) if type(v) is datetime else v for v in values.values()), key])
    with connection.cursor() as cursor:
        for columns, rows in groups.items():
            assignments = ",".join(f"{column} = %s" for column in columns)
            cursor.executemany(f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", rows)


@contextmanager
def bulk_writing() -> Iterator[None]:
    """For work that can be done again: its commits do not wait for the disk.

    A power cut may lose the last of them, and damages nothing. The next ordinary commit makes them all durable.
    """
    if connection.in_atomic_block:
        yield
        return
    settings = {"synchronous": "NORMAL", "cache_size": -_SQLITE_CACHE_KB, "wal_autocheckpoint": 10_000}
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            restore = [f"PRAGMA {name} = {cursor.execute(f'PRAGMA {name}').fetchone()[0]}" for name in settings]
            change = [f"PRAGMA {name} = {value}" for name, value in settings.items()]
        else:
            restore, change = ["RESET synchronous_commit"], ["SET synchronous_commit = off"]
        for statement in change:
            cursor.execute(statement)
    try:
        yield
    finally:
        if connection.connection is not None and connection.is_usable():
            with connection.cursor() as cursor:
                for statement in restore:
                    cursor.execute(statement)
