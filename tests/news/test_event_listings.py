from collections import Counter
from datetime import timedelta

import pytest

from ranking.news import stories
from ranking.news.decisions import actions
from ranking.news.display.event_cards import load_event_cards
from ranking.news.display.page_order import PAGE_SIZE
from ranking.news.models import Action, NewsState, Report, Scope
from ranking.news.pipeline import backlog
from tests.factories import make_posts
from tests.news.events import (
    INQUIRY,
    LIFEBOATS,
    ONE_DEAD,
    OUTLET,
    SINKING,
    THREE_DEAD,
    at,
    event_of,
    gather,
    headlines,
    listed_events,
    story_saying,
)
from tests.news.newsroom import FERRY, FERRY_AGAIN, RATES, story_of, unrelated
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from twitrank.people.models import AccessToken
from twitrank.platforms.records import Deletion
from twitrank.posts.store import store


def test_an_event_has_one_card_headed_by_its_latest_state(newsroom, as_reader):
    event = event_of(newsroom, (SINKING, 0), (ONE_DEAD, 1), (THREE_DEAD, 2), (INQUIRY, 3))
    [card] = listed_events(as_reader)
    assert (card["id"], card["headline"], card["post"]["text"]) == (event.pk, THREE_DEAD, THREE_DEAD)
    assert card["url"] == f"http://testserver/news/events/{event.pk}/"
    assert headlines(card["stories"])[:2] == [INQUIRY, THREE_DEAD]
    assert {story["event"] for story in as_reader.get("/api/news").json()["stories"]} == {event.pk}
    for address in ("/", "/news/"):
        page = as_reader.get(address).text.partition('id="search"')[0]
        assert page.count("<article") == page.count(THREE_DEAD) == 1
        assert page.index(THREE_DEAD) < page.index(INQUIRY)


@pytest.mark.parametrize("parameters", [{}, {"order": "latest"}, {"span": "day"}, {"span": "day", "order": "latest"}])
def test_an_event_shows_on_each_day_on_which_it_developed_as_it_was_known_then(newsroom, as_reader, parameters):
    event_of(newsroom, (SINKING, 0), (ONE_DEAD, 24), (THREE_DEAD, 48))
    days = [listed_events(as_reader, until=at(hours).date(), **parameters) for hours in (-24, 0, 24, 48)]
    assert [headlines(day) for day in days] == [[], [SINKING], [ONE_DEAD], [THREE_DEAD]]
    assert [day[0]["posts"] for day in days[1:]] == [1, 2, 3]
    assert THREE_DEAD not in as_reader.get(days[2][0]["url"]).text


def test_an_earlier_day_knows_nothing_of_a_storys_later_posts(newsroom, as_reader):
    [first] = newsroom.publish(f"omg {FERRY_AGAIN}!", author="deckhand", created_at=at(11))
    [later] = newsroom.publish(FERRY, created_at=at(13), **OUTLET)
    assert story_of(first).lead == later
    [event] = listed_events(as_reader, until=at(0).date())
    [story] = event["stories"]
    assert (event["post"]["text"], story["independent_accounts"], story["posts"]) == (first.text, 1, 1)


def test_a_finished_day_is_led_by_its_weightiest_news_and_not_its_last(newsroom, as_reader):
    newsroom.publish(f"major {unrelated(1)}", created_at=at(-8))
    late = newsroom.story(unrelated(2), created_at=at(11))
    assert listed_events(as_reader)[0]["id"] == late.event_id
    assert listed_events(as_reader, until=at(0).date())[1]["id"] == late.event_id


def test_an_archive_opens_on_its_last_day_and_skips_the_days_without_news(newsroom, as_reader):
    newsroom.publish(FERRY, created_at=at(-24 * 5))
    newsroom.publish(RATES, created_at=at(0))
    page = as_reader.get("/news/").text
    assert "Archive: Mon 2 Mar 2026" in page and RATES in page and "?until=2026-02-25" in page
    assert "?until=2026-03-02" in as_reader.get("/news/?until=2026-02-25").text


@pytest.mark.parametrize(("route", "time"), [("events", "developed_at"), ("news", "first_at")])
def test_latest_is_in_time_order_across_pages_whoever_posts_most(newsroom, as_reader, route, time):
    for number in range(2 * PAGE_SIZE):
        make_posts(unrelated(number), author="loud" if number % 4 else f"quiet_{number}", created_at=at(number))
    newsroom.work()
    first = as_reader.get(f"/api/{route}?order=latest").json()
    pages = first, as_reader.get(first["next"]).json()
    times = [item[time] for page in pages for item in page.get("events") or page["stories"]]
    assert len(set(times)) == 2 * PAGE_SIZE and times == sorted(times, reverse=True)


def test_a_new_development_lifts_its_event_in_latest(newsroom, as_reader):
    rates = newsroom.story(RATES, created_at=at(1))
    event = event_of(newsroom, (SINKING, 0), (INQUIRY, 2))
    assert [card["id"] for card in listed_events(as_reader, order="latest")] == [event.pk, rates.event_id]


def test_latest_shows_the_newest_development_however_slight(newsroom, as_reader):
    weighty = [(f"{text}, in a major turn", hour) for hour, text in enumerate((SINKING, LIFEBOATS, RATES, THREE_DEAD))]
    event_of(newsroom, *weighty, (INQUIRY, 4))
    assert INQUIRY not in headlines(listed_events(as_reader)[0]["stories"])
    assert headlines(listed_events(as_reader, order="latest")[0]["stories"])[0] == INQUIRY


def test_no_account_floods_the_top_events(newsroom, as_reader):
    for number in range(PAGE_SIZE):
        make_posts(unrelated(number), author=f"quiet_{number}")
    newsroom.publish(*(f"major {unrelated(number)}" for number in range(100, 140)), author="loud")
    assert Counter(card["post"]["author"]["handle"] for card in listed_events(as_reader))["loud"] == 3


@pytest.mark.parametrize("route", ["events", "news"])
def test_the_next_page_keeps_the_token_and_the_words(newsroom, client, reader, route):
    newsroom.publish(*(f"{unrelated(number)} today" for number in range(PAGE_SIZE + 1)), RATES)
    AccessToken.objects.create(user=reader, digest=AccessToken.digest_of("a-test-token"))
    assert client.get(f"/api/{route}").status_code == 401
    second = client.get(client.get(f"/api/{route}?token=a-test-token&q=today").json()["next"]).json()
    assert len(second.get("events") or second["stories"]) == 1 and second["next"] is None


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("Inquiry MINISTERS", [INQUIRY]),
        ("inquiry bank", []),
        ('"interest rates"', [RATES]),
        ('"rates interest"', []),
        ("minister -shipping", []),
        ('\x00 " * -', []),
    ],
)
def test_words_narrow_the_page_and_both_routes(newsroom, as_reader, words, found):
    event = event_of(newsroom, (SINKING, 0), (INQUIRY, 1), (LIFEBOATS, 2), (THREE_DEAD, 3))
    newsroom.publish(RATES)
    assert headlines(as_reader.get("/api/news", {"q": words}).json()["stories"]) == found
    assert [card["id"] == event.pk for card in listed_events(as_reader, q=words)] == [text == INQUIRY for text in found]
    page = as_reader.get("/news/", {"q": words}).text
    assert [text for text in (INQUIRY, RATES, LIFEBOATS) if text in page] == found


def test_a_stranger_is_not_shown_as_an_outlet_even_under_its_name(newsroom, as_reader):
    newsroom.publish(FERRY, **OUTLET)
    newsroom.publish(RATES, author="joker", author_name="Karsholm Times")
    cards = as_reader.get("/news/").text.split("<article")[1:]
    [outlet], [stranger] = ([card for card in cards if text in card] for text in (FERRY, RATES))
    assert '<bdi class="outlet">Karsholm Times</bdi>' in outlet and "unconfirmed" not in outlet
    assert "@joker" in stranger and "unconfirmed" in stranger and "Karsholm Times" not in stranger


def test_editors_have_the_last_word_on_an_events_headline(newsroom, as_reader, editor):
    event = event_of(newsroom, (SINKING, 0), (THREE_DEAD, 1))
    toll = story_saying(THREE_DEAD)
    for action, headline in (("false", SINKING), ("unmark", THREE_DEAD), ("hide", SINKING), ("show", THREE_DEAD)):
        actions.decide(toll.pk, editor, Action(action))
        assert headlines(listed_events(as_reader)) == [headline]
    actions.decide(story_saying(SINKING).pk, editor, Action.PIN)
    assert headlines(listed_events(as_reader)) == [SINKING]
    actions.decide(event.pk, editor, Action.RETITLE, scope=Scope.EVENT, title="The Karsholm ferry")
    [card] = listed_events(as_reader)
    assert (card["headline"], headlines(card["stories"])) == ("The Karsholm ferry", [THREE_DEAD, SINKING])


def test_a_long_event_is_headed_by_its_pinned_story_however_old(newsroom, as_reader, editor):
    [oldest] = newsroom.publish(SINKING, created_at=at(-72))
    gather(oldest, *newsroom.publish(*(f"major {unrelated(number)}" for number in range(70))))
    actions.decide(story_of(oldest).pk, editor, Action.PIN)
    assert headlines(listed_events(as_reader)) == [SINKING]


def test_a_page_says_when_it_is_still_filling(newsroom, as_reader, monkeypatch):
    monkeypatch.setattr("ranking.news.display.listings._A_BACKLOG", 1)
    make_posts(FERRY, RATES)
    backlog.add_stored()
    assert "fills by itself" in as_reader.get("/news/").text
    newsroom.work()
    assert "data-filling" not in as_reader.get("/news/").text


class OpenPage:
    def __init__(self, client, *posts, **parameters):
        state = NewsState.current()
        self.client = client
        self.parameters = {"revision": state.revision, "last_story": state.last_story, **parameters}
        self.parameters["shown"] = ",".join(str(post.pk) for post in posts)

    def changes(self):
        return self.client.get("/news/changes/", self.parameters).json()

    def news(self):
        changes = self.changes()
        return changes["events"], changes["developments"]


def test_an_open_page_learns_of_marks_and_withdrawals(newsroom, as_reader, editor):
    ferry, rates, erased = newsroom.publish(FERRY, RATES, unrelated(1))
    page = OpenPage(as_reader, ferry, rates, erased)
    assert "marks" not in page.changes()
    actions.decide(story_of(ferry).pk, editor, Action.FALSE)
    actions.decide(story_of(rates).pk, editor, Action.HIDE)
    store([Deletion("x", erased.source_id)])
    assert page.changes()["marks"] == {str(ferry.pk): {"story": "false", "event": "false"}}


def test_an_open_page_tells_new_events_from_new_developments(newsroom, as_reader):
    [sinking] = newsroom.publish(SINKING, **OUTLET)
    listing, own_page = OpenPage(as_reader, sinking), OpenPage(as_reader, sinking, event=story_of(sinking).event_id)
    gather(sinking, *newsroom.publish(INQUIRY, **OUTLET))
    newsroom.publish(RATES)
    assert (listing.news(), own_page.news()) == ((1, 1), (0, 1))


def test_a_pin_a_split_and_another_report_are_not_new(newsroom, as_reader, editor):
    old = newsroom.story(RATES, created_at=at(0) - timedelta(days=9))
    [ferry] = newsroom.publish(FERRY)
    page = OpenPage(as_reader, ferry, top=1)
    [again] = newsroom.publish(FERRY.replace("on board", "aboard"), author="deckhand")
    assert page.news() == (0, 0)
    actions.split(story_of(ferry).pk, [again.pk], editor)
    assert page.news() == (0, 0)
    actions.decide(old.pk, editor, Action.PIN)
    assert page.news() == (0, 0)


def test_a_toll_that_rises_within_a_story_is_new_and_is_dated_by_its_own_first_report(newsroom, as_reader):
    wording = "Death toll in the Karsholm ferry disaster rises to {}, the coast guard says"
    [low] = newsroom.publish(wording.format(12), author="early", created_at=at(0))
    page = OpenPage(as_reader, low)
    [high] = newsroom.publish(wording.format(19) + " tonight", created_at=at(2), **OUTLET)
    with stories.writing():  # wherever grouping put it
        left = story_of(high).pk
        Report.objects.filter(pk=high.pk).update(story=story_of(low), wording=high.pk, clarity=9)
        stories.refresh({left, story_of(low).pk})
    assert page.news() == (0, 1)
    [card] = load_event_cards([story_of(low).event_id])
    assert (card.head.credit.first, card.head.credit.first_at, card.head.credit.accounts) == (high.account, at(2), 1)


def test_a_repost_is_credited_to_whom_it_names_but_not_as_an_outlets(newsroom, as_reader):
    newsroom.publish(f"RT @karsholmtimes: {FERRY}", author="fan")
    page = as_reader.get("/news/").text
    assert "RT @karsholmtimes" in page and "unconfirmed" in page and "@fan" not in page
