"""Finds damage in the SQLite file. PostgreSQL has its own tools, so there nothing is found."""

import logging
import sqlite3
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from django.db import DatabaseError, connection

from twitrank.core.failures import is_damage
from twitrank.core.translation import gettext
from twitrank.jobs.models import UploadChunk

logger = logging.getLogger(__name__)

_COLUMNS = """
SELECT t.name, c.name, c.type FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.rootpage
"""
# By type of column: what only a blanked value can look like. Saved arrays are zips, which end in their directory.
_TEXT_IS_BLANKED = "substr(CAST({0} AS BLOB), -16) = zeroblob(16)"
_IS_BLANKED = {
    **dict.fromkeys(("text", "varchar", "datetime"), _TEXT_IS_BLANKED),
    "blob": "(substr({0}, 1, 4) = x'504b0304' AND substr({0}, -22) = zeroblob(22))",
}

_REST_PER_CPU_SECOND = 50  # so checks take 2% of a core
_SAVED_UP_REST_SECONDS = 300
_WAIT_SECONDS = 1.0


def database_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def find_damage() -> str:
    """The first sign of damage, or nothing. It reads the whole file, and holds up no writer."""
    return _check(_broken_structure) or find_blanked_value()


def find_blanked_value() -> str:
    """The last page of a long row is plain bytes, which SQLite cannot check."""
    return _check(_blanked_value)


def _check(find: Callable[[sqlite3.Connection], str]) -> str:
    if connection.vendor != "sqlite" or not database_file().exists():
        return ""
    try:
        # A connection of its own has no pages cached from before the damage.
        with connection.wrap_database_errors, closing(sqlite3.connect(database_file(), timeout=30)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            return find(database)
    except DatabaseError as error:
        if is_damage(error):
            return str(error)
        raise


def _broken_structure(database: sqlite3.Connection) -> str:
    [(finding,)] = database.execute("PRAGMA quick_check(1)")
    return "" if finding == "ok" else finding.splitlines()[-1]


def _blanked_value(database: sqlite3.Connection) -> str:
    conditions = defaultdict(list)
    for table, column, kind in database.execute(_COLUMNS).fetchall():
        if condition := _IS_BLANKED.get(kind.lower().partition("(")[0]):
            conditions[table].append(condition.format(f'"{column}"'))
    conditions.pop(UploadChunk._meta.db_table, None)  # a piece of somebody's file can be anything
    for table, any_of in conditions.items():
        if database.execute(f"SELECT 1 FROM {table} WHERE {' OR '.join(any_of)} LIMIT 1").fetchall():
            return gettext("a row of {table} ends in zero bytes", table=table)
    return ""


def _file_version() -> int:
    return database_file().stat().st_mtime_ns if database_file().exists() else 0


class Monitor:
    """Checks the file in a thread when asked, as often as a small share of the time allows."""

    def __init__(self) -> None:
        self._damage = ""
        self._due_at = float("-inf")
        self._checked_version = 0
        self._cost = 0.0  # of the last check, in CPU seconds
        self._checking = threading.Lock()

    def damage(self) -> str:
        """For a small file the answer is fresh. For a large one it is that of the last check."""
        may_be_mended = self._damage and _file_version() != self._checked_version
        if (may_be_mended or time.monotonic() >= self._due_at) and self._checking.acquire(blocking=False):
            check = threading.Thread(target=self._check, daemon=True)
            wait = _WAIT_SECONDS if self._cost < _WAIT_SECONDS else 0
            check.start()
            check.join(wait)
        return self._damage

    def note(self, damage: str) -> None:
        """A page has met damage. That stands until the next check."""
        self._damage = damage

    def _check(self) -> None:
        try:
            self._checked_version = _file_version()
            self._damage = find_damage()
        except DatabaseError as error:
            logger.error("The database file could not be checked: %s", error)
        finally:
            self._cost = time.thread_time()
            rested_from = max(self._due_at, time.monotonic() - _SAVED_UP_REST_SECONDS)
            self._due_at = rested_from + self._cost * _REST_PER_CPU_SECOND
            self._checking.release()


monitor = Monitor()
