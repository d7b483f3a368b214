from datetime import timedelta
from importlib import import_module

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from tests.jobs import tasks
from tests.site import Site
from twitrank.jobs.models import QUICK, SLOW, Job, JobState
from twitrank.jobs.queue import RunAgain, enqueue
from twitrank.jobs.registry import TASKS, task

RELEASED_NAMES = import_module("twitrank.jobs.migrations.0004_task_names").NAMES
HEAVY_MODULES = """
import sys, twitrank.urls
from twitrank.jobs.registry import STREAMS, TASKS
print("news.train" in TASKS, len(STREAMS), sorted({"sklearn", "jieba", "tweepy", "rq"} & set(sys.modules)))
"""


def stale_job(**fields):
    return Job.objects.create(task="gone.away", title="Stale", key="k", queue=SLOW, recurring=True, **fields)


def test_a_job_of_an_unknown_task_names_it_and_frees_its_key(db, run_jobs):
    stale_job(next_run_at=timezone.now())
    [job] = run_jobs(may_fail=True)
    assert (job.state, job.is_active) == (JobState.FAILED, False)
    assert "knows no task “gone.away”" in job.message
    enqueue(tasks.greet, title="Greet", key="k")
    assert [job.message for job in run_jobs()] == ["Hello, world"]


@pytest.mark.parametrize("due_in", [timedelta(minutes=-1), timedelta(hours=1)])
def test_waking_a_job_replaces_a_stale_task_with_its_queue_and_checkpoint(db, due_in):
    stale = stale_job(next_run_at=timezone.now() + due_in, checkpoint={"page": 7})
    assert enqueue(tasks.greet, title="Greet", key="k") == stale
    woken = Job.objects.due().values_list("task", "queue", "title", "checkpoint").get()
    assert woken == ("test.greet", QUICK, "Greet", {})


def test_a_running_job_is_followed_by_the_task_that_was_asked_for_last(admin, run_jobs, monkeypatch):
    def be_replaced(progress):
        progress.checkpoint["page"] = 7
        enqueue(tasks.greet, title="Greet", key="k", user=admin)
        raise RunAgain(timezone.now() + timedelta(hours=1))

    monkeypatch.setattr(tasks, "stand_in", be_replaced)
    enqueue(tasks.improvise, title="Work", key="k")
    between, last = run_jobs()
    assert (between.checkpoint, last.message) == ({}, "Hello, world")


def test_two_tasks_cannot_share_a_name():
    with pytest.raises(ValueError, match=r"test\.greet"):
        task("test.greet", queue=QUICK)(print)


def test_the_first_releases_jobs_get_the_names_of_tasks_in_every_state(transactional_db):
    executor, first = MigrationExecutor(connection), [("jobs", "0001_initial")]
    released = executor.migrate(first).apps.get_model("jobs", "Job")
    try:
        for state in ("waiting", "running", "failed", "cancelled", "done"):
            released.objects.bulk_create(released(function=path, state=state) for path in RELEASED_NAMES)
    finally:
        MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())
    names = list(Job.objects.values_list("task", flat=True))
    assert (len(names), len(set(names))) == (5 * 22, 22)
    assert set(names) <= set(TASKS)


def test_a_web_process_knows_the_tasks_without_loading_their_work():
    with Site() as site:
        assert site.python(HEAVY_MODULES) == "True 2 []\n"
