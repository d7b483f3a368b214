"""A restore is one transaction: readers see the old site until the new one is whole, and a failure changes nothing."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from twitrank.core.errors import UserError
from twitrank.core.models import LastRestore
from twitrank.core.progress import Progress
from twitrank.core.sql import execute
from twitrank.core.sqlite.log import empty_log
from twitrank.jobs.models import CLAIMED, Job
from twitrank.jobs.queue import revoke_claims
from twitrank.ops.backup.archive import read_manifest
from twitrank.ops.backup.carryover import Carryover
from twitrank.ops.backup.contents import own_models, saved_models
from twitrank.ops.backup.damaged_file import replacement_database
from twitrank.ops.backup.locks import lock_tables
from twitrank.ops.backup.snapshot import current_migrations, save_backup
from twitrank.ops.backup.tables import replace_tables
from twitrank.ops.integrity import find_damage
from twitrank.ops.schema import bring_up_to_date
from twitrank.people.models import AccessToken, RevokedToken, User
from twitrank.people.sessions import end_stale_sessions
from twitrank.posts import index
from twitrank.posts.erasure import erase_all_deleted
from twitrank.posts.models import Post

_BAD_ARCHIVE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    UnicodeDecodeError,
    msgspec.DecodeError,
    IntegrityError,
)


def restore_backup(path: Path, progress: Progress) -> int:
    """Replace the site's data with the backup's, and return the number of rows."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = read_manifest(archive)
            if not set(manifest["migrations"].items()) <= MigrationLoader(None).graph.nodes.keys():
                raise UserError("A newer TwitRank made this backup. Upgrade, then restore it.")
            progress.report(0, None, "Checking the database")
            site = _damaged_site(progress) if find_damage() else _sound_site(manifest, progress)
            with site as carryover, index.backend().filling():
                _replace(archive, manifest, carryover, progress)
    except _BAD_ARCHIVE as error:
        raise UserError(f"{path} is damaged, or is not a TwitRank backup ({error}). Nothing was changed.") from error
    execute("ANALYZE")
    if connection.vendor == "sqlite":
        empty_log()  # it has grown to the size of the site
    return sum(table["rows"] for table in manifest["tables"].values())


@contextmanager
def _sound_site(manifest: dict[str, Any], progress: Progress) -> Iterator[Carryover]:
    """Locks out writers, and saves whatever the site holds: restoring the wrong file must not lose anything."""
    bring_up_to_date()
    with connection.constraint_checks_disabled(), transaction.atomic():
        if connection.vendor == "postgresql":
            models = sorted(own_models(), key=lambda model: model is not Job)  # a job's transactions begin there
            will_migrate = manifest["migrations"] != current_migrations()
            lock_tables([model._meta.db_table for model in models], against_readers=will_migrate)
        if any(model._base_manager.exists() for model in saved_models()):
            copy = _dated_file("before-restore", ".zip")
            save_backup(copy, progress)
            progress.log(f"What the site held until now is saved in {copy}")
        stopped = list(Job.objects.filter(state__in=CLAIMED).values_list("title", flat=True))
        removed = list(User.objects.filter(is_active=False).values_list("username", flat=True))
        end_stale_sessions()
        yield Carryover.read()
    for title in stopped:
        progress.log(f"Stopped the job “{title}”.")
    for person in User.objects.filter(username__in=removed, is_active=True):
        progress.log(f"{person} had been removed, and is back as the backup has them. Remove them again on People.")


@contextmanager
def _damaged_site(progress: Progress) -> Iterator[Carryover]:
    carryover, aside = Carryover.salvage(progress), _dated_file("damaged", ".sqlite3")
    with replacement_database(aside), connection.constraint_checks_disabled(), transaction.atomic():
        yield carryover
    progress.log(f"The database file was damaged. It is kept as {aside}")


def _dated_file(name: str, suffix: str) -> Path:
    return settings.HOME / f"{name}-{timezone.now():%Y%m%d-%H%M%S-%f}{suffix}"


def _replace(archive: zipfile.ZipFile, manifest: dict[str, Any], carryover: Carryover, progress: Progress) -> None:
    replace_tables(archive, manifest, progress)
    carryover.write()
    LastRestore.objects.create()
    AccessToken.objects.filter(digest__in=RevokedToken.objects.all()).delete()
    revoke_claims()
    progress.report(0, None, "Indexing the posts")
    index.backend().rebuild(index.entries_of(Post.objects.order_by("pk")))
    erase_all_deleted(progress)  # the site may have tombstones that are newer than the backup
