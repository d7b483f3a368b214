"""Removes what would otherwise pile up for as long as a site runs. The schedule calls it."""

import threading

from django.contrib.sessions.backends.db import SessionStore
from django.db import connection

from twitrank.core.sql import chunks
from twitrank.jobs.models import Job
from twitrank.jobs.uploads import discard_stale_uploads
from twitrank.people.models import Invitation

KEPT_JOBS = 2000
_JOBS_AT_ONCE = 100
_FIRST_PAUSE_SECONDS = 60
_PAUSE_SECONDS = 3600


def tidy() -> None:
    discard_stale_uploads()
    SessionStore.clear_expired()
    Invitation.objects.exclude(pk__in=Invitation.objects.open()).delete()
    over = Job.objects.filter(next_run_at=None)
    for keys in chunks(list(over.order_by("-finished_at").values_list("pk", flat=True)[KEPT_JOBS:]), _JOBS_AT_ONCE):
        over.filter(pk__in=keys).delete()


def keep_tidy(stop: threading.Event) -> None:
    pause = _FIRST_PAUSE_SECONDS
    while not stop.wait(pause):
        tidy()
        connection.close()  # it could be cut unnoticed in an hour
        pause = _PAUSE_SECONDS
