from datetime import timedelta

import pytest
from django.test import Client

from ranking.beats import catch
from ranking.beats.models import Beat
from ranking.news.decisions.actions import decide
from ranking.news.models import Action, Scope
from tests.factories import NOON
from twitrank.people.models import AccessToken

HOUSTON = "Refinery blaze shuts the ship channel in Houston"
NACOGDOCHES = "Flood water enters 200 homes in Nacogdoches"
OHIO = "Flooding closes a railway bridge in Ohio"
DRILL = "Fire drill empties the Dallas courthouse"
WUHAN = "武汉一仓库发生火灾，消防正在扑救"
CHANGSHA = "长沙地铁三号线今天开通运营"
ALL = {HOUSTON, NACOGDOCHES, OHIO, DRILL, WUHAN, CHANGSHA}


@pytest.fixture
def news(newsroom):
    authors = {HOUSTON: "Port_Watch", OHIO: "railnews@rail.example"}
    return {text: newsroom.story(text, author=authors.get(text, "witness")) for text in sorted(ALL)}


def texts(client, query, route="events"):
    answer = client.get(f"/api/{route}?{query}").json()
    return {each["post"]["text"] for each in answer["events" if route == "events" else "stories"]}


@pytest.mark.parametrize(
    ("fields", "caught"),
    [
        ({}, ALL),
        ({"words": "floods"}, {NACOGDOCHES, OHIO}),
        ({"words": "flood bridge"}, {OHIO}),
        ({"words": "blaze, courthouse\n火灾"}, {HOUSTON, DRILL, WUHAN}),
        ({"words": "blaze OR courthouse"}, {HOUSTON, DRILL}),
        ({"words": '"ship channel", "bridge railway"'}, {HOUSTON}),
        ({"words": "flood -railway"}, {NACOGDOCHES}),
        ({"words": "火"}, {WUHAN}),
        ({"words": "火災"}, {WUHAN}),
        ({"places": "Texas"}, {HOUSTON, NACOGDOCHES, DRILL}),
        ({"places": "United States"}, {HOUSTON, NACOGDOCHES, DRILL, OHIO}),
        ({"places": "Ohio; 湖北"}, {OHIO, WUHAN}),
        ({"places": "Texas", "words": "flood"}, {NACOGDOCHES}),
        ({"places": "United States", "words": "flood"}, {NACOGDOCHES, OHIO}),
        ({"places": "Texas", "exclusions": "fire drill, @port_watch"}, {NACOGDOCHES}),
        ({"places": "China", "exclusions": "地铁"}, {WUHAN}),
        ({"accounts": "@Port_Watch https://rail.example/@railnews"}, {HOUSTON, OHIO}),
        ({"accounts": "port_watch", "words": "flood"}, set()),
        ({"words": "from:port_watch"}, {HOUSTON}),
        ({"accounts": "nobody"}, set()),
        ({"language": "zh"}, {WUHAN, CHANGSHA}),
    ],
)
def test_a_beat_catches_what_its_rules_say(news, as_reader, fields, caught):
    beat = Beat.objects.create(name="Desk", shared=True, **fields)
    assert texts(as_reader, f"beat={beat.pk}") == caught
    assert texts(as_reader, f"beat={beat.pk}", "news") == caught


def test_a_beat_is_named_by_its_name_too_and_narrowed_by_words(news, as_reader):
    Beat.objects.create(name="Lone Star", shared=True, places="Texas")
    assert texts(as_reader, "beat=lone+star&q=flood") == {NACOGDOCHES}


def test_a_changed_beat_is_not_served_from_the_cache(news, as_reader):
    beat = Beat.objects.create(name="Desk", shared=True, places="Ohio")
    assert texts(as_reader, "beat=Desk") == {OHIO}
    beat.places = "Hunan"
    beat.save()
    assert texts(as_reader, "beat=Desk") == {CHANGSHA}


def test_a_hidden_event_leaves_the_beat(news, editor, as_reader):
    beat = Beat.objects.create(name="Desk", shared=True, words="flood")
    decide(news[OHIO].event_id, editor, Action.HIDE, scope=Scope.EVENT)
    assert texts(as_reader, "beat=Desk") == {NACOGDOCHES}
    assert beat.event_ids_since(NOON) == [news[NACOGDOCHES].event_id]
    assert beat.event_ids_since(NOON + timedelta(days=30)) == []


def test_older_posts_are_reached_past_a_full_round(news, as_reader, monkeypatch):
    monkeypatch.setattr(catch, "_POSTS_A_ROUND", 2)
    monkeypatch.setattr(catch, "_MOST_NAMES", 300)
    Beat.objects.create(name="Desk", shared=True, places="Texas; Ohio")
    assert texts(as_reader, "beat=Desk") == {HOUSTON, NACOGDOCHES, DRILL, OHIO}


@pytest.mark.parametrize("route", ["/api/events", "/api/news", "/news/feed.atom", "/news/changes/"])
def test_a_private_beat_opens_only_to_its_owner(route, reader, as_reader, admin, as_admin, settings):
    beat = Beat.objects.create(name="Mine", owner=reader, words="flood")
    address = f"{route}?beat={beat.pk}"
    assert as_reader.get(address).status_code == 200
    assert as_admin.get(address).status_code == as_admin.get(f"{route}?beat=Mine").status_code == 404
    assert Client().get(address).status_code in (302, 401)
    settings.PUBLIC = True
    assert Client().get(address).status_code == 404


def test_a_token_reads_the_beats_that_its_owner_may(news, reader, admin):
    beat = Beat.objects.create(name="Mine", owner=reader, places="Ohio")
    own, other = (AccessToken(user=person, label="feed").issue() for person in (reader, admin))
    feed = Client().get(f"/news/feed.atom?beat={beat.pk}&token={own}").text
    assert "TwitRank: Mine" in feed
    assert OHIO in feed
    assert HOUSTON not in feed
    assert own not in feed
    assert Client().get(f"/api/events?beat={beat.pk}&token={other}").status_code == 404


@pytest.mark.parametrize("wanted", ["0", "9" * 40, "%00", "x" * 500, "-1"])
def test_an_unknown_beat_is_not_found(as_reader, wanted):
    assert as_reader.get(f"/api/events?beat={wanted}").status_code == 404
