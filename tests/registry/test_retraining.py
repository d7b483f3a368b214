import numpy as np
import pytest
from django.utils import timezone

from ranking.registry import retraining
from ranking.registry.models import ModelVersion, Retraining
from ranking.relevance import promotion
from ranking.relevance.training import train
from tests.search.graded import POSTS_A_QUERY, SUBJECTS, grade_queries
from twitrank.core.progress import Progress
from twitrank.jobs.models import Job


@pytest.fixture
def retrain_after(db, run_jobs):
    """Grades some queries, lets the pause go by, and gives the retraining jobs that then ran."""
    Retraining.objects.create(pk=1, after_grades=4 * POSTS_A_QUERY)

    def grade(subjects):
        grade_queries(subjects)
        run_jobs()
        Job.objects.active().filter(key=retraining.JOB_KEY).update(next_run_at=timezone.now())
        return [job for job in run_jobs() if job.key == retraining.JOB_KEY]

    return grade


def test_it_retrains_once_there_are_enough_new_grades_and_then_counts_afresh(retrain_after):
    assert not retrain_after(SUBJECTS[:3])
    assert len(retrain_after(SUBJECTS[3:4])) == 1
    version = ModelVersion.objects.get()
    assert version.automatic
    assert version.live == version.report["held_out"]["passed"]
    assert not retrain_after(SUBJECTS[4:7])


@pytest.mark.parametrize("better", [True, False])
def test_the_new_version_goes_live_only_if_it_does_as_well(retrain_after, as_admin, monkeypatch, better):
    def live_scores(experiment, live):
        scores = experiment.comparison.scores["search"][0] if better else [each.grades for each in experiment.examples]
        return dict(enumerate(map(np.asarray, scores)))

    monkeypatch.setattr(promotion, "_incumbent_scores", live_scores)
    retrain_after(SUBJECTS)
    assert ModelVersion.objects.get().live == better
    page = as_admin.get("/models/").text
    assert ("Held back" in page) != better
    assert "held-out queries" in page


def test_a_training_by_hand_makes_the_planned_one_needless(retrain_after, run_jobs):
    grade_queries(SUBJECTS[:4])
    run_jobs()
    train(Progress())
    [job] = retrain_after([])
    assert job.message.startswith("Skipped")
    assert ModelVersion.objects.count() == 1


def test_an_admin_can_switch_it_off_and_on(retrain_after, as_admin):
    as_admin.post("/models/", {"after_grades": 10})
    assert not retrain_after(SUBJECTS[:1])
    assert "errorlist" in as_admin.post("/models/", {"enabled": "on", "after_grades": 0}).text
    as_admin.post("/models/", {"enabled": "on", "after_grades": 10})
    assert len(retrain_after([])) == 1


def test_the_page_announces_a_run_only_while_it_would_train(retrain_after, as_admin):
    Retraining.objects.update_or_create(pk=1, defaults={"after_grades": 10})
    grade_queries(SUBJECTS[:6])
    retraining.schedule_if_due()
    assert "Next run" in as_admin.get("/models/").text
    train(Progress())
    assert "Next run" not in as_admin.get("/models/").text
