"""SQLite's write-ahead log."""

import time

from twitrank.core import sql

_CHECKPOINT_TRIES, _CHECKPOINT_PAUSE_SECONDS = 20, 0.05


def empty_log() -> bool:
    """False if a reader still needs it. A checkpoint that waited for that one would hold every writer up."""
    [(patience,)] = sql.select("PRAGMA busy_timeout")
    sql.execute("PRAGMA busy_timeout = 0")
    try:
        for _ in range(_CHECKPOINT_TRIES):
            [(busy, _, _)] = sql.select("PRAGMA wal_checkpoint(TRUNCATE)")
            if not busy:
                return True
            time.sleep(_CHECKPOINT_PAUSE_SECONDS)
        return False
    finally:
        sql.execute(f"PRAGMA busy_timeout = {patience}")
