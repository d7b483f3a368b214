"""Lets a check refuse a write in the write's own transaction, so that nothing can change between the two.

The checks are in `restore_fence` and `jobs.claim_fence`.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction

Execute = Callable[[str, Any, bool, dict[str, Any]], Any]
ExecuteWrapper = Callable[[Execute, str, Any, bool, dict[str, Any]], Any]

_WRITE = re.compile(r"\s*(WITH\b.*\b)?(INSERT|UPDATE|DELETE|REPLACE)\b", re.DOTALL | re.IGNORECASE)


def is_write(sql: str) -> bool:
    return _WRITE.match(sql) is not None


@contextmanager
def fence(check: ExecuteWrapper) -> Iterator[None]:
    """`check` wraps each statement of this thread, and refuses by raising. Every write is in a transaction by then."""
    with connection.execute_wrapper(_in_a_transaction), connection.execute_wrapper(check):
        yield


def _in_a_transaction(execute: Execute, sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    if connection.in_atomic_block or not is_write(sql):
        return execute(sql, params, many, context)
    cursor = context["cursor"]
    with transaction.atomic():
        result = execute(sql, params, many, context)
        # SQLite commits nothing while rows from RETURNING are unread, so they are read here and served again.
        returned = cursor.fetchall() if connection.vendor == "sqlite" else []
    if not returned:
        return result
    row = f"({', '.join(['%s'] * len(returned[0]))})"
    values = [value for each in returned for value in each]
    return execute(f"VALUES {', '.join([row] * len(returned))}", values, False, context)
