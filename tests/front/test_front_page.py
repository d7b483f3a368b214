from datetime import timedelta

import pytest
from django.utils import timezone

from judging.desk.models import Answer, Editor
from judging.queries.candidates import add_candidates
from judging.queries.models import Query
from tests.factories import make_post, make_posts
from twitrank.ops.expiry import daily_expiry
from twitrank.posts import index
from twitrank.posts.models import Post, StoreState

pytestmark = pytest.mark.django_db


def test_an_empty_site_shows_its_admin_the_steps_and_a_reader_none(as_admin, as_reader):
    assert "Upload posts" in as_admin.get("/").text
    assert "Upload posts" not in as_reader.get("/").text


def test_steps_are_ticked_as_they_are_done(as_admin):
    def done():
        stages = as_admin.get("/setup/").context["stages"].values()
        return {step.title for steps in stages for step in steps if step.done}

    before = done()
    make_post()
    assert done() - before == {"Bring in posts"}


def test_without_news_the_latest_query_fills_the_search_column(as_reader):
    make_posts("The ferry ran aground", "A parade passes")
    Query.objects.create(words="ferry")
    assert "ran aground" in as_reader.get("/").text
    assert "passes" in as_reader.get("/?q=parade").text


def test_expiry_removes_only_old_posts_that_nobody_graded(as_admin, run_jobs):
    graded, ungraded = make_posts("ferry aground", "ferry late", created_at=timezone.now() - timedelta(days=31))
    recent = make_post("ferry sails", created_at=timezone.now() - timedelta(days=29))
    query = Query.objects.create(words="ferry", fixed=True)
    add_candidates(query, [graded.pk])
    Answer.objects.create(candidate=query.candidates.get(), editor=Editor.named("editor"), grade=3)

    as_admin.post("/setup/", {"days": 30, "daily": "on"})
    run_jobs()

    assert set(Post.objects.all()) == {graded, recent}
    assert ungraded.pk not in index.find(["ferri"]) and StoreState.current().posts == 2
    assert daily_expiry().is_scheduled
