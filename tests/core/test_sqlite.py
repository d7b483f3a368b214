import sqlite3
import threading

import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler


@pytest.fixture
def locked(tmp_path, django_db_blocker):
    """`locked(timeout)` is a connection to a database whose write lock another holds, and that other."""
    holder = sqlite3.connect(tmp_path / "database", check_same_thread=False)
    holder.executescript("PRAGMA journal_mode=WAL; BEGIN IMMEDIATE")

    def connect(timeout):
        settings = {
            "ENGINE": "twitrank.core.sqlite",
            "NAME": str(tmp_path / "database"),
            "OPTIONS": {"timeout": timeout},
        }
        return ConnectionHandler({"default": settings})["default"], holder

    with django_db_blocker.unblock():
        yield connect
    holder.close()


def begin(connection):
    connection.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)


def test_a_writer_waits_for_its_turn_and_stays_patient_outside_transactions(locked):
    waiter, holder = locked(30)
    threading.Timer(0.05, holder.commit).start()
    begin(waiter)
    assert waiter.connection.in_transaction
    assert waiter.connection.execute("PRAGMA busy_timeout").fetchone() == (30_000,)
    waiter.close()


def test_a_writer_gives_up_with_djangos_own_error(locked):
    waiter, _ = locked(0.02)
    with pytest.raises(OperationalError, match="locked"):
        begin(waiter)
    waiter.close()
