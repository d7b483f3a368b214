"""Keeps a worker that has lost its claim, to another worker or to a restore, from committing anything more.

Each transaction of a job begins by checking the claim, and a write outside any transaction is given one. The claim
then holds until the commit: SQLite has one writer at a time, and on PostgreSQL the check locks the job's row.
"""

import re
from collections.abc import Callable
from typing import Any

from django.db import connection, transaction

from twitrank.jobs.models import Job

_WRITE = re.compile(r"\s*(WITH\b.*\b)?(INSERT|UPDATE|DELETE|REPLACE)\b", re.DOTALL | re.IGNORECASE)
_CLAIM = f"SELECT 1 FROM {Job._meta.db_table} WHERE id = %s AND worker = %s"
# The ORM has no lock this weak. It holds up `select_for_update`, but no request that wakes or cancels the job.
_ROW_LOCK = " FOR KEY SHARE"


class ClaimLost(BaseException):
    """The job is no longer this worker's. Not an Exception, so that no job swallows it."""


class Fence:
    """For `connection.execute_wrapper`."""

    def __init__(self, job: Job) -> None:
        self._claim = [job.pk, job.worker]

    def __call__(self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
        if connection.in_atomic_block:
            if not sql.startswith(_CLAIM):
                self._check_claim()
            return execute(sql, params, many, context)
        if not _WRITE.match(sql):
            return execute(sql, params, many, context)

        cursor = context["cursor"]
        with transaction.atomic():
            self._check_claim()
            result = execute(sql, params, many, context)
            # SQLite commits nothing while rows from RETURNING are unread, so they are read here and served again.
            returned = cursor.fetchall() if connection.vendor == "sqlite" else []
        if returned:
            row = f"({', '.join(['%s'] * len(returned[0]))})"
            values = [value for each in returned for value in each]
            return execute(f"VALUES {', '.join([row] * len(returned))}", values, False, context)
        return result

    def _check_claim(self) -> None:
        if any(hook == self._checked for _, hook, *_ in connection.run_on_commit):
            return
        with connection.cursor() as cursor:
            cursor.execute(_CLAIM + (_ROW_LOCK if connection.features.has_select_for_update else ""), self._claim)
            if cursor.fetchone() is None:
                raise ClaimLost
        transaction.on_commit(self._checked)

    def _checked(self) -> None:
        """Among a transaction's commit hooks, this marks it as checked. Django drops them however it ends."""
