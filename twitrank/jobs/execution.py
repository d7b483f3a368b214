"""Running one job. RQ workers and the built-in ones both call `execute`.

A claim is one conditional update that starts a lease. A thread renews the lease while the job runs, so the job of a
worker that was killed falls due again by itself, and every later write is conditional on still holding the claim.
"""

import logging
import os
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import Error, connection, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from twitrank.errors import UserError
from twitrank.failures import is_outage, plain_cause
from twitrank.jobs.models import Job, State
from twitrank.jobs.queue import RunAgain
from twitrank.logs import without_secrets
from twitrank.posts.record import clean_text
from twitrank.progress import Progress

logger = logging.getLogger(__name__)

MAX_INTERRUPTIONS = 3
_MAX_LOG_CHARACTERS = 100_000
_SECONDS_BETWEEN_REPORTS = 0.5
_OUTAGE_PAUSE = timedelta(seconds=3)
_FIRST_PAUSE = timedelta(minutes=1)  # after recurring work has failed
_MAX_DOUBLINGS = 8
_CLEAN_RECORD: dict[str, Any] = {"interruptions": 0, "failures": 0}


class ClaimLost(BaseException):
    """The job was cancelled or given to another worker. Not an Exception, so that no job swallows it."""


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()[:150]}:{pid}:"


class JobProgress(Progress):
    def __init__(self, job: Job) -> None:
        self.job = job
        self.checkpoint = job.checkpoint
        self.claimed = Job.objects.filter(pk=job.pk, worker=job.worker)
        self._written_at = 0.0

    def report(self, done: int, total: int | None = None, message: str = "") -> None:
        self.job.done, self.job.total = int(done), total and int(total)
        self.job.message = clean_text(message) or self.job.message
        self._write_if_due()

    def log(self, line: str) -> None:
        self.job.log = f"{self.job.log}{clean_text(line)}\n"[-_MAX_LOG_CHARACTERS:]
        self._write_if_due()

    def save_checkpoint(self) -> None:
        self.write(checkpoint=self.checkpoint)

    def write(self, **fields: Any) -> None:
        shown = {name: getattr(self.job, name) for name in ("done", "total", "message", "log")}
        if not self.claimed.update(**shown | fields):
            raise ClaimLost
        self._written_at = time.monotonic()

    def _write_if_due(self) -> None:
        if time.monotonic() - self._written_at >= _SECONDS_BETWEEN_REPORTS:
            self.write()


def execute(job_id: int) -> bool:
    """Run the job if it is due and nobody else has it. Returns whether this call did."""
    drop_broken_connection()
    job = _claim(job_id)
    if job is None:
        return False
    progress = JobProgress(job)
    with suppress(ClaimLost), _renewing_lease(progress):
        try:
            _run(job, progress)
        except (KeyboardInterrupt, SystemExit):
            drop_broken_connection()
            _end(progress, State.WAITING, "Stopped with its worker; it will go on.", again_at=timezone.now())
            raise
    return True


def drop_broken_connection() -> None:
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


def _claim(job_id: int) -> Job | None:
    job = Job.objects.due().filter(pk=job_id).first()
    if job is None:
        return None
    claim = {
        "state": State.RUNNING,
        "worker": worker_name(os.getpid()) + secrets.token_hex(4),
        "next_run_at": _lease_end(),
        "rerun_at": None,
        "started_at": timezone.now(),
        "interruptions": job.interruptions + (job.state == State.RUNNING),
        "message": "",
    }
    if not Job.objects.filter(pk=job_id, next_run_at=job.next_run_at, worker=job.worker).update(**claim):
        return None
    job.refresh_from_db()
    return job if job.worker == claim["worker"] else None


def _run(job: Job, progress: JobProgress) -> None:
    if job.interruptions >= MAX_INTERRUPTIONS:
        deaths = f"Its worker died {MAX_INTERRUPTIONS} times while running it."
        return _fail(progress, f"{deaths} The machine may be short of memory.")
    try:
        result = import_string(job.function)(progress, **job.arguments)
    except RunAgain as wish:
        _end(progress, State.WAITING, wish.reason, again_at=wish.at, checkpoint=progress.checkpoint, **_CLEAN_RECORD)
    except Exception as error:
        drop_broken_connection()
        cause = plain_cause(error)
        if cause is None:
            logger.exception("Job %s (%s) failed", job.pk, job.function)
            cause = without_secrets(f"A fault in TwitRank; the worker's log has more. {type(error).__name__}: {error}")
        if is_outage(error) and job.interruptions + 1 < MAX_INTERRUPTIONS:
            again_at = timezone.now() + _OUTAGE_PAUSE
            _end(progress, State.WAITING, cause, again_at=again_at, interruptions=job.interruptions + 1)
        else:
            _fail(progress, cause, for_good=isinstance(error, UserError))
    else:
        _end(progress, State.DONE, str(result or ""), checkpoint={}, **_CLEAN_RECORD)


def _fail(progress: JobProgress, cause: str, *, for_good: bool = False) -> None:
    job, again_at = progress.job, None
    if job.recurring and not for_good:
        again_at = timezone.now() + _FIRST_PAUSE * 2**job.failures
    _end(progress, State.FAILED, cause, again_at, interruptions=0, failures=min(job.failures + 1, _MAX_DOUBLINGS))


@transaction.atomic
def _end(progress: JobProgress, state: State, message: str, again_at: datetime | None = None, **fields: Any) -> None:
    rerun_at = progress.claimed.select_for_update().values_list("rerun_at", flat=True).first()
    next_run_at = min(filter(None, (again_at, rerun_at)), default=None)
    progress.write(
        state=State.WAITING if next_run_at and state == State.DONE else state,
        next_run_at=next_run_at,
        rerun_at=None,
        finished_at=None if next_run_at else timezone.now(),
        worker="",
        message=clean_text(message),
        **fields,
    )


@contextmanager
def _renewing_lease(progress: JobProgress) -> Iterator[None]:
    over = threading.Event()

    def renew() -> None:
        while not over.wait(settings.JOB_LEASE_SECONDS / 4):
            with suppress(Error):  # the next turn tries again, and three turns fit in a lease
                progress.claimed.update(next_run_at=_lease_end())
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        over.set()
