"""The gate as admins meet it, with rankers. The comparison of news models is in tests/news/test_gate.py."""

import numpy as np
import pytest
from django.utils import translation

from ranking.registry.models import ModelVersion
from ranking.registry.versions import make_live
from ranking.relevance.live_ranker import live_model
from tests.relevance.events import stored_event
from twitrank.core.errors import UserError

pytestmark = pytest.mark.django_db


@pytest.fixture
def spoiled(twitrank):
    """A good ranker is live, and the grades that came since are upside down."""
    for number in range(6):
        stored_event(number)
    twitrank("train", "ranker", "--method", "published")
    for number in range(6, 10):
        stored_event(number, 48, regrade=lambda grade: 3 - grade)
    return ModelVersion.objects.get(live=True)


def newest():
    return ModelVersion.objects.latest("pk")


def test_a_worse_ranker_is_held_back_until_an_admin_makes_it_live(twitrank, spoiled):
    said = twitrank("train", "ranker", "--method", "published")[0]
    assert f"held back. On 10 held-out queries it did worse than ranker {spoiled.pk}" in said
    assert f"twitrank live {newest().pk}" in said
    assert live_model().version == spoiled.pk
    assert twitrank("live")[0].splitlines()[0].endswith("held back")
    twitrank("live", newest().pk)
    assert live_model().version == newest().pk
    with pytest.raises(UserError, match="no version 99"):
        twitrank("live", "99" + "9" * 30)


def test_force_makes_a_worse_ranker_live_and_the_report_says_so(twitrank, spoiled):
    assert "because --force" in twitrank("train", "ranker", "--method", "published", "--force")[0]
    assert newest().live
    assert newest().report["held_out"]["measurements"][0]["finding"] == "Worse"


def test_a_finding_is_stored_in_english_whatever_the_trainers_language(twitrank, spoiled):
    with translation.override("zh-hans"):
        twitrank("train", "ranker", "--method", "published")
    assert newest().report["held_out"]["measurements"][0]["finding"] == "Worse"


def test_a_difference_too_small_to_print_holds_no_ranker_back(twitrank, monkeypatch):
    figures = iter([0.6851, 0.6854])
    monkeypatch.setattr("ranking.relevance.promotion.ndcg_by_query", lambda *_: np.array([next(figures)]))
    for number in range(3):
        stored_event(number)
    assert "no worse than the starter coefficients: nDCG@10 0.685 against 0.685" in twitrank("train", "ranker")[0]
    assert newest().live


def test_naming_another_method_asks_for_it_and_leaving_it_out_does_not(twitrank, monkeypatch):
    monkeypatch.setattr("ranking.relevance.promotion.Measurement.is_worse", True)
    for number in range(3):
        stored_event(number)
    for arguments, goes_live in (
        ([], False),
        (["--method", "logistic"], False),
        (["--method", "published"], True),
        ([], False),
        (["--method", "logistic"], True),
    ):
        twitrank("train", "ranker", *arguments)
        assert newest().live == goes_live, arguments


def test_with_too_little_to_judge_by_a_ranker_trained_by_hand_goes_live_and_says_so(twitrank):
    stored_event(0)
    said = twitrank("train", "ranker")[0]
    assert "could not be compared with the starter coefficients" in said
    assert "because it was trained by hand" in said
    assert newest().live


def test_the_job_and_the_pages_say_why_and_offer_to_overrule(as_admin, spoiled, run_jobs):
    as_admin.post("/models/train/", {"kind": "ranker", "method": "published"})
    [job] = [job for job in run_jobs() if job.task == "relevance.train"]
    assert "held back" in job.message
    assert "it did worse than" in as_admin.get("/models/").text
    report = newest().get_absolute_url()
    assert "Make live anyway" in as_admin.get(report).text
    as_admin.post(f"/models/{newest().pk}/live/")
    assert newest().live
    assert "An admin made it live" in as_admin.get(report).text


def test_training_replaces_a_live_ranker_that_cannot_be_read(twitrank):
    stored_event(0)
    make_live(ModelVersion.objects.create(kind="ranker", method="logistic", arrays=b"damaged"))
    assert "the live model cannot be read" in twitrank("train", "ranker")[0]
    assert live_model().version == newest().pk
