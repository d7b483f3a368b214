"""Replaces a damaged SQLite file page by page, under SQLite's own locks, so that a running site need not stop.

Renaming it would leave the site's processes with the old file, and the new one with the old write-ahead log.
"""

import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import DatabaseError, connection

from twitrank.core.failures import is_damage
from twitrank.ops.integrity import database_file
from twitrank.ops.schema import bring_up_to_date


@contextmanager
def replacement_database(aside: Path) -> Iterator[None]:
    """Inside, Django works on an empty database. If all goes well, that replaces the site's, which goes to `aside`."""
    damaged = database_file()
    with TemporaryDirectory(prefix="restore-", dir=damaged.parent) as folder:
        fresh = Path(folder) / "fresh.sqlite3"
        with _connected_to(fresh):
            bring_up_to_date()
            yield
        _copy_aside(damaged, aside)
        try:
            _copy_pages(fresh, damaged)
        except DatabaseError as error:
            if not is_damage(error):
                raise
            _mend_first_page(damaged, Path(folder) / "blank.sqlite3")
            _copy_pages(fresh, damaged)


@contextmanager
def _connected_to(file: Path) -> Iterator[None]:
    own = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = str(file)
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = own


def _copy_aside(file: Path, aside: Path) -> None:
    for suffix in ("", "-wal"):
        if (part := Path(f"{file.resolve()}{suffix}")).exists():
            (copy := Path(f"{aside}{suffix}")).touch(mode=0o600)
            shutil.copyfile(part, copy)


def _copy_pages(source: Path, target: Path) -> None:
    with (
        connection.wrap_database_errors,
        closing(sqlite3.connect(source)) as whole,
        closing(sqlite3.connect(target)) as damaged,
    ):
        whole.backup(damaged)


def _mend_first_page(file: Path, blank: Path) -> None:
    """SQLite writes to no file whose header it cannot read."""
    with closing(sqlite3.connect(blank)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        # Open connections read the schema anew only if its version is not the one that they know.
        database.execute(f"PRAGMA schema_version = {secrets.randbits(30)}")
    with file.open("r+b") as out:
        out.write(blank.read_bytes())
