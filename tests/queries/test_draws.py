from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from judging.desk.answers import SubmittedAnswer, save_answer
from judging.desk.models import Editor
from judging.queries import draws
from judging.queries.edits import create_query, update_query
from judging.queries.models import Query
from tests.factories import NOON, make_post, make_posts
from twitrank.jobs.models import Job
from twitrank.posts import spread

pytestmark = pytest.mark.django_db


def texts_of(query):
    return set(query.candidates.values_list("post__text", flat=True))


def distinct(words, count):
    return [f"{words} report{number} witness{number}" for number in range(count)]


def test_a_post_needs_most_of_the_words_in_any_inflection():
    make_posts("Fires close the harbour", "Harbour evacuated", "Fire sale", "Quiet day")
    assert texts_of(create_query("harbour fire evacuated")) == {"Fires close the harbour", "Harbour evacuated"}


@pytest.mark.parametrize("words", ["武汉 暴雨", "武汉暴雨", "武汉 雨"])
def test_chinese_words_match_inside_longer_runs_in_stored_and_new_posts(words, run_jobs):
    earlier = create_query(words)
    make_posts("武汉市今天下暴雨", "武汉的樱花开了", "北京暴雨预警")
    run_jobs()
    assert texts_of(create_query(words)) == texts_of(earlier) == {"武汉市今天下暴雨"}


def test_the_window_is_two_weeks_from_the_start():
    for days in (-1, 0, 13, 15):
        make_post(f"flood on day {days}", created_at=NOON + timedelta(days=days))
    assert texts_of(create_query("flood", event_time=NOON)) == {"flood on day 0", "flood on day 13"}


def test_a_language_keeps_the_others_out():
    make_posts("Tesla recall widens", "Tesla 宣布召回部分车辆")
    assert texts_of(create_query("Tesla", language="zh")) == {"Tesla 宣布召回部分车辆"}


def test_the_limit_goes_to_the_fullest_matches_and_copies_take_no_room():
    full = distinct("harbour fire evacuated", 3)
    make_posts(*full, full[0], *distinct("harbour fire", 5))
    query = create_query("harbour fire evacuated", candidate_limit=3)
    assert (texts_of(query), query.candidates.count()) == (set(full), 4)


def test_a_big_event_is_drawn_from_its_first_hours_too(monkeypatch):
    monkeypatch.setattr(draws, "_POOL", 40)
    make_posts(*distinct("flood early", 30), created_at=NOON + timedelta(hours=1))
    make_posts(*distinct("flood late", 90), created_at=NOON + timedelta(days=10))
    assert {text.split()[1] for text in texts_of(create_query("flood", event_time=NOON, candidate_limit=20))} == {
        "early",
        "late",
    }


def test_a_query_without_a_start_is_drawn_from_the_whole_span(monkeypatch):
    monkeypatch.setattr(draws, "_POOL", 40)
    monkeypatch.setattr(spread, "_NEWEST", 40)
    monkeypatch.setattr(spread, "_AFTER_A_LEAP", 2)
    for month in range(5):
        make_posts(*distinct(f"flood month{month}", 60), created_at=NOON + timedelta(days=30 * month))
    months = Counter(text.split()[1] for text in texts_of(create_query("flood", candidate_limit=20)))
    assert len(months) == 5


def test_a_flood_of_reposts_leaves_room_for_the_reports_before_it():
    reports = distinct("harbour fire", 200)
    make_posts(*reports)
    make_posts(*["RT @star: what a harbour fire"] * 2500)
    assert texts_of(create_query("harbour fire")) == {*reports, "RT @star: what a harbour fire"}


def test_matching_posts_are_added_as_they_arrive(run_jobs):
    query = create_query("harbour fire", event_time=NOON)
    make_posts("Harbour fire spreads", "Harbour walk")
    make_post("Harbour fire of old", created_at=NOON - timedelta(days=1))
    run_jobs()
    assert texts_of(query) == {"Harbour fire spreads"}


def test_topping_up_works_through_a_backlog_and_stops_at_twice_the_limit(run_jobs, monkeypatch):
    monkeypatch.setattr(draws, "_BATCHES_A_TURN", 2)
    query = create_query("flood", candidate_limit=3)
    for text in distinct("flood", 9):
        make_post(text)
    run_jobs()
    assert query.candidates.count() == 6
    assert not Job.objects.active().filter(key="top-up").exists()


@pytest.mark.parametrize("state", [{"fixed": True}, {"closed_at": timezone.now()}, {"deleted_at": timezone.now()}])
def test_imported_closed_and_deleted_queries_are_not_topped_up(run_jobs, state):
    still, growing = Query.objects.create(words="flood", **state), create_query("flood")
    make_post("flood")
    run_jobs()
    assert (still.candidates.count(), growing.candidates.count()) == (0, 1)


def test_an_imported_list_ignores_edits_and_grows_only_when_asked(as_admin):
    make_post("storm")
    query = Query.objects.create(words="flood", fixed=True)
    query.words = "storm"
    assert update_query(query, ["words"]) == (0, 0)
    as_admin.post(f"/queries/{query.pk}/draw/")
    assert texts_of(query) == {"storm"}


def test_an_edit_drops_what_no_longer_matches_but_never_a_graded_post():
    graded, _, _ = make_posts("flood graded", "flood untouched", "storm")
    query = create_query("flood")
    save_answer(
        Editor.named("editor_a"), query, SubmittedAnswer(candidate=query.candidates.get(post=graded).pk, grade=2)
    )
    query.words = "storm"
    assert update_query(query, ["words"]) == (1, 1)
    assert texts_of(query) == {"flood graded", "storm"}
