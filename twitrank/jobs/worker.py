"""The two kinds of worker that the schedule can start. Both leave when idle, and take their loaded models along."""

import os
import time

from django.conf import settings
from django.core.management import call_command

from twitrank.jobs.execution import execute
from twitrank.jobs.models import QUICK, SLOW, Job

_IDLE_SECONDS = 20
_POLL_SECONDS = 0.1
_NICENESS = {QUICK: 5, SLOW: 10}  # people waiting for a page come first


def work(queue: str) -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS[queue])
    if settings.REDIS_URL:
        call_command("rqworker", queue, max_idle_time=_IDLE_SECONDS, verbosity=0)
        return
    busy_at = time.monotonic()
    while time.monotonic() - busy_at < _IDLE_SECONDS:
        due = Job.objects.due().filter(queue=queue).values_list("pk", flat=True)
        if any(map(execute, due)):  # the first that no other worker has
            busy_at = time.monotonic()
        else:
            time.sleep(_POLL_SECONDS)
