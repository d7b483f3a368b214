import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django_rq.management.commands import rqworker
from redis import RedisError

from twitrank.core.errors import UserError
from twitrank.jobs.models import QUEUES
from twitrank.jobs.rq_worker import Worker

_PAUSE_SECONDS = 3


class Command(rqworker.Command):
    help = "Run an RQ worker on the queue `quick`, `slow`, or both. Needs REDIS_URL."
    requires_system_checks: list[str] = []

    def handle(self, *queues: str, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise UserError("REDIS_URL is not set. Without Redis, `twitrank serve` runs the jobs itself.")
        if unknown := set(queues) - set(QUEUES):
            raise UserError(f"There is no queue {unknown.pop()!r}. The queues are {' and '.join(QUEUES)}.")
        if options["burst"] or options["max_jobs"] or options["max_idle_time"]:
            return super().handle(*queues or QUEUES, **options)
        # RQ's worker outlasts a loss of Redis only while it is idle. At any other moment it quits.
        while True:
            with suppress(RedisError, SystemExit):
                super().handle(*queues or QUEUES, **options)
            if Worker.told_to_stop:
                return
            time.sleep(_PAUSE_SECONDS)
