"""Keeps work that began before a restore from writing after it, when its ids may mean other rows.

A restore locks out writers and replaces a token. Each write compares that token before it commits, while its own
lock keeps a restore from beginning.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import Error, connection, transaction

from twitrank.core.caching import clear_caches
from twitrank.core.failures import SiteRestored
from twitrank.core.fence import Execute, fence, is_write
from twitrank.core.models import LastRestore

_noticed: object = None  # the token under which this process filled its caches


@contextmanager
def restore_fence() -> Iterator[None]:
    """Around a request, a job or a command. After a restore, each of this thread's writes raises SiteRestored."""
    token = _last_restore()
    _forget_if_restored(token)
    try:
        with fence(partial(_execute_unless_restored, token)):
            yield
    except SiteRestored:
        raise
    except Exception as error:
        if _is_explained_by_restore(token):
            raise SiteRestored from error
        raise


def _last_restore() -> object:
    # By the driver, in a fraction of the ORM's time: it is asked for each request and each write.
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    with connection.wrap_database_errors:
        return connection.connection.execute(f"SELECT token FROM {LastRestore._meta.db_table}").fetchall() or None


def _forget_if_restored(token: object) -> None:
    global _noticed
    if token != _noticed:
        clear_caches()
        _noticed = token


def _execute_unless_restored(
    token: object, execute: Execute, sql: str, params: Any, many: bool, context: dict[str, Any]
) -> Any:
    result = execute(sql, params, many, context)
    if is_write(sql) and _last_restore() != token:
        transaction.set_rollback(True)  # even if the caller swallows the error
        raise SiteRestored
    return result


def _is_explained_by_restore(token: object) -> bool:
    """Work may trip over a row that has gone before it comes to its next write."""
    try:
        return _last_restore() != token
    except Error:
        return False
