import time
from contextlib import suppress
from typing import Any

from django.conf import settings

from twitrank.core import commands
from twitrank.core.processes import exit_on_termination
from twitrank.jobs.schedule import running_schedule


class Command(commands.Command):
    help = "Run the schedule, the streams and delivery to RQ alone, beside `serve --web-only` and `rqworker`."

    def handle(self, *args: Any, **options: Any) -> None:
        exit_on_termination()
        # Without Redis no other process could take the jobs.
        with running_schedule(start_workers=not settings.REDIS_URL), suppress(KeyboardInterrupt):
            while True:
                time.sleep(60)
