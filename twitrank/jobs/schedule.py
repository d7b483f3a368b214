"""Watches the job table: delivers what is due, starts workers as they are needed, and keeps the streams running."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from twitrank.core.failures import plain_cause
from twitrank.core.processes import Child, start_child, stop_children
from twitrank.jobs.execution import execute, worker_name
from twitrank.jobs.housekeeping import keep_tidy
from twitrank.jobs.models import CLAIMED, OUTGOING, QUEUES, Job
from twitrank.jobs.registry import STREAMS, Stream
from twitrank.jobs.worker import work

logger = logging.getLogger(__name__)

_TICK_SECONDS = 0.25
_PAUSE_AFTER_FAILURE_SECONDS = 2
_SECONDS_BETWEEN_LOG_LINES = 60
_MAX_WORKERS_A_QUEUE = 2
_MAX_THREADS = 32  # each holds a connection to the database
_PATIENCE = timedelta(seconds=3)  # a job that has waited this long gets a second worker


class Schedule:
    def __init__(self, *, start_workers: bool) -> None:
        self.start_workers = start_workers
        self.workers: dict[Child, str] = {}
        self._threads: dict[int, threading.Thread] = {}  # by job
        self._started_at = dict.fromkeys(QUEUES, float("-inf"))
        self._dispatcher = None
        if settings.REDIS_URL:
            from twitrank.jobs.delivery import Dispatcher  # RQ is loaded only where it is used

            self._dispatcher = Dispatcher()

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(_TICK_SECONDS):
            self.tick()

    def tick(self) -> None:
        self.reap_workers()
        due = list(Job.objects.due().values_list("pk", "queue", "next_run_at"))
        self._start_threads([pk for pk, queue, _ in due if queue == OUTGOING])
        due = [job for job in due if job[1] != OUTGOING]
        if self._dispatcher:
            self._dispatcher.deliver(due)
        if self.start_workers:
            for _, queue, due_at in due:
                self._start_worker_if_needed(queue, overdue=due_at is not None and timezone.now() - due_at > _PATIENCE)

    def reap_workers(self) -> None:
        """The job of a worker that is known to be dead need not wait for its lease to end."""
        for worker in [worker for worker in self.workers if worker.poll() is not None]:
            _end_leases(worker.pid)
            stop_children([worker])
            del self.workers[worker]

    def _start_threads(self, job_ids: list[int]) -> None:
        self._threads = {pk: thread for pk, thread in self._threads.items() if thread.is_alive()}
        for pk in job_ids:
            if pk not in self._threads and len(self._threads) < _MAX_THREADS:
                self._threads[pk] = threading.Thread(target=_execute_in_thread, args=[pk], daemon=True)
                self._threads[pk].start()

    def _start_worker_if_needed(self, queue: str, *, overdue: bool) -> None:
        present = list(self.workers.values()).count(queue)
        last_had_time_to_start = time.monotonic() - self._started_at[queue] > _PATIENCE.seconds
        if last_had_time_to_start and present < (_MAX_WORKERS_A_QUEUE if overdue else 1):
            self.workers[start_child(work, queue=queue, spare=present > 0)] = queue
            self._started_at[queue] = time.monotonic()


def _end_leases(pid: int) -> None:
    orphans = Job.objects.active().filter(state__in=CLAIMED, worker__startswith=worker_name(pid))
    if orphans.exists():
        orphans.update(next_run_at=timezone.now())


def _execute_in_thread(job_id: int) -> None:
    try:
        execute(job_id)
    except Error as error:
        logger.error("Job %s is held up: %s", job_id, plain_cause(error) or repr(error))
        time.sleep(_PAUSE_AFTER_FAILURE_SECONDS)
    finally:
        connection.close()


@contextmanager
def running_schedule(*, start_workers: bool) -> Iterator[None]:
    schedule, stop = Schedule(start_workers=start_workers), threading.Event()
    loops = [schedule.run, keep_tidy, *(partial(_run_stream, stream) for stream in STREAMS)]
    threads = [threading.Thread(target=_keep_running, args=(loop, stop), daemon=True) for loop in loops]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(timeout=2)
        stop_children(schedule.workers)
        schedule.reap_workers()
        with suppress(Error):
            _end_leases(os.getpid())  # its threads end with this process


def _run_stream(stream: Stream, stop: threading.Event) -> None:
    stream(stop)
    stop.wait()


def _keep_running(loop: Callable[[threading.Event], None], stop: threading.Event) -> None:
    """Neither a lost database nor a lost Redis ends a loop. An outage is logged once a minute."""
    logged_at = float("-inf")
    while not stop.is_set():
        try:
            loop(stop)
        except Exception as error:
            if time.monotonic() - logged_at > _SECONDS_BETWEEN_LOG_LINES:
                logger.error("Background work is held up: %s", plain_cause(error) or repr(error))
                logged_at = time.monotonic()
            stop.wait(_PAUSE_AFTER_FAILURE_SECONDS)
        finally:
            connection.close()
