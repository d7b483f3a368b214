import pytest

from ranking.news.models import Story
from tests.news.events import headlines, listed_events
from tests.news.newsroom import FERRY, RATES, story_of
from tests.news.newsroom import newsroom_fixture as newsroom_fixture

TEASER = "What do you think of our new bridge?"
SMALL_TALK = "Bakery on Mill Lane changes its opening hours"


def pages(client, **parameters):
    found = (client.get("/api/events", parameters | {"page": page}).json()["events"] for page in (1, 2))
    return [set(headlines(events)) for events in found]


@pytest.fixture
def quiet_day(newsroom):
    newsroom.publish(RATES, author="wire", followers=500_000)
    newsroom.publish(TEASER, author="herald", followers=500_000)
    newsroom.publish(SMALL_TALK, author="ann", followers=200)
    newsroom.publish(FERRY, author="bo")


def test_a_teaser_and_a_small_accounts_routine_post_wait_on_the_second_page(quiet_day, as_reader):
    assert pages(as_reader) == [{RATES, FERRY}, {TEASER, SMALL_TALK}]
    assert as_reader.get("/api/events").json()["next"]


def test_they_are_shown_under_latest_and_when_asked_for(quiet_day, as_reader):
    assert pages(as_reader, order="latest")[0] == {RATES, FERRY, TEASER, SMALL_TALK}
    assert pages(as_reader, q="bakery")[0] == {SMALL_TALK}


def test_a_second_account_or_an_editors_mark_brings_one_forward(quiet_day, newsroom, as_reader):
    Story.objects.filter(lead__text=TEASER).update(fact_check="confirmed")
    [post] = newsroom.publish("Mill Lane bakery changes opening hours from Monday", author="cy", followers=90)
    assert story_of(post).accounts == 2
    assert [len(page) for page in pages(as_reader)] == [4, 0]


def test_slight_events_fill_a_page_that_has_no_others(newsroom, as_reader):
    newsroom.publish(SMALL_TALK, author="ann", followers=200)
    assert headlines(listed_events(as_reader)) == [SMALL_TALK]
