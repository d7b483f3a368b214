"""A training's job and the live model agree, however late it is cancelled."""

import pytest
from django.utils import timezone

from ranking.registry import retraining
from ranking.registry.models import ModelVersion, Retraining
from ranking.registry.signals import model_went_live
from tests.news.town import add_town
from tests.search.graded import SUBJECTS, grade_queries
from twitrank.jobs.execution import execute
from twitrank.jobs.job_progress import JobProgress
from twitrank.jobs.models import Job, JobState
from twitrank.jobs.queue import cancel


@pytest.fixture(params=["news", "ranker", "automatic"])
def training(request, as_admin, tmp_path):
    if request.param == "news":
        add_town(tmp_path)
    else:
        Retraining.objects.create(pk=1, after_grades=10)
        grade_queries(SUBJECTS[:3])
    if request.param == "automatic":
        retraining.schedule_if_due()
    else:
        as_admin.post("/models/train/", {"kind": request.param, "method": "published"})
    job = Job.objects.filter(task__endswith="train").latest("pk")
    Job.objects.filter(pk=job.pk).update(next_run_at=timezone.now())
    return job


def run(job):
    execute(job.pk)
    job.refresh_from_db()
    return job


def test_a_training_that_is_cancelled_while_it_saves_leaves_no_version(training, monkeypatch):
    report = JobProgress.report

    def cancel_at_saving(progress, done, total=None, message=""):
        report(progress, done, total, message)
        if message.startswith("Saving"):
            cancel(training)

    monkeypatch.setattr(JobProgress, "report", cancel_at_saving)
    assert run(training).state == JobState.CANCELLED
    assert not ModelVersion.objects.exists()


@pytest.fixture
def on_going_live():
    receivers = []

    def connect(action):
        receivers.append(lambda **_: action())
        model_went_live.connect(receivers[-1])

    yield connect
    model_went_live.disconnect(receivers[0])


@pytest.mark.parametrize("training", ["news", "ranker"], indirect=True)
def test_a_training_whose_model_goes_live_is_done_whoever_cancels_it(training, on_going_live):
    accepted = []
    on_going_live(lambda: accepted.append(cancel(training)))
    assert (run(training).state, accepted) == (JobState.DONE, [False])
    assert ModelVersion.objects.get().live


@pytest.mark.parametrize("training", ["news", "ranker"], indirect=True)
def test_a_training_that_fails_in_going_live_leaves_no_version(training, on_going_live):
    on_going_live(lambda: 1 / 0)
    assert run(training).state == JobState.FAILED
    assert not ModelVersion.objects.exists()
