"""Locks all tables on a busy PostgreSQL site, without a deadlock.

Transactions take their tables in any order, so no order of ours is safe, and starting over can go on for ever. But
one that waits for the restore would be refused by the fence afterwards: it is cancelled, and lets go of what it holds.
"""

import time

from django.db import OperationalError, transaction
from psycopg.errors import LockNotAvailable

from twitrank.core.errors import UserError
from twitrank.core.sql import execute

_TRY_MILLISECONDS = 200  # well under the second after which PostgreSQL looks for a deadlock
_PATIENCE_SECONDS = 120
_CANCEL_WAITING_HOLDERS = """
SELECT pg_cancel_backend(pid) FROM pg_stat_activity
WHERE usename = current_user AND wait_event_type = 'Lock' AND pg_backend_pid() = ANY(pg_blocking_pids(pid))
AND pid IN (SELECT pid FROM pg_locks WHERE granted AND locktype = 'relation' AND mode <> %s)
"""


def lock_tables(tables: list[str], *, against_readers: bool) -> None:
    """Until the end of the transaction."""
    # This holds up no reader or writer. It sends autovacuum away, and makes two restores take turns.
    execute(f"LOCK TABLE {', '.join(tables)} IN SHARE UPDATE EXCLUSIVE MODE")
    mode, harmless = ("ACCESS EXCLUSIVE", "") if against_readers else ("EXCLUSIVE", "AccessShareLock")
    give_up_at = time.monotonic() + _PATIENCE_SECONDS
    execute(f"SET LOCAL lock_timeout = {_TRY_MILLISECONDS}")
    for table in tables:
        while not _try_lock(table, mode, harmless):
            if time.monotonic() > give_up_at:
                raise UserError(f"Another program holds on to the table {table}. Stop it. Nothing was changed.")
    execute("SET LOCAL lock_timeout = DEFAULT")


def _try_lock(table: str, mode: str, harmless: str) -> bool:
    execute("SELECT pg_stat_clear_snapshot()")
    execute(_CANCEL_WAITING_HOLDERS, [harmless])
    try:
        with transaction.atomic():
            execute(f"LOCK TABLE {table} IN {mode} MODE")
    except OperationalError as error:
        if not isinstance(error.__cause__, LockNotAvailable):
            raise
        return False
    return True
