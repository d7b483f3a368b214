"""Django's SQLite backend, with writers taking turns.

SQLite has one write lock and no queue for it. Left alone, a waiting writer sleeps for up to 100 ms at a time, and
misses the gaps between a long job's transactions. Here it asks twice a millisecond, and the job leaves a gap for it.
A writer whose last transaction was long asks less often, so that a grade gets the gap before another job does.
"""

import sqlite3
import time

from django.db.backends.sqlite3 import base

_POLL_SECONDS, _LONGEST_POLL_SECONDS = 0.0005, 0.008
_POLLS_A_TRANSACTION = 4
_GAP_SECONDS = 0.0015


class DatabaseWrapper(base.DatabaseWrapper):
    _began_at = _committed_at = 0.0

    def init_connection_state(self) -> None:
        super().init_connection_state()
        self.connection.execute("PRAGMA secure_delete = ON")  # so that a deleted post's words stay in no free page

    def set_autocommit(self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False) -> None:
        if autocommit or not force_begin_transaction_with_broken_autocommit:
            return super().set_autocommit(autocommit)
        # `atomic` is beginning a transaction.
        self.validate_no_atomic_block()
        self.ensure_connection()
        self._begin_in_turn()
        self.autocommit = False

    def _begin_in_turn(self) -> None:
        if (gap := self._committed_at + _GAP_SECONDS - time.perf_counter()) > 0:
            time.sleep(gap)
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        pause = (self._committed_at - self._began_at) / _POLLS_A_TRANSACTION
        with self.wrap_database_errors:
            self.connection.execute("PRAGMA busy_timeout = 0")
            try:
                while not self._try_to_begin(deadline):
                    time.sleep(min(max(pause, _POLL_SECONDS), _LONGEST_POLL_SECONDS))
                self._began_at = time.perf_counter()
            finally:
                self.connection.execute(f"PRAGMA busy_timeout = {patience * 1000:.0f}")

    def _try_to_begin(self, deadline: float) -> bool:
        try:
            self.connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            return False
        return True

    def commit(self) -> None:
        super().commit()
        self._committed_at = time.perf_counter()
