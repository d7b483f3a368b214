import pytest

from ranking.news.decisions import actions
from ranking.news.models import Action
from tests.factories import make_post
from tests.news.newsroom import FERRY, FERRY_AGAIN, RATES, story_of
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from twitrank.platforms.records import Deletion
from twitrank.posts.store import store


def panel(client):
    return client.get("/").text.partition('id="search"')[2]


@pytest.mark.parametrize("address", ["/search/?q=ferry", "/search/?q=ferry&order=newest", "/?q=ferry"])
def test_a_result_shows_its_storys_mark_and_links_to_it_unless_it_is_hidden(newsroom, as_reader, address, editor):
    story = newsroom.story(FERRY)
    actions.decide(story.pk, editor, Action.FALSE)
    hit = as_reader.get(address).text.partition('class="hit"')[2]
    assert "standing false" in hit and story.get_absolute_url() in hit
    actions.decide(story.pk, editor, Action.HIDE)
    hit = as_reader.get(address).text.partition('class="hit"')[2]
    assert "standing false" in hit and story.get_absolute_url() not in hit


def test_json_gives_the_mark_even_where_the_copy_shown_is_in_no_story(newsroom, as_reader, editor):
    actions.decide(newsroom.story(FERRY).pk, editor, Action.DISPUTED)
    newsroom.story(RATES)
    make_post(FERRY, author="copier")
    for words, mark in (("ferry", "disputed"), ("bank", None)):
        results = as_reader.get("/api/search", {"q": words, "order": "newest"}).json()["results"]
        assert [result["mark"] for result in results] == [mark]


def test_the_front_pages_search_is_kept_until_a_post_is_marked_or_erased(newsroom, as_reader, editor):
    story = newsroom.story(FERRY)
    (aside,) = newsroom.publish("lol my uncle was on the Karsholm ferry")
    assert "uncle" in panel(as_reader)
    newsroom.publish("lol my aunt missed the Karsholm ferry")
    assert "aunt" not in panel(as_reader)
    actions.decide(story.pk, editor, Action.DISPUTED)
    assert "standing disputed" in panel(as_reader)
    store([Deletion("x", aside.source_id)])
    assert "uncle" not in panel(as_reader)


def marks(client):
    results = client.get("/api/search", {"q": "ferry", "similar": 1}).json()["results"]
    return {result["text"]: result["mark"] for result in results}


def test_a_post_keeps_its_warning_when_it_is_called_not_news(newsroom, as_reader, editor):
    story = newsroom.story(FERRY)
    actions.decide(story.pk, editor, Action.FALSE)
    actions.answer(story.lead_id, editor, Action.NOT_NEWS)
    assert marks(as_reader) == {FERRY: "false"}
    assert story.get_absolute_url() not in as_reader.get("/search/?q=ferry").text


@pytest.mark.parametrize(("action", "expected"), [("false", "false"), ("disputed", "disputed"), ("confirmed", None)])
@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("lol not that ferry again", {"repost_of": "77"}),
        ("lol that ferry", {"quote_of": "77"}),
        (f"lol so sad RT @witness: {FERRY}", {}),
        (f"lol 太惨了//@路人:转发//@witness:{FERRY}", {"platform": "weibo"}),
        ("lol this ferry https://twitter.com/witness/status/77", {}),
        ("lol this ferry", {"link": "https://x.com/i/status/77", "platform": "bluesky"}),
    ],
)
def test_a_quote_gets_a_warning_but_no_confirmation(newsroom, as_reader, editor, text, fields, action, expected):
    actions.decide(newsroom.story(FERRY, id="77").pk, editor, Action(action))
    newsroom.publish(text, **fields)
    newsroom.publish("lol another ferry", repost_of="77", platform="mastodon")
    assert marks(as_reader) == {FERRY: action, text: expected, "lol another ferry": None}
    assert ("the post that this one quotes" in as_reader.get("/search/?q=ferry&similar=1").text) == bool(expected)


def test_a_repost_that_is_in_no_story_has_the_mark_of_its_original(newsroom, as_reader, editor):
    actions.decide(newsroom.story(FERRY, id="77").pk, editor, Action.CONFIRMED)
    make_post(f"RT @witness: {FERRY[:20]}…", repost_of="77", language="fr")
    [result] = as_reader.get("/api/search", {"q": "ferry", "language": "fr"}).json()["results"]
    assert result["mark"] == "confirmed"


def test_a_post_that_is_split_off_is_free_of_the_mark(newsroom, as_reader, editor):
    first, second = newsroom.publish(FERRY, FERRY_AGAIN)
    actions.decide(story_of(first).pk, editor, Action.FALSE)
    actions.split(story_of(first).pk, [second.pk], editor)
    assert marks(as_reader) == {FERRY: "false", FERRY_AGAIN: None}


def test_a_short_comment_shares_no_mark_with_the_same_comment_on_another_post(newsroom, as_reader, editor):
    actions.decide(newsroom.story("That ferry!", repost_of="77").pk, editor, Action.FALSE)
    other = make_post("That ferry!", repost_of="78", language="fr")
    [result] = as_reader.get("/api/search", {"q": "ferry", "language": "fr"}).json()["results"]
    assert (result["id"], result["mark"]) == (other.source_id, None)
