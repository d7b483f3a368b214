import pytest

from ranking.news import editing
from tests.factories import make_post
from tests.news.newsroom import FERRY, RATES
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from twitrank.posts.record import Deletion
from twitrank.posts.store import store


def panel(client):
    return client.get("/").text.partition('id="search"')[2]


@pytest.mark.parametrize("address", ["/search/?q=ferry", "/search/?q=ferry&order=newest", "/?q=ferry"])
def test_a_result_shows_its_storys_mark_and_links_to_it_unless_it_is_hidden(newsroom, as_reader, address):
    story = newsroom.story(FERRY)
    editing.set_standing(story.pk, "false")
    hit = as_reader.get(address).text.partition('class="hit"')[2]
    assert "standing false" in hit and story.get_absolute_url() in hit
    editing.hide(story.pk, True)
    hit = as_reader.get(address).text.partition('class="hit"')[2]
    assert "standing false" in hit and story.get_absolute_url() not in hit


def test_json_gives_the_mark_even_where_the_copy_shown_is_in_no_story(newsroom, as_reader):
    editing.set_standing(newsroom.story(FERRY).pk, "disputed")
    newsroom.story(RATES)
    make_post(FERRY, author="copier")
    for words, mark in (("ferry", "disputed"), ("bank", None)):
        results = as_reader.get("/api/search", {"q": words, "order": "newest"}).json()["results"]
        assert [result["mark"] for result in results] == [mark]


def test_the_front_pages_search_is_kept_until_a_post_is_marked_or_erased(newsroom, as_reader):
    story = newsroom.story(FERRY)
    (aside,) = newsroom.publish("lol my uncle was on the Karsholm ferry")
    assert "uncle" in panel(as_reader)
    newsroom.publish("lol my aunt missed the Karsholm ferry")
    assert "aunt" not in panel(as_reader)
    editing.set_standing(story.pk, "disputed")
    assert "standing disputed" in panel(as_reader)
    store([Deletion("x", aside.source_id)])
    assert "uncle" not in panel(as_reader)
