import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import BinaryField, Model
from django.utils import timezone

from twitrank.core.commands import replacing
from twitrank.core.progress import Progress
from twitrank.core.sql import chunks
from twitrank.ops.backup.archive import Rows, write_manifest, write_table
from twitrank.ops.backup.contents import own_apps, saved_models

_ROWS_A_FRAME = 2000
_ROWS_WITH_BLOBS_A_FRAME = 16  # a blob can be large


def save_backup(path: Path, progress: Progress) -> int:
    """Write the site as it is at one instant, holding up nobody. Returns the number of rows."""
    tables: dict[str, dict[str, Any]] = {}
    with replacing(path) as unfinished, _snapshot():
        unfinished.touch(mode=0o600)  # it holds password hashes
        with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            models = saved_models()
            for done, model in enumerate(models):
                progress.report(done, len(models), f"Saving {model._meta.verbose_name_plural}")
                fields = [field.attname for field in model._meta.concrete_fields]
                count = write_table(archive, model._meta.db_table, _batches(model, fields))
                tables[model._meta.db_table] = {"fields": fields, "rows": count}
            write_manifest(archive, made_at=timezone.now().isoformat(), migrations=current_migrations(), tables=tables)
    return sum(table["rows"] for table in tables.values())


def current_migrations() -> dict[str, str]:
    """Each app's latest."""
    return {app: name for app, name in MigrationLoader(None).graph.leaf_nodes() if app in own_apps()}


def _batches(model: type[Model], fields: list[str]) -> Iterator[Rows]:
    has_blobs = any(isinstance(field, BinaryField) for field in model._meta.fields)
    size = _ROWS_WITH_BLOBS_A_FRAME if has_blobs else _ROWS_A_FRAME
    return chunks(model._base_manager.order_by("pk").values_list(*fields).iterator(size), size)


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # Not atomic(), which would take the write lock.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
