"""Model instances by plain SQL, for requests that must be quick: building a queryset takes longer than running it."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Model

from twitrank.core import sql

M = TypeVar("M", bound=Model)


def instances(model: type[M], condition: str = "TRUE", parameters: Sequence[Any] = ()) -> list[M]:
    """Whatever the model's default manager would leave out is among them."""
    start, names, converters = _reading(model)
    database, found = transaction.get_connection(), []
    for row in map(list, sql.select(f"{start} WHERE {condition}", parameters)):
        for place, column, convert in converters:
            row[place] = convert(row[place], column, database)
        found.append(model.from_db(database.alias, names, row))
    return found


def by_key(model: type[M], keys: Collection[int]) -> dict[int, M]:
    return {each.pk: each for each in instances(model, *sql.among("id", keys))} if keys else {}


@cache
def _reading(model: type[Model]) -> tuple[str, list[str], list[tuple[int, Any, Any]]]:
    fields, table = model._meta.concrete_fields, model._meta.db_table
    names = [field.attname for field in fields]
    converters = [
        (place, column, convert)
        for place, column in enumerate(field.get_col(table) for field in fields)
        for convert in (*connection.ops.get_db_converters(column), *column.get_db_converters(connection))
    ]
    return f"SELECT {', '.join(sql.quoted_columns(model, tuple(names)))} FROM {table}", names, converters
