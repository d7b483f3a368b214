"""Fills the site's tables from a backup, whichever release wrote it."""

import zipfile
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import (
    BinaryField,
    BooleanField,
    CharField,
    DateTimeField,
    Field,
    FloatField,
    IntegerField,
    Model,
    TextField,
)

from twitrank.core.progress import Progress
from twitrank.core.sql import execute
from twitrank.ops.backup.archive import read_table
from twitrank.ops.backup.contents import own_apps, own_models
from twitrank.ops.backup.sequences import raise_sequences
from twitrank.posts.write_path.bulk import copy_rows, time_adapter

_STORED_AS_THEY_ARE = (BinaryField, BooleanField, CharField, FloatField, IntegerField, TextField)


def replace_tables(archive: zipfile.ZipFile, manifest: dict[str, Any], progress: Progress) -> None:
    """The rows go into the tables of their own release, and come forward by the same migrations as a live site's."""
    for model in own_models():
        execute(f"DELETE FROM {model._meta.db_table}")
    _run_deferred_checks()
    executor = _executor()
    executor.migrate([(app, manifest["migrations"].get(app)) for app in own_apps() & executor.loader.migrated_apps])

    release = executor.loader.project_state(list(manifest["migrations"].items())).apps
    models = [model for model in own_models(release) if model._meta.db_table in manifest["tables"]]
    for done, model in enumerate(models):
        progress.report(done, len(models), f"Restoring {model._meta.verbose_name_plural}")
        _load(archive, model, manifest["tables"][model._meta.db_table])
    raise_sequences(models, {})
    connection.check_constraints()
    _executor().migrate(executor.loader.graph.leaf_nodes())


def _executor() -> MigrationExecutor:
    return MigrationExecutor(connection, progress_callback=_run_deferred_checks)


def _run_deferred_checks(*_: object) -> None:
    """PostgreSQL alters no table whose changed rows await a check, and here no commit comes between migrations."""
    if connection.vendor == "postgresql":
        connection.check_constraints()


def _load(archive: zipfile.ZipFile, model: type[Model], table: dict[str, Any]) -> None:
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in table["fields"]]
    adapted = [
        (column, _adapter_for(field))
        for column, field in enumerate(fields)
        if not isinstance(getattr(field, "target_field", field), _STORED_AS_THEY_ARE)
    ]

    def rows() -> Iterator[list[Any]]:
        missing = table["rows"]
        for row in chain.from_iterable(read_table(archive, model._meta.db_table)):
            for column, adapt in adapted:
                row[column] = adapt(row[column])
            missing -= 1
            yield row
        if missing:
            raise EOFError(f"{model._meta.db_table} lacks {missing:,} rows")

    copy_rows(model, tuple(field.name for field in fields), rows())


def _adapter_for(field: "Field[Any, Any]") -> Callable[[Any], Any]:
    if isinstance(field, DateTimeField):
        return time_adapter()
    database = transaction.get_connection()
    return lambda value: field.get_db_prep_save(field.to_python(value), database)
