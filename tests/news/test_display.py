from collections import Counter
from datetime import timedelta

import feedparser
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from ranking.news.decisions import actions
from ranking.news.display.page_order import PAGE_SIZE, choose_stories
from ranking.news.display.selection import Selection
from ranking.news.models import Action
from tests.factories import NOON, make_posts
from tests.news.newsroom import CHATTER, FERRY, FERRY_AGAIN, RATES, unrelated
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from twitrank.core.sql import select
from twitrank.people.models import AccessToken
from twitrank.platforms.records import Deletion
from twitrank.posts.store import store


def listed(client, **parameters):
    return [story["id"] for story in client.get("/api/news", parameters).json()["stories"]]


def column(client, story):
    return client.get("/", {"story": story.pk}).text.partition('id="search"')[0]


def test_a_story_says_who_did_what_where_and_who_had_it_first(newsroom, as_reader):
    newsroom.publish(f"omg {FERRY_AGAIN}!", CHATTER, author="deckhand")
    newsroom.publish(f"BREAKING: {FERRY} https://t.co/a", author="wire_desk", id="501")
    newsroom.publish(f"RT @wire_desk: BREAKING: {FERRY}", author="fan")
    [story] = as_reader.get("/api/news").json()["stories"]
    assert story["headline"] == FERRY
    assert (story["who"], story["what"], story["where"]) == (["Ferry"], ["sinks"], ["Karsholm"])
    assert (story["posts"], story["independent_accounts"], story["first_by"]["handle"]) == (3, 2, "deckhand")
    assert story["post"]["url"] == "https://x.com/i/status/501"
    assert story["search"] == "Ferry Karsholm sinks"
    page = as_reader.get(story["url"])
    assert [entry.role for entry in page.context["entries"]] == ["first", "independent", "repost"]


def test_top_follows_importance_and_latest_follows_time(newsroom, as_reader):
    major, minor = newsroom.story(f"major {FERRY}").pk, newsroom.story(RATES).pk
    assert listed(as_reader) == [major, minor]
    assert listed(as_reader, order="latest") == [minor, major]


def test_stories_are_filtered_by_language_platform_and_day(newsroom, as_reader):
    english = newsroom.story(FERRY, created_at=NOON - timedelta(days=2)).pk
    chinese = newsroom.story("【临江大桥因洪水封闭】", platform="weibo").pk
    assert listed(as_reader, language="zh") == listed(as_reader, platform="weibo") == [chinese]
    assert listed(as_reader, language="en") == listed(as_reader, until=(NOON - timedelta(days=1)).date()) == [english]
    assert "No event fits" in as_reader.get("/news/?platform=mastodon").text


@pytest.mark.parametrize("order", ["top", "latest"])
@pytest.mark.parametrize("age", [timedelta(), timedelta(days=900)])
def test_a_span_ends_now_or_at_an_archives_newest_story(newsroom, as_reader, order, age):
    end = timezone.now() - age
    old, new = newsroom.story(FERRY, created_at=end - timedelta(days=3)).pk, newsroom.story(RATES, created_at=end).pk
    assert listed(as_reader, order=order, span="day") == [new]
    assert listed(as_reader, order=order, span="week") == [new, old]
    assert ("Archive:" in as_reader.get("/news/").text) == bool(age)


@pytest.mark.parametrize("parameters", [{}, {"span": "day"}])
def test_no_account_floods_the_page(newsroom, as_reader, parameters):
    for number in range(PAGE_SIZE):
        make_posts(unrelated(number), author=f"quiet_{number}")
    [flood, *_] = newsroom.publish(*(f"major {unrelated(number)}" for number in range(100, 400)), author="loud")
    stories = as_reader.get("/api/news", parameters).json()["stories"]
    assert Counter(story["post"]["author"]["handle"] for story in stories)["loud"] == 3
    assert len(stories) == PAGE_SIZE
    assert f"account={flood.account_id}" in as_reader.get("/news/", parameters).text
    assert len(listed(as_reader, account=flood.account_id)) == PAGE_SIZE


def test_the_pages_together_hold_every_story_once(newsroom, as_reader):
    newsroom.publish(*map(unrelated, range(PAGE_SIZE + 5)))
    first = as_reader.get("/api/news").json()
    second = as_reader.get(first["next"]).json()
    assert len({story["id"] for story in first["stories"] + second["stories"]}) == PAGE_SIZE + 5
    assert second["next"] is None
    assert "no more news" in as_reader.get("/news/?page=3").text


@pytest.mark.parametrize(
    "query", ["order=best", "span=decade", "page=0", "page=11", "until=May", "account=x", "language=%00a"]
)
def test_a_wrong_parameter_is_named(as_reader, query):
    response = as_reader.get(f"/api/news?{query}")
    assert response.status_code == 400
    assert response.json()["error"].startswith(query.split("=")[0])


def test_a_story_that_never_was_is_not_found(as_reader):
    assert {as_reader.get(f"/news/{number}/").status_code for number in (5, 10**30)} == {404}


def test_a_denial_and_its_claim_point_to_each_other(newsroom, as_reader):
    claim, denial = newsroom.story(FERRY), newsroom.story(f"Coast guard denies report: {FERRY}")
    for story, other in ((claim, denial), (denial, claim)):
        assert [card.story for card in as_reader.get(story.get_absolute_url()).context["conflicting"]] == [other]


def test_hostile_text_stays_text_on_pages_and_in_the_feed(newsroom, as_editor, editor):
    hostile = '<script>alert(1)</script> &lt;img src=x&gt; "]]> \x0b'
    story = newsroom.story(f"{FERRY} {hostile}", author_name=hostile, link="javascript:alert(1)")
    addresses = ("/news/", story.get_absolute_url(), story.event.get_absolute_url(), "/news/doubtful/?q=ferry")
    pages = [as_editor.get(address).text for address in (*addresses, "/news/?q=<script>alert")]
    for page in [*pages, column(as_editor, story)]:
        assert "&lt;script&gt;" in page
        assert not any(sign in page for sign in ("<script>alert", "<img", "javascript:"))
    feed = feedparser.parse(as_editor.get("/news/feed.atom").content, sanitize_html=False)
    assert not feed.bozo
    assert "<script>" not in feed.entries[0].summary
    assert as_editor.get("/api/news").json()["stories"][0]["post"]["link"] is None


def test_an_erased_post_leaves_pages_that_were_cached(newsroom, as_reader):
    story = newsroom.story(FERRY)
    assert "Karsholm" in as_reader.get("/news/").text
    store([Deletion("x", story.lead.source_id)])
    assert "Karsholm" not in as_reader.get("/news/").text


@pytest.mark.parametrize("address", ["/api/news", "/news/feed.atom"])
def test_the_feed_and_json_take_a_token_until_it_is_revoked(newsroom, client, reader, address):
    newsroom.publish(FERRY)
    token = AccessToken.objects.create(user=reader, digest=AccessToken.digest_of("a-test-token"))
    assert client.get(address).status_code == 401
    response = client.get(address, {"token": "a-test-token"})
    assert "Karsholm" in response.text and "a-test-token" not in response.text
    assert (
        client.get(address, {"token": "a-test-token"}, headers={"If-None-Match": response["ETag"]}).status_code == 304
    )
    token.delete()
    assert client.get(address, {"token": "a-test-token"}).status_code == 401


def test_the_front_column_opens_with_the_story_being_searched_unless_it_is_hidden(newsroom, as_reader, editor):
    _, rates = newsroom.story(f"major {FERRY}"), newsroom.story(RATES)
    page = column(as_reader, rates)
    assert page.count(RATES) == 1 and page.index(RATES) < page.index("Karsholm")
    actions.decide(rates.pk, editor, Action.HIDE)
    assert RATES not in column(as_reader, rates)


def test_only_admins_hear_of_unscored_posts(newsroom, as_admin, as_editor):
    newsroom.publish("Un ferry coule au large", language="fr")
    notice = "1 post was left unscored for want of a language model: 1 in French."
    assert notice in as_admin.get("/news/").text
    assert notice not in as_editor.get("/news/").text


def test_an_empty_site_says_so(as_reader):
    assert "No news yet" in as_reader.get("/news/").text


@pytest.mark.parametrize("address", ["/news/", "/api/news", "/news/feed.atom", "/news/doubtful/", "/news/{story}/"])
def test_more_rows_cost_no_more_queries(newsroom, as_editor, address):
    counts = []
    for numbers in (range(3), range(3, 12)):
        for number in numbers:
            ferry = f"{FERRY} says{number}x crew{number}x at{number}x noon{number}x"
            story = newsroom.story(ferry, author=f"desk_{number}")
            newsroom.publish(unrelated(number), f"maybe {number}", author=f"desk_{number}")
        with CaptureQueriesContext(connection) as queries:
            assert as_editor.get(address.format(story=story.pk)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(("span", "index"), [("hour", "story_by_span"), ("month", "story_by_weight")])
def test_a_span_is_read_from_the_index_that_suits_its_length(newsroom, span, index):
    newsroom.story(FERRY)
    with CaptureQueriesContext(connection) as queries:
        assert len(choose_stories(Selection(span=span), {}).ids) == 1
    if connection.vendor == "sqlite":  # PostgreSQL goes by its statistics, and reads so small a table whole
        (sql,) = (query["sql"] for query in queries if '"weight"' in query["sql"])
        assert index in str(select(f"EXPLAIN QUERY PLAN {sql}"))


def test_a_post_without_a_date_is_not_shown_as_just_posted(newsroom, as_reader):
    story = newsroom.story(FERRY, created_at=None)
    for address in ("/", "/news/", story.get_absolute_url(), story.event.get_absolute_url()):
        page = as_reader.get(address).text
        assert "Karsholm" in page and "<time" not in page
    assert as_reader.get("/api/news").json()["stories"][0]["post"]["created_at"] is None


def test_the_search_link_of_a_merged_story_opens_beside_the_story_that_took_it_in(newsroom, as_reader, editor):
    kept, gone = newsroom.story(FERRY), newsroom.story(RATES)
    actions.merge(kept.pk, gone.pk, editor)
    assert 'class="wire chosen"' in as_reader.get(f"/?q=bank&story={gone.pk}").text


def test_the_news_page_tells_a_reader_where_feed_tokens_are(as_reader):
    assert '<a href="/account/">Get a token' in as_reader.get("/news/").text
