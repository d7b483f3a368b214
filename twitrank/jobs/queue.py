"""Asking for background work. This only writes the job table, so it goes on while Redis is down."""

from datetime import datetime
from typing import Any

from django.db import IntegrityError, connection, transaction
from django.utils import timezone, translation

from twitrank.core.errors import UserError
from twitrank.core.sql import select
from twitrank.core.translation import gettext
from twitrank.jobs.models import CLAIMED, Job, JobState
from twitrank.jobs.registry import Task
from twitrank.people.models import User

_WORK = ("task", "queue", "arguments")
_ORIGIN = ("title", "language", "created_by_id", "recurring")
_QUEUED = "SELECT 1 FROM jobs_job WHERE key = %s AND next_run_at IS NOT NULL AND (state = %s OR rerun_at IS NOT NULL)"


class RunAgain(Exception):
    """Raised by a job to be run again at `at`, with its checkpoint: for rate limits and recurring work."""

    def __init__(self, at: datetime, reason: str = "") -> None:
        super().__init__(reason)
        self.at, self.reason = at, reason


def enqueue(
    task: Task,
    *,
    title: str,
    key: str = "",
    at: datetime | None = None,
    user: User | None = None,
    arguments: dict[str, Any] | None = None,
    recurring: bool = False,
) -> Job:
    """Have a worker run `task` with `arguments`, at `at` or as soon as may be.

    Jobs with the same `key` never run side by side or pile up. One that is waiting is brought forward. One that is
    running will run once more, as it may have missed what prompted this call; a person's second click adds nothing.

    Nobody watches `recurring` work, or any that has a key and no user, so it is tried again after a failure, ever more
    slowly. Only a UserError ends it.
    """
    asked = Job(
        task=task.name,
        queue=task.queue,
        title=title,
        key=key,
        next_run_at=at or timezone.now(),
        created_by=user,
        language=translation.get_language() if user else "",
        arguments=arguments or {},
        recurring=recurring or bool(key and user is None),
    )
    while True:
        job = _active_job(key) if key else None
        if job and _wake(job, asked):
            return job
        if job:
            continue  # it changed state under us
        try:
            with transaction.atomic():
                if key and user is None:
                    Job.objects.filter(key=key, created_by=None, next_run_at=None).delete()  # keep the latest run only
                asked.save()
                return asked
        except IntegrityError:
            if not (key and Job.objects.active().filter(key=key).exists()):
                raise


def is_queued(key: str) -> bool:
    """Whether a run of this job has yet to start. `enqueue` takes ten times as long to find that out."""
    return bool(select(_QUEUED, [key, JobState.WAITING.value]))


def _active_job(key: str) -> Job | None:
    jobs = Job.objects.active().filter(key=key).defer("log", "checkpoint")
    if connection.in_atomic_block:  # the job must neither start nor end before it can see what the caller is writing
        jobs = jobs.select_for_update(no_key=True)
    return jobs.first()


def _wake(job: Job, asked: Job) -> bool:
    """Have `job` do what is asked. Returns False if it is no longer as it was read."""
    afresh = job.task != asked.task or job.state == JobState.STOPPING
    if job.state == JobState.RUNNING and asked.created_by and not afresh:
        return True
    column = "rerun_at" if job.state in CLAIMED else "next_run_at"
    wanted = {name: getattr(asked, name) for name in _WORK + (_ORIGIN if afresh else ())}
    wanted[column] = min(filter(None, (asked.next_run_at, getattr(job, column))))
    if all(getattr(job, name) == value for name, value in wanted.items()):
        return True
    if afresh and job.state not in CLAIMED:
        wanted["checkpoint"] = {}
    return Job.objects.active().filter(pk=job.pk, state=job.state).update(**wanted) == 1


@transaction.atomic
def cancel(job: Job) -> bool:
    """Returns False if it is too late.

    A running job is only Stopping until its next report of progress, and its worker records how it really ended.
    What it has stored by then stays.
    """
    row = Job.objects.active().filter(pk=job.pk, cancellable=True)
    state = row.select_for_update(no_key=True).values_list("state", flat=True).first()
    if state in CLAIMED:
        row.update(state=JobState.STOPPING, rerun_at=None)
    elif state:
        row.update(state=JobState.CANCELLED, next_run_at=None, finished_at=timezone.now(), message="")
    return state is not None


@transaction.atomic
def revoke_claims() -> None:
    """Take every running job from its worker, which can commit nothing afterwards. The jobs fall due again."""
    keys = list(Job.objects.filter(state__in=CLAIMED).select_for_update().values_list("pk", flat=True))
    revoked = Job.objects.filter(pk__in=keys)
    revoked.update(worker="", next_run_at=timezone.now())
    revoked.filter(state=JobState.RUNNING).update(state=JobState.WAITING, rerun_at=None)


def retry(job: Job) -> None:
    """Run a failed or cancelled job again from its checkpoint, or a scheduled one now."""
    stopped = Job.objects.filter(pk=job.pk, state__in=[JobState.FAILED, JobState.CANCELLED, JobState.WAITING])
    try:
        with transaction.atomic():
            stopped.update(
                state=JobState.WAITING, next_run_at=timezone.now(), interruptions=0, finished_at=None, message=""
            )
    except IntegrityError as error:
        raise UserError(gettext("The same work is already waiting or running as another job.")) from error
