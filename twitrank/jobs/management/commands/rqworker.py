from typing import Any

from django.conf import settings
from django_rq.management.commands import rqworker

from twitrank.errors import UserError
from twitrank.jobs.models import QUEUES


class Command(rqworker.Command):
    help = "Run an RQ worker on the queue `quick`, `slow`, or both. Needs REDIS_URL."
    requires_system_checks: list[str] = []

    def handle(self, *queues: str, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise UserError("REDIS_URL is not set. Without Redis, `twitrank serve` runs the jobs itself.")
        if unknown := set(queues) - set(QUEUES):
            raise UserError(f"There is no queue {unknown.pop()!r}. The queues are {' and '.join(QUEUES)}.")
        super().handle(*queues or QUEUES, **options)
