"""Keeps a worker that has lost its claim, to another worker or to a restore, from committing anything more.

Each transaction of a job begins by checking the claim, which then holds until the commit: SQLite has one writer at a
time, and on PostgreSQL the check locks the job's row.
"""

from contextlib import AbstractContextManager
from typing import Any

from django.db import connection, transaction

from twitrank.core.fence import Execute, fence
from twitrank.jobs.models import Job

_CLAIM = f"SELECT 1 FROM {Job._meta.db_table} WHERE id = %s AND worker = %s"
# The ORM has no lock this weak. It holds up `select_for_update`, but no request that wakes or cancels the job.
_ROW_LOCK = " FOR KEY SHARE"


class ClaimLost(BaseException):
    """The job is no longer this worker's. Not an Exception, so that no job swallows it."""


def claim_fence(job: Job) -> AbstractContextManager[None]:
    """Inside, this thread's transactions raise ClaimLost once the job is another worker's."""
    return fence(_ClaimCheck(job))


class _ClaimCheck:
    def __init__(self, job: Job) -> None:
        self._claim = (job.pk, job.worker)

    def __call__(self, execute: Execute, sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
        if connection.in_atomic_block and not sql.startswith(_CLAIM) and not self._is_checked():
            with connection.cursor() as cursor:
                cursor.execute(_CLAIM + (_ROW_LOCK if connection.features.has_select_for_update else ""), self._claim)
                if cursor.fetchone() is None:
                    raise ClaimLost
            transaction.on_commit(self._checked_flag)
        return execute(sql, params, many, context)

    def _is_checked(self) -> bool:
        return any(hook == self._checked_flag for _, hook, *_ in connection.run_on_commit)

    def _checked_flag(self) -> None:
        """Among a transaction's commit hooks, this shows that it was checked. Django drops them however it ends."""
