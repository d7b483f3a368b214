"""What a running job writes to its own row, and how it learns that it was cancelled."""

import time
from typing import Any

from twitrank.core.progress import Progress
from twitrank.jobs.claim_fence import ClaimLost
from twitrank.jobs.models import Job, JobState
from twitrank.text.unicode import clean_text

_MAX_LOG_CHARACTERS = 100_000
_SECONDS_BETWEEN_WRITES = 0.5


class Cancelled(BaseException):
    """Unwinds a job, which keeps its claim meanwhile and so can record how far it came."""


class JobProgress(Progress):
    def __init__(self, job: Job) -> None:
        self.job = job
        self.checkpoint = job.checkpoint
        self.claimed = Job.objects.filter(pk=job.pk, worker=job.worker)
        self._reported_at = self._logged_at = float("-inf")

    def report(self, done: int, total: int | None = None, message: str = "") -> None:
        self.job.done, self.job.total = int(done), total and int(total)
        self.job.message = clean_text(message) or self.job.message
        if time.monotonic() - self._reported_at >= _SECONDS_BETWEEN_WRITES:
            self._write_unless_cancelled()
            self._reported_at = time.monotonic()

    def log(self, line: str) -> None:
        self.job.log = f"{self.job.log}{clean_text(line)}\n"[-_MAX_LOG_CHARACTERS:]
        if time.monotonic() - self._logged_at >= _SECONDS_BETWEEN_WRITES:
            self.write()
            self._logged_at = time.monotonic()

    def save_checkpoint(self) -> None:
        self.write(checkpoint=self.checkpoint)

    def forbid_cancel(self) -> None:
        self._write_unless_cancelled(cancellable=False)

    def write(self, **fields: Any) -> None:
        if not self.claimed.update(**self._shown() | fields):
            raise ClaimLost

    def _write_unless_cancelled(self, **fields: Any) -> None:
        if not self.claimed.filter(state=JobState.RUNNING).update(**self._shown() | fields):
            raise Cancelled if self.claimed.exists() else ClaimLost

    def _shown(self) -> dict[str, Any]:
        return {name: getattr(self.job, name) for name in ("done", "total", "message", "log")}
