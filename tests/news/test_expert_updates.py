from datetime import timedelta

import pytest
from django.utils import timezone

from ranking.news.methods.set_aside import SetAside
from ranking.news.models import Expert, NewsLabel
from ranking.news.scorer import live_scorer
from ranking.news.training import expert_updates
from ranking.news.training.expert_updates import update_expert, update_experts
from ranking.news.training.pins_and_bans import choose, find_account
from ranking.news.training.trainer import train
from tests.factories import make_posts
from tests.news.town import Log, add_town, reports
from twitrank.jobs.models import Job
from twitrank.jobs.queue import cancel

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def trained(db, tmp_path):
    add_town(tmp_path)
    train(Log(), "published")


def harbour():
    return Expert.objects.get(account__handle="harbour_news")


def news_seen():
    return [member.sums[[0]].sum() for member in live_scorer().models["en"].experts.ensemble.members]


def test_an_expert_who_posts_is_updated_by_a_job_and_the_rest_are_not(run_jobs):
    run_jobs()
    waiting = Job.objects.active().filter(key="update experts")
    waiting.delete()
    make_posts("just a resident")
    run_jobs()
    assert not waiting.exists()

    version, before = live_scorer().version, news_seen()
    make_posts(*reports(3), author="harbour_news")
    run_jobs()
    waiting.update(next_run_at=timezone.now())
    assert [job.message for job in run_jobs()] == ["1 of 2 experts learned from 3 new posts."]
    grew = [now > then for now, then in zip(news_seen(), before, strict=True)]
    assert grew == [index == harbour().member_index for index in range(2)]
    assert live_scorer().version == version


def test_updates_add_up_and_each_post_counts_once():
    make_posts(*reports(3), author="harbour_news")
    stale = harbour()
    update_experts(Log())
    once = news_seen()
    assert update_expert(stale, live_scorer().trained["en"].experts, SetAside([])) == 0
    assert update_experts(Log()).startswith("0 of 2")
    assert news_seen() == once

    make_posts(*reports(3), author="harbour_news")
    update_experts(Log())
    index = harbour().member_index
    as_trained = live_scorer().trained["en"].experts.ensemble.members[index].sums[[0]].sum()
    assert news_seen()[index] - as_trained == pytest.approx(2 * (once[index] - as_trained), rel=1e-3)
    assert harbour().later_posts == 6


def test_an_expert_learns_nothing_that_is_marked_not_news_or_dated_in_the_future(editor):
    NewsLabel.objects.create(post=make_posts("Win a mug!", author="harbour_news")[0], is_news=False, editor=editor)
    make_posts(*reports(1), author="harbour_news", created_at=timezone.now() + timedelta(days=400))
    make_posts(*reports(1), author="harbour_news")
    update_experts(Log())
    assert harbour().later_posts == 1


def test_a_banned_expert_stops_learning():
    choose([find_account("harbour_news")], pinned=False)
    make_posts(*reports(3), author="harbour_news")
    update_experts(Log())
    assert harbour().later_posts == 0


def test_a_cancelled_update_teaches_no_more_experts(run_jobs, monkeypatch):
    def cancel_first():
        cancel(Job.objects.get(key="update experts"))
        return live_scorer()

    make_posts(*reports(3), author="harbour_news")
    run_jobs()
    monkeypatch.setattr(expert_updates, "live_scorer", cancel_first)
    Job.objects.filter(key="update experts").update(next_run_at=timezone.now())
    assert ([job.state for job in run_jobs()], harbour().later_posts) == (["cancelled"], 0)
