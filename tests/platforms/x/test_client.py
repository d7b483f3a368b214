from datetime import timedelta
from decimal import Decimal

import pytest

from tests.fake_platforms.service import ago
from tests.fake_platforms.x import problem
from tests.platforms.clients import KEYS, PRICES, Purse, client_of, ids_of, read_all
from twitrank.platforms.client import Timeline, Topic
from twitrank.platforms.errors import BadKey, NoCredit, Outage, OverBudget, Rejected
from twitrank.platforms.records import Deletion
from twitrank.platforms.x.client import USER_KEYS


@pytest.fixture
def desk(fake_x):
    return fake_x.join("wire_desk", "News")


@pytest.fixture
def platform(fake_x):
    return client_of("x", fake_x)


def test_an_old_event_is_searched_in_the_archive_from_its_start_at_one_request_a_second(fake_x, platform, desk):
    old = fake_x.publish(desk, "fire", ago(days=90))
    page = platform.search(Topic("fire", ago(days=100), ago(days=80)), {})
    assert ([post.id for post in page.posts], page.pause) == ([old.id], 1)


@pytest.mark.parametrize("until", [timedelta(days=-3), timedelta(seconds=2)])
def test_an_end_in_the_future_or_just_past_is_not_sent(fake_x, platform, desk, until):
    fake_x.publish(desk, "fire", ago(minutes=5))
    assert len(platform.search(Topic("fire", ago(days=1), ago(seconds=0) - until), {}).posts) == 1


def test_an_event_that_has_not_begun_costs_no_request(fake_x, platform):
    assert not platform.search(Topic("fire", ago(days=-1)), {}).records
    assert not fake_x.requests


def test_a_quiet_query_drops_a_since_id_that_has_grown_too_old(fake_x, platform, desk):
    old, new = fake_x.publish(desk, "fire", ago(days=9)), fake_x.publish(desk, "fire", ago(minutes=2))
    cursor = {"since_id": old.id, "since": ago(minutes=5).isoformat()}
    assert read_all(platform, Topic("fire", ago(days=10)), cursor)[0] == [new.id]
    assert fake_x.requests[-1].path.endswith("recent")


def test_a_fetch_paused_past_recent_search_goes_on_in_the_archive(fake_x, platform, desk, monkeypatch):
    messages = fake_x.publish_many(desk, "fire", 50, ago(days=3), apart=timedelta(milliseconds=300))
    topic = Topic("fire", ago(days=4))
    first = platform.search(topic, {}, 20)
    monkeypatch.setattr("twitrank.platforms.x.client.RECENT", timedelta(days=1))
    rest, _ = read_all(platform, topic, first.cursor)
    assert sorted([post.id for post in first.posts] + rest) == ids_of(messages)
    assert fake_x.requests[-1].path.endswith("all")


def test_a_long_post_comes_whole(fake_x, platform, desk):
    message = fake_x.publish(desk, "fire & more " * 60, ago(minutes=5))
    assert platform.search(Topic("fire"), {}).posts[0].text == message.text


def test_what_is_counted_is_what_came(fake_x, desk):
    fake_x.publish_many(desk, "fire", 34)
    purse = Purse("10")
    platform = client_of("x", fake_x, budget=purse)
    read_all(platform, Topic("fire"))
    read_all(platform, Timeline(handle="wire_desk"))
    platform.find_accounts("news")
    assert 10 - purse.dollars == PRICES.of(fake_x.posts_sent, fake_x.users_sent) == Decimal("0.40")


def test_pages_shrink_to_the_budget_and_stop_before_passing_it(fake_x):
    for number in range(60):
        fake_x.publish(fake_x.join(f"witness_{number}"), "fire", ago(minutes=5))
    with pytest.raises(OverBudget):
        read_all(client_of("x", fake_x, budget=Purse("0.50")), Topic("fire"), limit=100)
    assert Decimal("0.35") < PRICES.of(fake_x.posts_sent, fake_x.users_sent) <= Decimal("0.50")


def test_without_a_budget_only_the_free_check_is_made(fake_x):
    platform = client_of("x", fake_x, budget=Purse("0"))
    platform.check()
    for attempt in (
        lambda: platform.search(Topic("fire"), {}),
        lambda: platform.timeline(Timeline(id="1000"), {}),
        lambda: platform.find_accounts("news"),
        lambda: platform.look_up(["wire_desk"]),
        lambda: platform.refresh(["20"]),
    ):
        with pytest.raises(OverBudget):
            attempt()
    assert [request.path for request in fake_x.requests] == ["/2/usage/tweets"]


def test_a_failed_request_is_free(fake_x):
    purse, fake_x.failure = Purse("5"), problem(503, "Service Unavailable", "unavailable")
    with pytest.raises(Outage):
        client_of("x", fake_x, budget=purse).search(Topic("fire"), {})
    assert purse.dollars == 5


@pytest.mark.parametrize(
    ("answer", "kind", "cause"),
    [
        (problem(402, "CreditsDepleted", "credits", "api.twitter.com"), NoCredit, "no credit"),
        (problem(402, "Payment Required", "credits-depleted"), NoCredit, "no credit"),
        (problem(429, "UsageCapExceeded", "usage-capped"), NoCredit, "cap on posts"),
        (problem(403, "SpendCapReached", "credits"), NoCredit, "spending limit"),
        (problem(403, "Client Forbidden", "client-forbidden", "api.twitter.com"), BadKey, "no access"),
    ],
)
def test_each_refusal_has_its_own_message(fake_x, platform, answer, kind, cause):
    fake_x.failure = answer
    with pytest.raises(kind, match=cause):
        platform.search(Topic("fire"), {})


def test_account_search_asks_for_no_more_than_wanted_and_signs_as_a_user_where_it_can(fake_x, platform, desk):
    fake_x.user_search_needs_user = True
    with pytest.raises(Rejected, match="four user keys"):
        platform.find_accounts("news")
    signed = client_of("x", fake_x, KEYS["x"] | dict.fromkeys(USER_KEYS, "user-key"))
    assert [account.handle for account in signed.find_accounts("wire-desk: news", limit=5)] == ["wire_desk"]
    assert fake_x.requests[-1].query["max_results"] == "5"


@pytest.mark.parametrize("words", ["新闻", "café", "n" * 51])
def test_account_search_says_which_words_x_cannot_take(fake_x, platform, words):
    with pytest.raises(Rejected, match="Give handles instead"):
        platform.find_accounts(words)
    assert not fake_x.requests


def test_a_protected_account_loses_its_posts_and_its_timeline(fake_x, platform, desk):
    message = fake_x.publish(desk, "fire")
    desk.hidden = True
    assert platform.refresh([message.id]).records == [Deletion("x", message.id)]
    with pytest.raises(Rejected, match="protected"):
        platform.timeline(Timeline(id=str(desk.number)), {})


def test_an_edited_post_is_replaced_by_its_latest_version(fake_x, platform, desk):
    first = fake_x.publish(desk, "ten hurt", ago(minutes=9))
    second = fake_x.edit(first, "two hurt")
    page = platform.refresh([first.id])
    assert [(post.id, post.text, post.author) for post in page.posts] == [(second.id, "two hurt", "wire_desk")]
    assert Deletion("x", first.id) in page.records
