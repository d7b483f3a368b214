"""Answers that reach the server after something has changed."""

from datetime import timedelta

import pytest
from django.utils import timezone

from judging.desk import query_admin
from judging.desk.history import undo_steps
from judging.desk.models import Answer, Editor
from judging.queries.models import Query
from tests.desk.factories import answer, as_sent, candidates, make_query, reuse_keys, sync
from twitrank.core.errors import UserError

pytestmark = pytest.mark.django_db


@pytest.fixture
def query():
    return make_query(posts=1)


@pytest.fixture
def candidate(query):
    return candidates(query)[0]


def ago(**span):
    return timezone.now() - timedelta(**span)


def form_for(candidate, grade):
    key = candidate.pk
    return {"candidate": key, f"added-{key}": candidate.added_at.isoformat(), f"answer-{key}": grade}


def steps(query):
    return [(step.answer, step.note) for step in undo_steps(Editor.named("editor"), query, 5)]


def test_the_answer_given_last_stands_even_by_a_millisecond(as_editor, query, candidate):
    given = ago(seconds=1)
    sync(as_editor, query, as_sent(candidate, 1, at=given.isoformat()))
    earlier = as_sent(candidate, 3, at=(given - timedelta(milliseconds=1)).isoformat())
    reply = sync(as_editor, query, earlier).json()
    assert (reply["saved"], reply["overtaken"], candidates(query)[0].grade) == ([earlier["token"]], True, 1)


@pytest.mark.parametrize("at", ["9999-12-31T23:59:59-14:00", "0001-01-01T00:00:00+14:00"])
def test_an_answer_with_an_absurd_time_is_saved_and_blocks_no_later_one(as_editor, query, candidate, at):
    assert sync(as_editor, query, as_sent(candidate, 3, at=at)).json()["saved"]
    sync(as_editor, query, as_sent(candidate, 1))
    assert candidates(query)[0].grade == 1


def test_a_stored_answer_from_the_future_can_be_changed_and_is_what_undo_goes_back_to(query, candidate):
    Answer.objects.create(candidate=candidate, editor=Editor.named("editor"), grade=3, at=ago(days=-9))
    answer("editor", candidate, 1)
    assert (candidate.grade, steps(query)) == (1, [("3", "")])


def test_undo_steps_follow_the_order_given_and_leave_out_what_was_undone(query, candidate):
    named = {"added_at": candidate.added_at}
    answer("editor", candidate, 1, token="second", at=ago(seconds=20), **named)
    answer("editor", candidate, 3, token="first", note="Photo", at=ago(seconds=30), **named)
    answer("editor", candidate, "skip", token="third")
    assert steps(query) == [("", ""), ("3", "Photo"), ("1", "")]
    answer("editor", candidate, 1, token="undo", undoes="third")
    assert steps(query) == [("", ""), ("3", "Photo")]


def test_an_answer_is_refused_once_its_keys_belong_to_another_post(as_editor, query, candidate):
    timed_only = {"token": "old", "candidate": candidate.pk, "grade": 2, "at": timezone.now().isoformat()}
    reuse_keys(query)
    reply = sync(as_editor, query, as_sent(candidate, 3), timed_only).json()
    assert (reply["saved"], len(reply["refused"])) == ([], 2)
    page = as_editor.post(f"/judge/{query.pk}/list/", form_for(candidate, 3), follow=True)
    assert "Not saved: The post has been removed" in page.text
    assert not Answer.objects.exists()


def test_a_form_carried_through_a_sign_in_is_not_offered_for_another_post(client, as_editor, query, candidate):
    sign_in = client.post(f"/judge/{query.pk}/", form_for(candidate, 3), follow=True)
    reuse_keys(query)
    page = as_editor.get(sign_in.wsgi_request.GET["next"]).text
    assert "Not saved: The post has been removed" in page and " selected" not in page


def test_a_page_is_dealt_no_posts_of_a_query_that_has_taken_its_key(as_editor, query):
    reuse_keys(query)
    reply = sync(as_editor, query, want=1, query_created_at=query.created_at.isoformat()).json()
    assert (reply["gone"], reply["next"], reply["cards"]) == (True, [], {})


def test_an_answer_to_a_purged_query_is_refused_on_both_paths(as_editor, query, candidate):
    Query.objects.all().delete()
    assert "purged" in sync(as_editor, query, as_sent(candidate, 3)).json()["refused"][0]["cause"]
    page = as_editor.post(f"/judge/{query.pk}/", form_for(candidate, 3), follow=True)
    assert "Not saved: The query has been purged" in page.text


def test_no_answer_is_acknowledged_between_withdrawing_a_query_and_purging_it(as_editor, query, candidate, monkeypatch):
    given = as_sent(candidate, 3, at=timezone.now().isoformat())
    monkeypatch.setattr(query_admin, "purge", lambda *_: None)
    query_admin.withdraw_query(query)
    assert sync(as_editor, query, given).json()["saved"] == []
    with pytest.raises(UserError, match="being purged"):
        query_admin.restore_query(query)


@pytest.mark.parametrize("end", [lambda query: query_admin.set_closed(query, True), query_admin.delete_query])
def test_grading_ends_at_the_moment_of_closing_or_deleting(as_editor, query, candidate, end):
    sync(as_editor, query, want=1)
    in_time = as_sent(candidate, 1, at=timezone.now().isoformat())
    end(query)
    too_late = as_sent(candidate, 3, at=timezone.now().isoformat())
    end(query)
    for _ in range(2):
        assert sync(as_editor, query, too_late, in_time).json()["saved"] == [in_time["token"]]
    assert Answer.objects.get().grade == 1


def test_a_closed_query_takes_no_grade_for_a_post_that_was_passed_over(as_editor, query, candidate):
    answer("editor", candidate, "skip")
    query_admin.set_closed(query, True)
    page = as_editor.post(f"/judge/{query.pk}/list/?show=passed", form_for(candidate, 3), follow=True).text
    assert "Not saved: The query had been closed" in page and "<fieldset disabled" in page
    assert sync(as_editor, query, (candidate.pk, 3)).json()["saved"] == []
    assert Answer.objects.get().kind == "skip"
