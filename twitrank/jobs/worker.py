"""The two kinds of worker that the schedule can start. Both leave when idle, and take their loaded models along."""

import os
import time
from datetime import timedelta

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from twitrank.jobs.execution import execute
from twitrank.jobs.models import QUICK, SLOW, Job

_IDLE_SECONDS = 20
_POLL_SECONDS = 0.1
_HEAD_START = timedelta(seconds=3 * _POLL_SECONDS)
_NICENESS = {QUICK: 5, SLOW: 10}  # people waiting for a page come first


def work(queue: str, spare: bool = False) -> None:
    """A spare worker leaves to the first what that is free to take, so that only one of them keeps loading models."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS[queue])
    if settings.REDIS_URL:
        call_command("rqworker", queue, max_idle_time=_IDLE_SECONDS, verbosity=0)
        return
    busy_at = time.monotonic()
    while time.monotonic() - busy_at < _IDLE_SECONDS:
        due = Job.objects.due().filter(queue=queue)
        if spare:
            due = due.filter(next_run_at__lte=timezone.now() - _HEAD_START)
        if any(map(execute, due.values_list("pk", flat=True))):  # the first that no other worker has
            busy_at = time.monotonic()
        else:
            time.sleep(_POLL_SECONDS)
