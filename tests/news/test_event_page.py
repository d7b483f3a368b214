import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ranking.news.decisions import actions
from ranking.news.display.event_page import current_page
from ranking.news.models import Action, Scope
from tests.factories import make_posts
from tests.news.events import (
    INQUIRY,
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
from twitrank.platforms.records import Deletion
from twitrank.posts.store import store
from twitrank.text.languages.rules import Toll


def shown(event):
    event.refresh_from_db()
    return current_page(event, None)


def tolls(event):
    return {toll: [step.value for step in steps] for toll, steps in shown(event).figures.items()}


def test_what_is_known_comes_newest_first_and_then_the_chart_and_the_posts(newsroom, as_reader):
    event = event_of(newsroom, (SINKING, 0), (THREE_DEAD, 1), (INQUIRY, 2))
    newsroom.publish(*[f"RT @karsholmtimes: {INQUIRY}"] * 9, author="fan", created_at=at(3))
    page = as_reader.get(event.get_absolute_url()).text.partition("What is known now")[2]
    places = [page.index(text) for text in (INQUIRY, THREE_DEAD, SINKING, "Posts every 15 minutes", "12 posts")]
    assert places == sorted(places)
    assert "<td>2 Mar 15:00</td><td>9</td>" in page
    assert "RT @" not in page and "9 copies and reposts" in page


def test_a_development_names_who_had_it_first_and_outlets_apart_from_others(newsroom):
    newsroom.publish(f"omg {FERRY_AGAIN}!", author="deckhand")
    [report] = newsroom.publish(FERRY, **OUTLET)
    newsroom.publish(f"RT @karsholmtimes: {FERRY}", author="fan")
    page = shown(gather(report))
    [development] = page.card.developments
    credit, sourcing = development.credit, page.sourcing
    assert (credit.first.handle, credit.outlets, credit.others) == ("deckhand", [report.account], 1)
    assert [source.account.handle for source in sourcing.outlets] == ["karsholmtimes"]
    assert [source.account.handle for source in sourcing.others] == ["deckhand"]


def test_stories_that_say_the_same_are_one_development(newsroom, editor):
    [first] = newsroom.publish(FERRY, author="deckhand")
    [second] = newsroom.publish(FERRY.replace("on board", "aboard"), **OUTLET)
    actions.split(story_of(first).pk, [second.pk], editor)
    [development] = shown(gather(first, second)).card.developments
    assert (development.credit.accounts, development.credit.first.handle) == (2, "deckhand")


def test_figures_change_in_time_order_and_a_false_story_gives_none(newsroom, as_reader, editor):
    event = event_of(newsroom, (THREE_DEAD, 2), (ONE_DEAD, 1))
    assert tolls(event) == {"Dead": [1, 3]}
    actions.decide(story_saying(THREE_DEAD).pk, editor, Action.FALSE)
    assert tolls(event) == {"Dead": [1]}
    known = as_reader.get(event.get_absolute_url()).text.partition("What is known now")[2]
    assert known.index('class="standing false"') < known.index(THREE_DEAD) < known.index(ONE_DEAD)


_REPORTS_OF_TOLLS = {
    Toll.DEAD: ("40 people killed", "Dead"),
    Toll.INJURED: ("40 people injured", "Injured"),
    Toll.MISSING: ("40 people missing", "Missing"),
    Toll.EVACUATED: ("40 people evacuated", "Evacuated"),
    Toll.HOMES_DESTROYED: ("40 homes destroyed", "Homes destroyed"),
    Toll.WITHOUT_POWER: ("40 homes without power", "Without power"),
    Toll.CASES: ("40 confirmed cases", "Cases"),
}


@pytest.mark.parametrize("toll", Toll)
def test_an_events_page_names_every_kind_of_toll(newsroom, as_reader, toll):
    words, name = _REPORTS_OF_TOLLS[toll]
    story = newsroom.story(f"{words} after the flood in Karsholm, officials say", followers=500_000)
    assert f"<dt>{name}</dt>" in as_reader.get(f"/news/events/{story.event_id}/").text


def test_a_stranger_who_repeats_a_toll_does_not_confirm_it(newsroom):
    posts = newsroom.publish(THREE_DEAD, "Police count 3 dead along the shore this evening", author="rumour")
    assert tolls(gather(*posts)) == {}


def test_the_pages_of_posts_together_hold_every_post_once(newsroom, as_reader):
    posts = newsroom.publish(*map(unrelated, range(25)))
    address = gather(*posts).get_absolute_url()
    pages = [as_reader.get(address, {"page": number}).text for number in (1, 2)]
    keys = [int(key) for page in pages for key in re.findall(r'id="post-(\d+)"', page)]
    assert keys == [post.pk for post in reversed(posts)]
    assert "?page=2#posts" in pages[0] and "What is known" not in pages[1]


def test_what_is_hidden_or_erased_leaves_a_page_that_was_cached(newsroom, as_reader, editor):
    address = event_of(newsroom, (SINKING, 0), (THREE_DEAD, 1), (INQUIRY, 2)).get_absolute_url()
    assert THREE_DEAD in as_reader.get(address).text
    actions.decide(story_saying(THREE_DEAD).pk, editor, Action.HIDE)
    store([Deletion("x", story_saying(INQUIRY).lead.source_id)])
    page = as_reader.get(address).text
    assert SINKING in page and THREE_DEAD not in page and INQUIRY not in page


def test_a_hidden_event_is_for_editors_alone_and_so_are_the_tools(newsroom, as_reader, as_editor, editor):
    event = event_of(newsroom, (SINKING, 0))
    address = event.get_absolute_url()
    assert "Edit this event" in as_editor.get(address).text
    assert "Edit this event" not in as_reader.get(address).text
    actions.decide(event.pk, editor, Action.HIDE, scope=Scope.EVENT)
    assert as_reader.get(address).status_code == 404
    assert SINKING in as_editor.get(address).text
    assert SINKING not in as_reader.get("/", {"event": event.pk}).text.partition('id="search"')[0]


def test_a_merged_events_address_leads_to_the_one_that_took_it_in(newsroom, as_reader, editor):
    kept, gone = event_of(newsroom, (SINKING, 0)), event_of(newsroom, (RATES, 0))
    actions.merge(kept.pk, gone.pk, editor, scope=Scope.EVENT)
    assert as_reader.get(gone.get_absolute_url()).url == kept.get_absolute_url()


def test_an_event_that_never_was_or_had_not_begun_is_not_found(newsroom, as_reader):
    address = event_of(newsroom, (SINKING, 0)).get_absolute_url()
    missing = ("/news/events/987654321/", f"/news/events/{10**30}/", f"{address}?until=2020-01-01")
    assert {as_reader.get(each).status_code for each in missing} == {404}


def test_a_story_leads_to_its_event(newsroom, as_reader):
    event = event_of(newsroom, (SINKING, 0), (THREE_DEAD, 1))
    assert event.get_absolute_url() in as_reader.get(story_saying(SINKING).get_absolute_url()).text


@pytest.mark.parametrize("address", ["/news/events/{}/", "/news/events/{}/?until=2026-03-02", "/api/events"])
def test_a_longer_event_costs_no_more_queries(newsroom, as_editor, address):
    posts, counts = newsroom.publish(THREE_DEAD, created_at=at(0), **OUTLET), []
    posts += newsroom.publish(INQUIRY, created_at=at(24))
    for numbers in (range(5), range(5, 90)):
        posts += [make_posts(unrelated(number), author=f"desk_{number}")[0] for number in numbers]
        newsroom.work()
        event = gather(*posts)
        with CaptureQueriesContext(connection) as queries:
            assert as_editor.get(address.format(event.pk)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_an_event_that_is_called_false_keeps_its_course_and_its_denial_stands_apart(newsroom, as_reader, editor):
    event = event_of(newsroom, (SINKING, 0), (THREE_DEAD, 1), (INQUIRY, 2))
    actions.decide(event.pk, editor, Action.FALSE, scope=Scope.EVENT)
    actions.decide(story_saying(INQUIRY).pk, editor, Action.CONFIRMED)
    [card] = listed_events(as_reader)
    assert (card["headline"], card["mark"], headlines(card["stories"])) == (THREE_DEAD, "false", [THREE_DEAD, SINKING])
    assert [each.story.fact_check for each in shown(event).card.developments] == ["confirmed", "false", "false"]
    assert tolls(event) == {"Dead": [3]}
    actions.decide(story_saying(INQUIRY).pk, editor, Action.PIN)
    assert [(card["headline"], card["mark"]) for card in listed_events(as_reader)] == [(INQUIRY, "confirmed")]
