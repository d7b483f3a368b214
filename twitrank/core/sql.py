"""Plain SQL that both databases accept, for the paths on which the ORM would take longer than the database."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from datetime import datetime
from functools import cache
from itertools import islice
from types import NoneType
from typing import Any, TypeVar

from django.db import connection, models

T = TypeVar("T")

KEYS_A_QUERY = 500  # in one `IN (...)`
_MANY_ROWS = 10
_AS_THEY_ARE = (str, bytes, memoryview, NoneType)


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    items = iter(items)
    while chunk := list(islice(items, size)):
        yield chunk


def key_pages(rows: models.QuerySet[Any], size: int) -> Iterator[list[int]]:
    """The rows' keys in order. No cursor stays open between pages, so rows and connections may go meanwhile."""
    keys, last = rows.order_by("pk").values_list("pk", flat=True), -1
    while page := list(keys.filter(pk__gt=last)[:size]):
        last = page[-1]
        yield page


def placeholders(values: Sized) -> str:
    """The placeholders for `IN (...)`."""
    return ", ".join(["%s"] * len(values))


def among(column: str, keys: Iterable[int]) -> tuple[str, list[str]]:
    """A condition and its one parameter. It takes any number of keys, and the statement is compiled only once."""
    listed = ",".join(map(str, keys))
    if connection.vendor == "sqlite":
        return f"{column} IN (SELECT value FROM json_each(%s))", [f"[{listed}]"]
    return f"{column} = ANY(%s::bigint[])", [f"{{{listed}}}"]


def db_time(time: datetime | None) -> Any:
    """A time as a parameter."""
    return connection.ops.adapt_datetimefield_value(time)


def select(sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def execute(sql: str, parameters: Sequence[Any] = ()) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)


def insert_rows(model: type[models.Model], fields: tuple[str, ...], rows: Iterable[Sequence[Any]]) -> None:
    """Defaults are not filled in, so `fields` names every field that may not be null."""
    columns = ", ".join(quoted_columns(model, fields))
    _for_each(f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({placeholders(fields)})", rows)


def upsert_rows(model: type[models.Model], rows: Mapping[int, Mapping[str, Any]]) -> None:
    """Insert or overwrite rows, given by id. Each has the same fields, and among them all that may not be null."""
    if not rows:
        return
    fields = tuple(next(iter(rows.values())))
    adapters: dict[type, Callable[[Any], Any]] = {
        models.DateTimeField: connection.ops.adapt_datetimefield_value,
        models.JSONField: json.dumps,
    }
    values: list[Iterable[Any]] = []
    for name in fields:
        adapt, given = adapters.get(type(model._meta.get_field(name))), [row[name] for row in rows.values()]
        values.append(map(adapt, given) if adapt else given)
    columns = quoted_columns(model, fields)
    insert = f"INSERT INTO {model._meta.db_table} (id, {', '.join(columns)})"
    overwrite = f"ON CONFLICT (id) DO UPDATE SET {', '.join(f'{column} = excluded.{column}' for column in columns)}"
    listed = list(zip(rows, *values, strict=True))
    if connection.vendor == "sqlite":
        return _for_each(f"{insert} VALUES (%s, {placeholders(fields)}) {overwrite}", listed)
    table, arrays = _unnested(model, ("id", *fields), listed)
    execute(f"{insert} SELECT * FROM {table} {overwrite}", arrays)


def update_rows(
    model: type[models.Model], fields: tuple[str, ...], rows: Sequence[Sequence[Any]], by: str = "id"
) -> None:
    """Each row has the new values, and then the value of the field `by` which it is found."""
    columns, [key], table = quoted_columns(model, fields), quoted_columns(model, (by,)), model._meta.db_table
    if connection.vendor == "sqlite" or len(rows) < _MANY_ROWS:
        changes = ", ".join(f"{column} = %s" for column in columns)
        return _for_each(f"UPDATE {table} SET {changes} WHERE {key} = %s", rows)
    given, arrays = _unnested(model, (*fields, by), rows)
    changes = ", ".join(f"{column} = given.{column}" for column in columns)
    # The keys come twice, or the planner would sooner read the whole table than look each up.
    wanted = f"{table}.{key} = given.key AND {table}.{key} = ANY({_array_for(model, by)})"
    execute(
        f"UPDATE {table} SET {changes} FROM {given} AS given({', '.join(columns)}, key) WHERE {wanted}",
        [*arrays, arrays[-1]],
    )


def _unnested(model: type[models.Model], fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> tuple[str, list[Any]]:
    """The rows as a table for PostgreSQL, and its parameters. It would parse and plan a statement for each anew."""
    arrays = [
        [each if isinstance(each, _AS_THEY_ARE) else str(each) for each in column] for column in zip(*rows, strict=True)
    ]
    return f"unnest({', '.join(_array_for(model, name) for name in fields)})", arrays


def _array_for(model: type[models.Model], name: str) -> str:
    field: Any = model._meta.get_field(name)
    # A cast to a limited length would cut a longer text short, where the column refuses it.
    return f"%s::{field.db_type(connection).partition('(')[0]}[]"


def delete_rows(model: type[models.Model], keys: Iterable[int]) -> None:
    """The ORM would first make an object of each. Nothing cascades, so no other row may refer to them."""
    _for_each(f"DELETE FROM {model._meta.db_table} WHERE id = %s", [(key,) for key in keys])


@cache
def quoted_columns(model: type[models.Model], fields: tuple[str, ...]) -> list[str]:
    columns = {name: field.column for field in model._meta.fields for name in (field.name, field.attname)}
    return [f'"{columns[name]}"' for name in fields]


def _for_each(sql: str, rows: Iterable[Sequence[Any]]) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(sql, rows)  # type: ignore[arg-type]  # both drivers take any iterable
