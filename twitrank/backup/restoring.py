"""A restore is one transaction: readers see the old site until the new one is whole, and a failure changes nothing."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import msgspec
from django.apps import apps
from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import AutoField, BinaryField, BooleanField, CharField, FloatField, IntegerField, Model, TextField
from django.utils import timezone

from twitrank.backup.archive import OWN_APPS, own_models, read_manifest, read_table, saved_models
from twitrank.backup.saving import save_backup
from twitrank.errors import UserError
from twitrank.jobs.models import Job, State
from twitrank.posts import index
from twitrank.posts.models import Post
from twitrank.progress import Progress
from twitrank.sql import chunks, execute, insert_rows

_STORED_AS_THEY_ARE = (BinaryField, BooleanField, CharField, FloatField, IntegerField, TextField)
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    json.JSONDecodeError,
    msgspec.DecodeError,
    IntegrityError,
)


def restore_backup(path: Path, progress: Progress) -> int:
    """Replace the site's data with the backup's, and return the number of rows. Platform keys are left as they are."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = read_manifest(archive)
            with connection.constraint_checks_disabled(), transaction.atomic():
                _replace(archive, manifest, progress)
    except _DAMAGE as error:
        raise UserError(f"{path} is damaged, or is not a TwitRank backup ({error}). Nothing was changed.") from error
    execute("ANALYZE")
    if connection.vendor == "sqlite":
        execute("PRAGMA wal_checkpoint(TRUNCATE)")  # the log has grown to the size of the site
    return sum(table["rows"] for table in manifest["tables"].values())


def _replace(archive: zipfile.ZipFile, manifest: dict[str, Any], progress: Progress) -> None:
    executor = MigrationExecutor(connection)
    graph, schema_then = executor.loader.graph, list(manifest["migrations"].items())
    if not all(node in graph for node in schema_then):
        raise UserError("A newer TwitRank made this backup. Upgrade, then restore it.")
    _set_aside(progress)

    # The rows go into the tables of their own release, and come forward by the same migrations as a live site's.
    executor.migrate([(app, manifest["migrations"].get(app)) for app, _ in graph.leaf_nodes() if app in OWN_APPS])
    models = saved_models(executor.loader.project_state(schema_then).apps)
    for done, model in enumerate(models):
        progress.report(done, len(models), f"Restoring {model._meta.verbose_name_plural}")
        _load(archive, model, manifest["tables"][model._meta.db_table])
        _raise_sequence(model)
    connection.check_constraints()
    MigrationExecutor(connection).migrate(graph.leaf_nodes())
    # A worker may still hold the same claim, but what it stored since the backup is gone: it must not carry on.
    Job.objects.filter(state=State.RUNNING).update(state=State.WAITING, worker="", next_run_at=timezone.now())

    progress.report(len(models), len(models), "Indexing the posts")
    index.backend().clear()
    entries = Post.objects.order_by("pk").values_list("pk", "tokens", "platform", "language").iterator()
    for rows in chunks(entries, 5000):
        index.backend().add([index.Entry(*row) for row in rows])


def _set_aside(progress: Progress) -> None:
    """Empty the site, after saving whatever it holds: restoring the wrong file must not lose anything."""
    tables = [model._meta.db_table for model in own_models(apps) if model._meta.label != "sources.Secret"]
    if connection.vendor == "postgresql":
        execute(f"LOCK TABLE {', '.join(tables)} IN EXCLUSIVE MODE")
    if any(model._base_manager.exists() for model in saved_models(apps)):
        copy = settings.HOME / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
        save_backup(copy, progress)
        progress.log(f"What the site held until now is saved in {copy}")
    for table in tables:
        execute(f"DELETE FROM {table}")
    connection.check_constraints()  # PostgreSQL alters no table that has checks pending


def _load(archive: zipfile.ZipFile, model: type[Model], table: dict[str, Any]) -> None:
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in table["fields"]]
    adapted = [
        (place, field)
        for place, field in enumerate(fields)
        if not (field.is_relation or isinstance(field, _STORED_AS_THEY_ARE))
    ]
    database, missing = transaction.get_connection(), table["rows"]
    for rows in read_table(archive, model._meta.db_table):
        for row in rows:
            for place, field in adapted:
                row[place] = field.get_db_prep_save(field.to_python(row[place]), database)
        insert_rows(model, tuple(field.name for field in fields), rows)
        missing -= len(rows)
    if missing:
        raise EOFError(f"{model._meta.db_table} lacks {missing:,} rows")


def _raise_sequence(model: type[Model]) -> None:
    """Never lower it: PostgreSQL would not roll that back, and a restore that failed would leave keys that clash."""
    if connection.vendor == "postgresql" and isinstance(key := model._meta.pk, AutoField):
        table = model._meta.db_table
        highest = f"(SELECT MAX({key.column}) FROM {table})"
        execute(
            f"SELECT setval(name, GREATEST(nextval(name), {highest})) FROM pg_get_serial_sequence(%s, %s) AS name",
            [table, key.column],
        )
