import numpy as np
import pytest

from ranking.registry import versions
from ranking.registry.models import ModelVersion
from ranking.registry.versions import load_live, make_live, previous_live, save_version
from twitrank.core.errors import UserError
from twitrank.jobs.models import Job

pytestmark = pytest.mark.django_db


def saved(kind="ranker", live=False, **fields):
    version = save_version(kind, "logistic", model={"weights": np.arange(3)}, **fields)
    if live:
        make_live(version)
    return version


def live_keys():
    return set(ModelVersion.objects.filter(live=True).values_list("pk", flat=True))


def test_one_version_of_each_kind_is_live_and_is_built_once():
    built = []

    def build(version):
        built.append(version.pk)
        return version.read_model()["weights"].tolist()

    assert load_live("ranker", build) is None
    first, news = saved(live=True), saved("news", live=True)
    assert load_live("ranker", build) == load_live("ranker", build) == [0, 1, 2]
    second = saved(live=True)
    load_live("ranker", build)
    assert (built, live_keys()) == ([first.pk, second.pk], {second.pk, news.pk})


def test_a_rollback_skips_what_was_held_back_and_a_second_click_does_nothing(as_admin):
    first, second, _, fourth = saved(live=True), saved(live=True), saved(automatic=True), saved(live=True)
    assert f"Roll back to ranker {second.pk}" in as_admin.get("/models/").text
    for _ in range(2):
        as_admin.post(f"/models/{second.pk}/live/")
        assert live_keys() == {second.pk}
    assert previous_live("ranker") == first
    as_admin.post(f"/models/{fourth.pk}/live/")
    assert previous_live("ranker") == second


def test_the_first_ranker_rolls_back_to_the_starter(as_admin):
    saved(live=True)
    news = saved("news", live=True)
    assert "Roll back to the starter coefficients" in as_admin.get("/models/").text
    as_admin.post("/models/starter/")
    assert live_keys() == {news.pk}


def test_the_live_version_cannot_be_deleted_and_a_deleted_one_cannot_go_live(as_admin):
    old, live = saved(live=True), saved(live=True)
    assert as_admin.post(f"/models/{live.pk}/delete/").status_code == 400
    as_admin.post(f"/models/{old.pk}/delete/")
    with pytest.raises(UserError, match="deleted"):
        make_live(old)
    assert live_keys() == {live.pk} == set(ModelVersion.objects.values_list("pk", flat=True))


def test_old_automatic_versions_go_but_never_the_live_one_or_the_way_back(monkeypatch):
    monkeypatch.setattr(versions, "KEPT_AUTOMATIC", 2)
    kept = [saved(), saved(live=True, automatic=True), saved(live=True, automatic=True)]
    held_back = [saved(automatic=True) for _ in range(4)]
    assert list(ModelVersion.objects.order_by("pk")) == kept + held_back[-2:]


def test_a_train_button_starts_one_job_however_often_it_is_pressed(as_admin):
    replies = [as_admin.post("/models/train/", {"kind": "news", "method": "published"}) for _ in range(2)]
    job = Job.objects.get(task="news.train")
    assert job.arguments == {"method": "published"}
    assert [reply.url for reply in replies] == [f"/models/?job={job.pk}"] * 2
    assert as_admin.post("/models/train/", {"kind": "news", "method": "boosted"}).status_code == 400


def test_more_versions_take_no_more_queries(as_admin, count_queries):
    def add():
        for kind in ("ranker", "news") * 2:
            saved(kind, live=True, trained_on={"posts": 1200})

    add()
    few = count_queries(as_admin, "/models/")
    add()
    assert count_queries(as_admin, "/models/") == few
    assert "1,200 posts" in as_admin.get("/models/").text
