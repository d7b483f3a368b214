import pytest

from ranking.news.decisions import actions
from ranking.news.models import Action
from tests.news.newsroom import FERRY, RATES
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from twitrank.core.progress import Progress
from twitrank.platforms.records import Deletion
from twitrank.posts import vocabulary
from twitrank.posts.store import store


@pytest.fixture
def story(newsroom):
    newsroom.story(RATES)
    newsroom.publish("lol my uncle was on the Karsholm ferry")
    story = newsroom.story(FERRY)
    vocabulary.take_a_turn(Progress())
    return story


@pytest.fixture
def leads_to(as_reader):
    """The events above the results, those of the results, and those on offer while typing."""

    def events():
        above = as_reader.get("/search/?q=karsholm+ferry").context["events"]
        results = as_reader.get("/api/search?q=karsholm+ferry&order=newest").json()["results"]
        offered = as_reader.get("/api/complete?q=ferry+kars").json()["events"]
        return [card.event.pk for card in above], [each["event"] for each in results], [each["id"] for each in offered]

    return events


def test_a_search_leads_to_its_event_until_that_is_hidden(story, leads_to, as_reader, editor):
    assert leads_to() == ([story.event_id], [story.event_id, None], [story.event_id])
    assert f'href="/news/events/{story.event_id}/#story-{story.pk}"' in as_reader.get("/search/?q=ferry").text
    actions.decide(story.pk, editor, Action.HIDE)
    assert leads_to() == ([], [None, None], [])


def test_an_offered_event_follows_its_mark_and_its_posts(story, newsroom, as_reader, editor):
    def offered():
        return [(each["headline"], each["mark"]) for each in as_reader.get("/api/complete?q=kars").json()["events"]]

    assert offered() == [(FERRY, None)]
    actions.decide(story.pk, editor, Action.FALSE)
    assert offered() == [(FERRY, "false")]
    newsroom.publish(again := f"{FERRY} tonight", author="other")
    assert offered() in ([(FERRY, "false")], [(again, "false")])
    store([Deletion(story.lead.platform, story.lead.source_id)])
    assert offered() == [(again, "false")]


def test_a_page_takes_as_many_queries_for_many_events_as_for_one(story, newsroom, as_reader, count_queries):
    one = count_queries(as_reader, "/search/?q=ferry")
    newsroom.publish("Ferry strike ends in Oslo", "New ferry ordered for Lisbon", "Ferry fares rise across Japan")
    assert count_queries(as_reader, "/search/?q=ferry") == one
