"""Why jobs are not running, for the notice on admins' pages. No page waits for Redis to find out."""

import threading
import time
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from twitrank.jobs.models import CLAIMED, QUEUES, Job

_PATIENCE = timedelta(seconds=20)  # time enough to start a worker
_SECONDS_BETWEEN_PINGS = 2

redis_down = threading.Event()  # as of this process's last ping


def watch_redis() -> None:
    """Keep `redis_down` true to life for as long as this process runs."""
    if settings.REDIS_URL:
        threading.Thread(target=_keep_pinging, daemon=True).start()


def _keep_pinging() -> None:
    from twitrank.jobs.delivery import redis_answers  # RQ is loaded only where it is used

    while True:
        if redis_answers():
            redis_down.clear()
        else:
            redis_down.set()
        time.sleep(_SECONDS_BETWEEN_PINGS)


def unattended_queues() -> list[str]:
    """Those in which a job is overdue, though no worker is busy there or has just been."""
    now = timezone.now()
    late = Job.objects.filter(queue__in=QUEUES, next_run_at__lt=now - _PATIENCE)
    overdue = set(late.values_list("queue", flat=True).distinct())
    if not overdue:
        return []
    busy = Q(state__in=CLAIMED, next_run_at__gt=now)
    just_busy = Q(started_at__gt=now - _PATIENCE) | Q(state=Job.State.DONE, finished_at__gt=now - _PATIENCE)
    return sorted(overdue - set(Job.objects.filter(busy | just_busy).values_list("queue", flat=True)))
