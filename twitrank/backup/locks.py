"""Locks all tables on a busy PostgreSQL site, without a deadlock.

Transactions take their tables in any order, so no order of ours is safe. PostgreSQL looks for a deadlock once a
session has waited a second: an attempt gives up all its locks before anybody can have waited that long for it.
"""

import time

from django.db import OperationalError, connection, transaction
from psycopg.errors import LockNotAvailable

from twitrank.errors import UserError
from twitrank.sql import execute

_ATTEMPT_SECONDS = 0.5
_PATIENCE_SECONDS = 120


def lock_tables(tables: list[str], mode: str) -> None:
    """Until the end of the transaction. The table that thwarted one attempt comes first in the next."""
    give_up_at = time.monotonic() + _PATIENCE_SECONDS
    while busy := _attempt(tables, mode, give_up_at):
        if time.monotonic() > give_up_at:
            raise UserError(f"Another program holds on to the table {busy}. Stop it. Nothing was changed.")
        tables = [busy, *(table for table in tables if table != busy)]
    execute("SET LOCAL lock_timeout = DEFAULT")


def _attempt(tables: list[str], mode: str, give_up_at: float) -> str | None:
    """The table that could not be had, if any. The first may be awaited at length, since nothing is held yet."""
    began = time.monotonic()
    try:
        with transaction.atomic():
            for table in tables:
                deadline = give_up_at if table == tables[0] else began + _ATTEMPT_SECONDS
                execute(f"SET LOCAL lock_timeout = {max(round((deadline - time.monotonic()) * 1000), 1)}")
                execute(f"LOCK TABLE {connection.ops.quote_name(table)} IN {mode} MODE")
    except OperationalError as error:
        if not isinstance(error.__cause__, LockNotAvailable):
            raise
        return table
    return None
