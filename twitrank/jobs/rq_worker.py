from contextlib import suppress
from types import FrameType

from redis import RedisError
from rq.exceptions import StopRequested
from rq.worker import SimpleWorker

from twitrank.jobs.execution import execute


class Worker(SimpleWorker):
    """It does not fork, since a child for each job would load the models again every time."""

    told_to_stop = False  # of the process, which may run several workers in turn

    def request_stop(self, signum: int, frame: FrameType | None) -> None:
        """RQ would wait for the job's end, and be killed. Unwinding hands the job back, and needs no Redis."""
        if not Worker.told_to_stop:
            Worker.told_to_stop = True
            raise SystemExit

    def check_for_suspension(self, burst: bool) -> None:
        """RQ calls this before it takes each job."""
        if Worker.told_to_stop:
            raise StopRequested
        super().check_for_suspension(burst)

    def subscribe(self) -> None:
        """Jobs are cancelled through the job table. RQ's listener for commands can hold up a stop for a minute."""

    def teardown(self) -> None:
        with suppress(RedisError):
            super().teardown()


def receive(job_id: int) -> None:
    with suppress(SystemExit):  # RQ would log it as a failure; its loop ends at the next turn
        execute(job_id)
