from datetime import timedelta

import pytest

from judging.desk.answers import SubmittedAnswer, save_answer
from judging.desk.final_grades import final_grades
from judging.desk.models import Editor
from judging.queries.edits import create_query
from judging.queries.models import Query
from judging.sources.connections import save_keys
from judging.sources.fetches import fetch_query, fetch_timelines
from judging.sources.models import Connection
from tests.factories import make_post
from tests.fake_platforms.bluesky import HANDLE, PASSWORD
from tests.fake_platforms.service import ago
from twitrank.posts.models import Post


@pytest.fixture(params=["x", "bluesky", "mastodon"])
def platform(request):
    return request.param


@pytest.fixture
def service(request, platform):
    service = request.getfixturevalue(platform)
    Connection.change("x", monthly_budget=10)
    save_keys("bluesky", {"handle": HANDLE, "app_password": PASSWORD})
    return service


@pytest.fixture
def message(service):
    return service.publish(service.join("witness"), "#harbour fire", ago(hours=1), reposts=2)


@pytest.fixture
def candidate(platform, message, run_jobs):
    query = Query.objects.create(words="harbour fire")
    fetch_query(query, platform, 10)
    run_jobs()
    return query.candidates.get()


def test_counts_are_read_again_once_settled_and_the_candidate_keeps_its_own(
    settings, service, message, candidate, later
):
    message.reposts = 90
    later(days=1)
    assert Post.objects.get().reposts == 2
    settings.COUNTS_SETTLE_AFTER = timedelta(minutes=30)
    later(days=1)
    candidate.refresh_from_db()
    assert (Post.objects.get().reposts, candidate.reposts) == (90, 2)
    asked = len(service.requests)
    later(days=20)
    assert len(service.requests) == asked


def test_a_deleted_post_loses_its_text_and_keeps_its_grade(settings, service, message, candidate, later):
    save_answer(Editor.named("editor_a"), candidate.query, SubmittedAnswer(candidate=candidate.pk, grade=3))
    settings.COUNTS_SETTLE_AFTER = timedelta(minutes=30)
    later(days=2)
    service.delete(message)
    later(days=30)
    later(hours=1)
    assert (Post.objects.get().text, Post.objects.get().deleted) == ("", True)
    assert final_grades() == {candidate.pk: 3}


def test_a_post_made_private_loses_its_text(service, message, candidate, later):
    message.author.hidden = message.private = True
    later(days=2)
    later(hours=1)
    assert Post.objects.get().text == ""


@pytest.mark.parametrize("platform", ["bluesky", "mastodon"])
def test_a_post_that_is_absent_only_once_is_not_erased(service, message, candidate, later):
    service.messages.remove(message)
    later(days=2)
    service.messages.append(message)
    later(hours=1)
    assert Post.objects.get().text == message.text


def test_an_admin_can_check_all_fetched_posts_now_and_imported_ones_are_left_alone(
    as_admin, platform, service, message, candidate, run_jobs, later
):
    imported = make_post(platform=platform)
    service.delete(message)
    as_admin.post(f"/sources/{platform}/recheck/", {"agreed": "yes"})
    run_jobs()
    later(hours=1)
    assert list(Post.objects.filter(deleted=False)) == [imported]


def test_an_old_post_that_a_query_draws_later_is_checked_for_deletion_too(platform, service, run_jobs, later):
    message = service.publish(service.join("witness"), "#harbour fire at the docks", ago(days=4))
    first = Query.objects.create(words="harbour fire")
    fetch_query(first, platform, 10)
    run_jobs()
    first.candidates.all().delete()
    later(days=30)
    assert create_query("docks").candidates.exists()
    run_jobs()
    service.delete(message)
    later(days=30)
    later(hours=1)
    assert Post.objects.get().text == ""


@pytest.mark.parametrize("platform", ["bluesky"])
def test_deletions_are_followed_while_a_timeline_keeps_failing(service, message, candidate, later):
    service.failing_timelines.append(message.author)
    fetch_timelines([candidate.post.account], 10)
    service.delete(message)
    later(days=2)
    later(hours=1)
    assert Post.objects.get().text == ""
