import os
import re
from argparse import ArgumentParser
from datetime import timedelta

import pytest
from django.utils import timezone

from judging.desk.models import Answer
from judging.queries.models import Query, Suggestion
from ranking.front.demo.builder import build
from ranking.front.demo.script import DEMO_LANGUAGES, Script
from tests.factories import NOON
from twitrank.core.progress import Progress
from twitrank.jobs.models import Job
from twitrank.ops.server.options import add_serve_arguments, serve_environment
from twitrank.posts.models import Account, Post

_POSTS_IN_HALF_A_MINUTE = 3


def test_the_demo_is_a_trained_site_with_work_left_to_do(as_admin, run_jobs, settings):
    settings.DEMO = True
    build(Progress())
    run_jobs()

    assert Query.objects.count() == 12
    assert Query.objects.filter(candidates__needed__gt=0).distinct().count() == 3
    assert Answer.objects.exists() and not Answer.objects.filter(editor__model_labelled=False).exists()
    assert Suggestion.objects.filter(outlets__gt=1).exists()
    assert timezone.now() - Post.objects.latest("pk").created_at < timedelta(hours=1)
    assert all("Fictional" in account.description or "虚构" in account.description for account in Account.objects.all())
    assert "Port Merrow" in as_admin.get("/").text
    stories = as_admin.get("/api/news").text
    assert "Skerrow" in stories and "ramen" not in stories
    events = as_admin.get("/api/events").json()["events"]
    assert sum(len(event["stories"]) > 1 for event in events) >= 4
    assert "Merrow Courier" in as_admin.get("/experts/?language=en").text
    assert "青屿日报" in as_admin.get("/experts/?language=zh").text

    picture = re.search(r"/pictures/[\d/]+", as_admin.get("/search/", {"q": "Skerrow ferry", "pictures": 1}).text)[0]
    assert as_admin.get(f"{picture}small.jpg")["Content-Type"] == "image/jpeg"
    assert "Please check the cause" in as_admin.get("/inbox/").text
    for _ in range(_POSTS_IN_HALF_A_MINUTE):
        Job.objects.filter(key="demo").update(next_run_at=timezone.now())
        run_jobs()
    assert "paint works" in as_admin.get("/inbox/").text


def test_an_earlier_days_demo_is_set_aside_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("TWITRANK_HOME", str(tmp_path))
    add_serve_arguments(parser := ArgumentParser())
    (built := tmp_path / "demo" / "built").parent.mkdir()
    built.touch()
    assert serve_environment(parser, ["--demo"])["TWITRANK_HOME"] == str(built.parent)
    assert built.exists()
    os.utime(built, (NOON.timestamp(), NOON.timestamp()))
    assert serve_environment(parser, ["--demo"])["TWITRANK_HOME"] == str(built.parent)
    assert [path.parent.name[:12] for path in tmp_path.glob("*/built")] == ["demo-2026-03"]


@pytest.mark.parametrize("language", DEMO_LANGUAGES)
def test_the_script_leaves_no_placeholder_and_links_to_no_real_site(language):
    script = Script(language, NOON)
    texts = [post.text for post in script.posts] + script.outside_headlines
    assert not [text for text in texts if any(mark in text for mark in ("{", "}", "LINK"))]
    assert all(post.link.split("/")[2].endswith(".example") for post in script.posts if post.link)
    assert script.posts == Script(language, NOON).posts


@pytest.mark.parametrize("language", DEMO_LANGUAGES)
def test_the_earlier_posts_do_not_repeat_each_other(language):
    earlier = [post.text for post in Script(language, NOON).posts if NOON - post.created_at > timedelta(days=2)]
    assert len(set(earlier)) > 0.98 * len(earlier)
