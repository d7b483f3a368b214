"""A restore does not hand ids out again: a page that is still open, or an old link, would act on another row."""

from collections.abc import Collection, Iterable

from django.db import connection
from django.db.models import AutoField, Max, Model

from twitrank.core.sql import execute, select


def used_ids(models: Collection[type[Model]]) -> dict[str, int]:
    """The highest id that each table has given out, whether or not the row is still there."""
    counted = {_name(model, field): _count(model, field) for model, field in _counters(models)}
    return {model._meta.db_table: _last_id(model) for model in _numbered(models)} | counted


def raise_sequences(models: Collection[type[Model]], used: dict[str, int]) -> None:
    """Past the rows and past `used`. Never lower: PostgreSQL would not roll that back if the restore failed."""
    for model in _numbered(models):
        table = model._meta.db_table
        last = max(_last_id(model), used.get(table, 0), model._base_manager.aggregate(id=Max("pk"))["id"] or 0)
        if connection.vendor == "sqlite":
            execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        elif last:
            execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, model._meta.pk.column, last])
    for model, field in _counters(models):
        if (last := used.get(_name(model, field), 0)) > _count(model, field):
            model._base_manager.update_or_create(pk=1, defaults={field: last})


def _counters(models: Iterable[type[Model]]) -> list[tuple[type[Model], str]]:
    return [(model, field) for model in models if (field := getattr(model, "id_counter", ""))]


def _name(model: type[Model], field: str) -> str:
    return f"{model._meta.db_table}.{field}"


def _count(model: type[Model], field: str) -> int:
    return model._base_manager.aggregate(last=Max(field))["last"] or 0


def _numbered(models: Iterable[type[Model]]) -> list[type[Model]]:
    return [model for model in models if isinstance(model._meta.pk, AutoField)]


def _last_id(model: type[Model]) -> int:
    table = model._meta.db_table
    if connection.vendor == "sqlite":
        [(last,)] = select("SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s", [table])
    else:
        [(last,)] = select(
            "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [table, model._meta.pk.column]
        )
    return last or 0
