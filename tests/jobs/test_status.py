from datetime import timedelta

import pytest
from django.utils import timezone

from tests.jobs import tasks
from twitrank.jobs import status
from twitrank.jobs.models import QUICK, SLOW, Job, JobState
from twitrank.jobs.queue import enqueue

NOTICE = "No worker is taking the quick "


def in_seconds(seconds):
    return timezone.now() + timedelta(seconds=seconds)


@pytest.fixture
def overdue(db):
    return enqueue(tasks.greet, title="Greet", at=in_seconds(-600))


def test_admin_pages_say_that_no_worker_runs_until_one_does(overdue, as_admin, as_editor, run_jobs, settings):
    for address in ("/jobs/", overdue.get_absolute_url(), "/models/", "/experts/", "/imports/"):
        assert NOTICE in as_admin.get(address).text
    assert NOTICE not in as_editor.get("/account/").text
    settings.REDIS_URL = "redis://127.0.0.1:1"
    assert "twitrank rqworker quick" in as_admin.get("/jobs/").text
    run_jobs()
    assert NOTICE not in as_admin.get("/jobs/").text


def test_a_job_that_has_only_just_fallen_due_is_no_alarm(db):
    enqueue(tasks.greet, title="Greet")
    assert status.unattended_queues() == []


@pytest.mark.parametrize(
    ("state", "queue", "times", "unattended"),
    [
        (JobState.RUNNING, QUICK, {"started_at": -600, "next_run_at": 600}, []),
        (JobState.DONE, QUICK, {"started_at": -600, "finished_at": 0}, []),
        (JobState.WAITING, QUICK, {"started_at": 0, "next_run_at": 600}, []),
        (JobState.RUNNING, SLOW, {"started_at": -600, "next_run_at": 600}, [QUICK]),
        (JobState.RUNNING, QUICK, {"started_at": -600, "next_run_at": -1}, [QUICK]),
        (JobState.CANCELLED, QUICK, {"finished_at": 0}, [QUICK]),
    ],
)
def test_waiting_behind_a_live_worker_is_no_alarm(overdue, state, queue, times, unattended):
    Job.objects.create(state=state, queue=queue, **{name: in_seconds(seconds) for name, seconds in times.items()})
    assert status.unattended_queues() == unattended
