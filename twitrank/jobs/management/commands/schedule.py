import time
from contextlib import suppress
from typing import Any

from django.conf import settings

from twitrank import commands
from twitrank.jobs.schedule import running_schedule
from twitrank.serving.children import exit_on_termination


class Command(commands.Command):
    help = "Run the schedule, the streams and delivery to RQ alone, beside `serve --web-only` and `rqworker`."

    def handle(self, *args: Any, **options: Any) -> None:
        exit_on_termination()
        # Without Redis no other process could take the jobs.
        with running_schedule(start_workers=not settings.REDIS_URL), suppress(KeyboardInterrupt):
            while True:
                time.sleep(60)
