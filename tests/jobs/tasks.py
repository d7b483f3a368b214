"""Tasks for the tests."""

import time
from datetime import timedelta
from pathlib import Path

from django.db import OperationalError
from django.utils import timezone

from twitrank.core.errors import UserError
from twitrank.core.sql import select
from twitrank.jobs import queue
from twitrank.jobs.models import Job
from twitrank.jobs.registry import QUICK, task

FAILURES = {
    "user": UserError("There are no grades yet."),
    "bug": ValueError("token=abc123 went wrong"),
    "outage": OperationalError("server closed the connection"),
    "full": OperationalError("database or disk is full"),
    "stop": SystemExit(),
}


@task("test.greet", queue=QUICK)
def greet(progress, name="world"):
    progress.report(1, 2, "Greeting")
    progress.log("half\x00 way")
    return f"Hello, {name}"


@task("test.fail", queue=QUICK)
def fail(progress, how):
    progress.checkpoint["reached"] = progress.checkpoint.get("reached", 0) + 1
    progress.save_checkpoint()
    raise FAILURES[how]


@task("test.wait_for_limit", queue=QUICK)
def wait_for_limit(progress):
    if progress.checkpoint:
        return f"Resumed at {progress.checkpoint['page']}"
    progress.checkpoint["page"] = 7
    raise queue.RunAgain(timezone.now() + timedelta(minutes=15), "Rate limit")


@task("test.be_asked_again", queue=QUICK)
def be_asked_again(progress):
    queue.enqueue(be_asked_again, title="Again", key="again")


@task("test.be_cancelled", queue=QUICK)
def be_cancelled(progress):
    queue.cancel(Job.objects.get())
    progress.report(1)
    return "went on"


@task("test.misspell_a_table", queue=QUICK)
def misspell_a_table(progress):
    select("SELECT * FROM no_such_table")


@task("test.wait_for_file", queue=QUICK)
def wait_for_file(progress, path):
    """Says that it runs by making `path`.started."""
    Path(f"{path}.started").touch()
    while not Path(path).exists():
        time.sleep(0.05)


stand_in = None  # a test puts its own function here


@task("test.improvise", queue=QUICK)
def improvise(progress, **arguments):
    return stand_in(progress, **arguments)
