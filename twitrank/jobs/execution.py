"""Running one job. RQ workers and the built-in ones both call `execute`.

A claim is one short transaction that starts a lease. A thread renews the lease while the job runs, so the job of a
worker that was killed falls due again by itself, and the fence refuses whatever its old worker may still write.
"""

import logging
import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import Error, connection, transaction
from django.utils import timezone, translation

from twitrank.core.backoff import Backoff
from twitrank.core.errors import UserError
from twitrank.core.failures import SiteRestored, is_outage, plain_cause
from twitrank.core.logs import without_secrets
from twitrank.core.restore_fence import restore_fence
from twitrank.core.translation import gettext
from twitrank.jobs.claim_fence import ClaimLost, claim_fence
from twitrank.jobs.job_progress import Cancelled, JobProgress
from twitrank.jobs.models import Job, JobState
from twitrank.jobs.queue import RunAgain
from twitrank.jobs.registry import find_task
from twitrank.text.unicode import clean_text

logger = logging.getLogger(__name__)

MAX_INTERRUPTIONS = 3
_OUTAGE_PAUSE = timedelta(seconds=3)
_BACKOFF = Backoff(first=timedelta(minutes=1), longest=timedelta(minutes=256))  # after recurring work has failed
_MOST_FAILURES_COUNTED = 1000
_CLEAN_RECORD: dict[str, Any] = {"interruptions": 0, "failures": 0}


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()[:150]}:{pid}:"


def execute(job_id: int) -> bool:
    """Run the job if it is due and nobody else has it. Returns whether this call did."""
    drop_broken_connection()
    with suppress(SiteRestored), restore_fence():
        if job := _claim(job_id):
            _run_while_claimed(job)
            return True
    return False


def _run_while_claimed(job: Job) -> None:
    progress = JobProgress(job)
    in_its_language = translation.override(job.language or settings.LANGUAGE_CODE)
    with suppress(ClaimLost), _renewing_lease(progress), claim_fence(job), in_its_language:
        try:
            _run(job, progress)
        except (KeyboardInterrupt, SystemExit):
            drop_broken_connection()
            _end(
                progress, JobState.WAITING, gettext("Stopped with its worker; it will go on."), again_at=timezone.now()
            )
            raise


def drop_broken_connection() -> None:
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


@transaction.atomic
def _claim(job_id: int) -> Job | None:
    # A locked row is another worker's: it is claiming the job, or is in the middle of one of the job's transactions.
    job = Job.objects.due().filter(pk=job_id).select_for_update(skip_locked=True).first()
    if job is None:
        return None
    job.worker, job.next_run_at = worker_name(os.getpid()) + secrets.token_hex(4), _lease_end()
    if job.state == JobState.RUNNING:  # its last worker went silent
        job.interruptions += 1
    if job.state != JobState.STOPPING:
        job.state, job.started_at, job.rerun_at, job.message = JobState.RUNNING, timezone.now(), None, ""
    job.save(update_fields=["worker", "next_run_at", "interruptions", "state", "started_at", "rerun_at", "message"])
    return job


def _run(job: Job, progress: JobProgress) -> None:
    if job.state == JobState.STOPPING:  # its worker died before it could stop
        return _end(progress, JobState.CANCELLED, "")
    if job.interruptions >= MAX_INTERRUPTIONS:
        deaths = gettext("Its worker died {limit} times while running it.", limit=MAX_INTERRUPTIONS)
        return _fail(progress, gettext("{deaths} The machine may be short of memory.", deaths=deaths))
    try:
        result = find_task(job.task).function(progress, **job.arguments)
    except Cancelled:
        _end(progress, JobState.CANCELLED, "")
    except RunAgain as wish:
        _end(progress, JobState.WAITING, wish.reason, again_at=wish.at, checkpoint=progress.checkpoint, **_CLEAN_RECORD)
    except Exception as error:
        drop_broken_connection()
        cause = plain_cause(error)
        if cause is None:
            logger.exception("Job %s (%s) failed", job.pk, job.task)
            cause = without_secrets(
                gettext(
                    "A fault in TwitRank; the worker's log has more. {name}: {error}",
                    name=type(error).__name__,
                    error=error,
                )
            )
        if is_outage(error) and job.interruptions + 1 < MAX_INTERRUPTIONS:
            again_at = timezone.now() + _OUTAGE_PAUSE
            _end(progress, JobState.WAITING, cause, again_at=again_at, interruptions=job.interruptions + 1)
        else:
            _fail(progress, cause, for_good=isinstance(error, UserError))
    else:
        _end(progress, JobState.DONE, str(result or ""), checkpoint={}, **_CLEAN_RECORD)


def _fail(progress: JobProgress, cause: str, *, for_good: bool = False) -> None:
    job, again_at = progress.job, None
    if job.recurring and not for_good:
        again_at = timezone.now() + _BACKOFF.pause(job.failures)
    failures = min(job.failures + 1, _MOST_FAILURES_COUNTED)
    _end(progress, JobState.FAILED, cause, again_at, interruptions=0, failures=failures)


@transaction.atomic
def _end(progress: JobProgress, state: JobState, message: str, again_at: datetime | None = None, **fields: Any) -> None:
    row = progress.claimed.select_for_update(no_key=True).only("task", "state", "rerun_at").first()
    if row is None:
        raise ClaimLost
    if row.rerun_at and (row.state == JobState.STOPPING or row.task != progress.job.task):  # it is to start afresh
        state, message, again_at, fields = JobState.WAITING, "", None, {"checkpoint": {}, **_CLEAN_RECORD}
    elif row.state == JobState.STOPPING:
        again_at = None
        if state == JobState.WAITING:
            state, message = JobState.CANCELLED, ""
        elif state == JobState.DONE:
            progress.log(gettext("It finished before it could be cancelled."))
    next_run_at = min(filter(None, (again_at, row.rerun_at)), default=None)
    progress.write(
        state=JobState.WAITING if next_run_at and state == JobState.DONE else state,
        next_run_at=next_run_at,
        rerun_at=None,
        finished_at=None if next_run_at else timezone.now(),
        worker="",
        cancellable=True,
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
