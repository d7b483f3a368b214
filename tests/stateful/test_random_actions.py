"""Random series of what people do, checked against a plain model after every step."""

import pytest

from tests.news.newsroom import newsroom_fixture  # noqa: F401
from tests.stateful.actions import Site, events_of_topics, exported, group_with_siblings
from tests.stateful.expected import POSTS, Row, text_of, topic_of
from tests.stateful.expected_events import GRAVITY
from twitrank.posts.models import Account

STEPS = 70


def check_posts(site, expected):
    """Nothing is lost, nothing erased is back, and an undone import has left nothing."""
    rows = {row["id"]: row for row in exported("posts") if row["text"]}
    assert expected.must_hold() <= rows.keys() <= expected.may_hold()
    for post, row in rows.items():
        assert row["text"] == text_of(post)
        if topic_of(post) not in expected.worked_on:
            assert Row(row["author"], row["likes"]) == expected.merged_row(post), post
    expected.stored = set(rows)


def check_grades(expected):
    graded = [row for row in exported("judgments") if row["kind"] == "grade" and row["grade"]]
    assert {(row["post_id"], row["editor"]): int(row["grade"]) for row in graded} == expected.grades


def check_news(site, expected):
    stories = site.get("/api/news?order=latest").json()["stories"]
    shown = {topic_of(story["post"]["id"]): story for story in stories}
    assert len(shown) == len(stories)
    for topic, story in shown.items():
        assert story["post"]["id"] in expected.stored
        assert not expected.is_hidden(topic)
        assert expected.decided(story["post"]["id"], "is_news") is not False
        assert story["mark"] == expected.mark_of(topic) or not expected.events.is_sure_of(topic)
    news = {topic_of(post) for post in expected.stored if expected.is_news(post)}
    assert {topic for topic in news if not expected.is_hidden(topic)} <= shown.keys()
    assert shown.keys() <= news | expected.worked_on  # no model takes posts out of a story that was edited


def check_search(site, expected):
    results = site.get("/api/search?q=river").json()["results"]
    assert {post["id"] for result in results for post in [result, *result["copies"]]} == expected.stored
    for result in results:
        topic = topic_of(result["id"])
        assert result["mark"] == expected.mark_of(topic) or not expected.events.is_sure_of(topic), result["id"]


def check_events(site, expected):
    """Each event with a story that is not hidden has one card, which shows what editors decided."""
    visible = {topic: event for topic, event in events_of_topics().items() if not expected.is_hidden(topic)}
    cards = site.get("/api/events?order=latest").json()["events"]
    assert sorted(card["id"] for card in cards) == sorted(set(visible.values()))
    for card in cards:
        state, head = expected.events.states()[card["id"]], topic_of(card["post"]["id"])
        topics = {topic for topic, event in visible.items() if event == card["id"]}
        pinned = {topic for topic in topics if expected.decided(topic, "pinned")}
        assert head in (pinned or topics)
        assert {topic_of(story["post"]["id"]) for story in card["stories"]} <= topics
        assert card["pinned"] == bool(state.pinned or pinned)
        assert card["headline"] == state.title or (not state.title and f"mill{head}x" in card["headline"])
        assert card["mark"] == max(state.mark if state.title else None, expected.mark_of(head), key=GRAVITY.index)


def check_holds(expected):
    """No story has left an event that editors decided on."""
    assert not expected.events.observe(events_of_topics())
    expected.worked_on.update(expected.events.held)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("seed", range(8))
def test_nothing_that_people_did_is_lost_and_nothing_withdrawn_is_shown(seed, tmp_path, newsroom, monkeypatch):
    monkeypatch.setattr("ranking.news.pipeline.steps.group_outcomes", group_with_siblings)
    site = Site(seed, tmp_path, newsroom)
    for _ in range(STEPS):
        site.act()
        newsroom.work()
        check_holds(site.expected)
        check_posts(site, site.expected)
        check_grades(site.expected)
        check_news(site, site.expected)
        check_events(site, site.expected)
        check_search(site, site.expected)

    while site.undo_import():
        check_posts(site, site.expected)
    untouched = [f"author_{post}" for post in POSTS if topic_of(post) not in site.expected.worked_on]
    assert not Account.objects.filter(handle__in=untouched)
