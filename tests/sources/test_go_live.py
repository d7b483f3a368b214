import random
from datetime import timedelta

import pytest

from judging.feeds.subscriptions import PRESETS
from judging.sources import connections
from judging.sources.models import Fetch
from ranking.front.golive import steps
from ranking.front.golive.outlets import find_outlets
from ranking.news.models import Expert
from ranking.news.training.gate import Gate
from ranking.registry.gate import Finding, Verdict
from tests.fake_platforms.fixtures import eventually
from tests.fake_platforms.service import Answer, ago
from tests.loopback import running_server
from twitrank.jobs.models import Job
from twitrank.jobs.queue import retry
from twitrank.posts.models import Account, Post

WHO = ("Police", "Officials", "Ministers", "Rescuers", "Prosecutors", "Regulators", "Doctors")
DID = ("confirm", "report", "investigate", "announce inquiry into", "warn of")
WHAT = (
    "bridge collapse",
    "harbour fire",
    "election fraud",
    "flood deaths",
    "bank failure",
    "rail strike",
    "court ruling",
)
WHERE = ("Lisbon", "Ohio", "Kenya", "Osaka", "Peru", "Wales")
MOODS = ("omg i love", "ugh i really need", "lol i miss", "honestly i want", "i can't stop thinking about")
THINGS = ("my cat", "coffee", "this song", "pizza", "my bed", "you guys", "that movie")


def headline(draw):
    return f"{draw(WHO)} {draw(DID)} {draw(WHAT)} in {draw(WHERE)}"


@pytest.fixture
def feeds(monkeypatch):
    """The offered feeds, replaced by one on loopback."""
    draw = random.Random(1).choice
    items = "".join(f"<item><title>{headline(draw)}</title></item>" for _ in range(80))
    with running_server() as server:
        for name in list(PRESETS):
            monkeypatch.delitem(PRESETS, name)
        feed = f'<rss version="2.0"><channel><title>Wire</title>{items}</channel></rss>'
        monkeypatch.setitem(PRESETS, "Wire", server.serve("/feed", feed.encode()))
        yield server


@pytest.fixture
def outlets(bluesky, feeds, monkeypatch):
    monkeypatch.setattr(steps, "ORDINARY_POSTS", 150)
    chance = random.Random(2)
    outlets = [
        bluesky.join(name, "World news", followers=90_000, verified=True)
        for name in ("wire_desk", "city_desk", "night_desk")
    ]
    for outlet in outlets:
        for number in range(80):
            bluesky.publish(outlet, headline(chance.choice), ago(hours=2 * number + 2), reposts=chance.randrange(300))
    bluesky.join("joke_desk", "Parody news", followers=500_000)
    bluesky.join("hobbyist", "I read the news", followers=12)
    bluesky.stream.starts_at = len(bluesky.stream.events)
    for number in range(200):
        text = f"{chance.choice(MOODS)} {chance.choice(THINGS)} and {chance.choice(THINGS)}"
        bluesky.publish(bluesky.join(f"person_{number}"), text, language="en" if number % 10 else "pt")
    return outlets


def run_to_the_end(run_jobs):
    job = Job.objects.get(key=steps.JOB_KEY)
    for _ in range(30):
        run_jobs(may_fail=True)
        job.refresh_from_db()
        if not job.is_active:
            break
        Job.objects.filter(pk=job.pk).update(next_run_at=job.next_run_at - timedelta(minutes=1))
    return job


def test_one_click_leads_from_an_empty_site_to_live_news(as_admin, bluesky, feeds, outlets, streaming, run_jobs):
    assert as_admin.get("/golive/").status_code == 200
    assert bluesky.requests == feeds.requests == []
    as_admin.post("/golive/")
    as_admin.post("/golive/")
    job = run_to_the_end(run_jobs)
    assert job.state == "done", job.message
    assert "The news page is live" in as_admin.get("/golive/").content.decode()
    followed = Fetch.objects.filter(kind="poll").exclude(due_at=None)
    assert {fetch.account.handle for fetch in followed} == {outlet.handle for outlet in outlets}
    assert not Account.objects.filter(handle__regex="joke|hobbyist").exists()
    assert not Post.objects.filter(language="pt").exists()
    assert {request.authorization for request in bluesky.requests} == {""}

    connections = len(bluesky.stream.subscriptions)
    with streaming():
        eventually(lambda: len(bluesky.stream.subscriptions) > connections)
        bluesky.publish(outlets[0], "Nine killed as the Zambezi bursts its banks at Livingstone, police say")
        eventually(Post.objects.filter(text__contains="Zambezi").exists)
    run_jobs()
    page = as_admin.get("/news/").content.decode()
    assert "Zambezi" in page
    assert "my cat" not in page


def test_dead_feeds_are_named_and_the_site_goes_live_without_them(as_admin, feeds, outlets, run_jobs):
    del feeds.routes["/feed"]
    as_admin.post("/golive/")
    job = run_to_the_end(run_jobs)
    assert job.state == "done" and "Wire: The server answered 404" in job.log
    assert Expert.objects.count() == len(outlets)


def test_the_outlets_are_followed_even_if_the_starter_stays_live(as_admin, outlets, run_jobs, monkeypatch):
    monkeypatch.setattr(Gate, "verdict", lambda gate: Verdict(Finding.WORSE, "It did worse.", None))
    as_admin.post("/golive/")
    assert run_to_the_end(run_jobs).state == "done"
    assert not Expert.objects.filter(version__live=True).exists()
    followed = Fetch.objects.filter(kind="poll").exclude(due_at=None)
    assert {fetch.account.handle for fetch in followed} == {outlet.handle for outlet in outlets}


def test_one_refused_search_does_not_end_the_search_for_outlets(bluesky, outlets, monkeypatch):
    search_actors = bluesky.search_actors

    def refuse_the_first(request):
        if len(bluesky.asked("searchActors")) == 1:
            raise Answer(403, {"error": "Forbidden"})
        return search_actors(request)

    monkeypatch.setattr(bluesky, "search_actors", refuse_the_first)
    with connections.connected("bluesky") as client:
        assert {account.handle for account in find_outlets(client)} == {outlet.handle for outlet in outlets}


def test_a_retry_goes_on_from_the_step_that_failed(as_admin, bluesky, outlets, run_jobs):
    bluesky.stream.down = True
    as_admin.post("/golive/")
    job = run_to_the_end(run_jobs)
    assert "Stopped here" in as_admin.get("/golive/").content.decode()
    bluesky.stream.down, searches = False, len(bluesky.asked("searchActors"))
    retry(job)
    assert run_to_the_end(run_jobs).state == "done"
    assert len(bluesky.asked("searchActors")) == searches


def test_a_stream_that_stays_down_ends_the_job_with_its_cause(as_admin, bluesky, outlets, run_jobs):
    bluesky.stream.down = True
    as_admin.post("/golive/")
    job = run_to_the_end(run_jobs)
    assert (job.state, job.message) == ("failed", "Bluesky's stream answered with status 503.")


def test_with_bluesky_switched_off_nothing_starts(as_admin):
    assert "switched off" in as_admin.post("/golive/", follow=True).content.decode()
    assert not Job.objects.exists()


def test_one_timeline_that_keeps_failing_does_not_keep_the_site_from_going_live(as_admin, bluesky, outlets, later):
    bluesky.failing_timelines.append(outlets[0])
    as_admin.post("/golive/")
    for _ in range(10):
        later(minutes=5)
    job = Job.objects.get(key=steps.JOB_KEY)
    assert job.state == "done", job.message
    assert "Timelines that keep failing: 1" in job.log
