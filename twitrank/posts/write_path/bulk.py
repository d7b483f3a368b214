"""Plain SQL for many rows at once. Building model instances would take most of an import's time."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet

from twitrank.core import sql

_UTC_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EPOCH = _UTC_EPOCH.replace(tzinfo=None)


def _sqlite_time(time: datetime | None) -> str | None:
    # Arithmetic drops or adds a zone several times faster than `replace`.
    return (time - _UTC_EPOCH + _EPOCH).isoformat(" ") if time else None


def time_adapter() -> Callable[[datetime | None], Any]:
    """Gives a time as the database takes it. Django keeps SQLite's as UTC text without an offset."""
    return _sqlite_time if connection.vendor == "sqlite" else lambda time: time


def aware(time: datetime | None) -> datetime | None:
    """A time as the database gave it."""
    return time and (time if time.tzinfo else time - _EPOCH + _UTC_EPOCH)


def select_rows(model: type[Model], fields: Sequence[str], column: str, wanted: Collection[Any]) -> list[Any]:
    """The rows whose `column` is among the values."""
    query, rows = f"SELECT {_columns(model, fields)} FROM {model._meta.db_table} WHERE {column}", []
    for some in sql.chunks(wanted, 1000):
        if connection.vendor == "sqlite":
            rows += sql.select(f"{query} IN ({sql.placeholders(some)})", some)
        else:
            rows += sql.select(f"{query} = ANY(%s)", [some])
    return rows


def copy_rows(model: type[Model], fields: tuple[str, ...], rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows in the database's fastest way. Times must have been through `time_adapter`."""
    if connection.vendor == "sqlite" or not rows:
        return sql.insert_rows(model, fields, rows)
    statement = f"COPY {model._meta.db_table} ({_columns(model, fields)}) FROM STDIN"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(row)


def differences(fields: Sequence[str], old: Sequence[Any], new: Sequence[Any]) -> dict[str, Any]:
    return {name: after for name, before, after in zip(fields, old, new, strict=True) if before != after}


def apply_changes(model: type[Model], changes: Mapping[int, Mapping[str, Any]]) -> None:
    """Rows that change the same fields share a statement, and no index on another field is touched."""
    adapt = time_adapter()
    groups = defaultdict(list)
    for key, values in changes.items():
        groups[tuple(values)].append([*(adapt(v) if type(v) is datetime else v for v in values.values()), key])
    for fields, rows in groups.items():
        sql.update_rows(model, fields, rows)


def references_to(model: type[Model]) -> Iterator[tuple[QuerySet[Any], str]]:
    """Each table that points to this one, with the field by which it does."""
    relation: Any
    for relation in model._meta.get_fields(include_hidden=True):
        if relation.auto_created and not relation.concrete and not relation.many_to_many:
            yield relation.related_model._base_manager.all(), relation.field.name


def _columns(model: type[Model], fields: Sequence[str]) -> str:
    return ", ".join(sql.quoted_columns(model, tuple(fields)))
