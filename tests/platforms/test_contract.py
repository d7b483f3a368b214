"""What every platform's client must do."""

import logging
import time
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.fake_platforms.service import Answer, Upload, ago
from tests.platforms.clients import KEYS, client_of, ids_of, read_all
from twitrank.platforms.client import Timeline, Topic
from twitrank.platforms.errors import BadKey, Outage, RateLimited, Rejected
from twitrank.platforms.pictures import Picture, unpack
from twitrank.platforms.records import Deletion

FIRE = "#Harbour fire & smoke <now>"


@pytest.fixture(params=["x", "bluesky", "mastodon"])
def name(request):
    return request.param


@pytest.fixture
def service(name, request):
    return request.getfixturevalue(f"fake_{name}")


@pytest.fixture
def platform(name, service):
    return client_of(name, service)


@pytest.fixture
def desk(service):
    return service.join("wire_desk", "Breaking news from the port", followers=5000)


@pytest.fixture(params=["topic", "timeline"])
def subject(request, desk):
    since = ago(days=1)
    return Topic("harbour fire", since) if request.param == "topic" else Timeline(handle=desk.handle, since=since)


def test_a_found_post_has_its_text_time_counts_and_author(name, service, platform, desk):
    message = service.publish(desk, FIRE, ago(minutes=5), reposts=7)
    service.publish(desk, "#Harbour dues go up", ago(minutes=4))
    (post,) = platform.search(Topic("harbour fire"), {}).posts
    assert (post.platform, post.id, post.text, post.created_at) == (name, message.id, FIRE, message.at)
    assert (post.author, post.author_description, post.followers) == (desk.handle, desk.description, 5000)
    assert (post.reposts, post.language) == (7, "en")
    assert post.counts_at > message.at


@pytest.mark.parametrize("video", [False, True])
@pytest.mark.parametrize("sensitive", [False, True])
def test_a_found_post_has_its_pictures(service, platform, desk, video, sensitive):
    upload = Upload("https://files.example/smoke.jpg", "Smoke over the quay", video)
    service.publish(desk, FIRE, ago(minutes=5), pictures=[upload], sensitive=sensitive)
    (post,) = platform.search(Topic("harbour fire"), {}).posts
    assert unpack(post.pictures) == [Picture(upload.url, upload.alt, video, sensitive)]


def test_a_found_post_has_the_post_that_it_quotes(name, service, platform, desk):
    witness, upload = service.join("mira"), Upload("https://files.example/smoke.jpg")
    quoted = service.publish(witness, "Smoke at my window", ago(minutes=6), pictures=[upload])
    service.publish(desk, FIRE, ago(minutes=5), quotes=quoted)
    (post,) = platform.search(Topic("harbour fire"), {}).posts
    assert (post.quote_of, post.pictures) == (quoted.id, "")
    if name != "x":  # where it would have to be paid for
        assert (post.quoted_author, post.quoted_text) == (witness.handle, quoted.text)
        assert unpack(post.quoted_pictures) == [Picture(upload.url)]


def test_a_post_may_lack_one_word_of_a_long_query_and_still_comes_once(service, platform, desk, no_search_lag):
    topic, cursor = Topic("Merrow harbour fire crews"), {}
    for _ in range(2):
        time.sleep(0.002)
        texts = ["#Merrow harbour fire crews"] * 25 + ["#Merrow harbour fire", "#Merrow fire crews"]
        wanted = [service.publish(desk, text) for text in texts]
        service.publish(desk, "#harbour fire crews elsewhere")
        service.publish(desk, "#Merrow harbour dues")
        time.sleep(0.002)
        ids, cursor = read_all(platform, topic, cursor)
        assert sorted(ids) == ids_of(wanted)


def test_paging_gives_every_post_once(service, platform, desk, subject):
    messages = service.publish_many(desk, FIRE, 95)
    service.publish(desk, FIRE, ago(days=2))
    assert sorted(read_all(platform, subject)[0]) == ids_of(messages)


def test_posts_of_the_same_instant_are_not_lost_between_pages(service, platform, desk, subject):
    messages = service.publish_many(desk, FIRE, 50, apart=timedelta(0))
    assert sorted(read_all(platform, subject)[0]) == ids_of(messages)


def test_a_search_keeps_to_its_span_and_language(service, platform, desk):
    inside = service.publish(desk, FIRE, ago(hours=5))
    service.publish(desk, FIRE, ago(hours=5), language="fr")
    service.publish(desk, FIRE, ago(hours=9))
    service.publish(desk, FIRE, ago(hours=1))
    assert read_all(platform, Topic("harbour fire", ago(hours=6), ago(hours=4), "en"))[0] == [inside.id]


def test_an_interrupted_walk_resumes_with_no_gap_and_no_repeat(name, service, desk, subject, no_search_lag):
    messages = service.publish_many(desk, FIRE, 70)
    first = client_of(name, service).follow(subject, {}, 20)
    service.failure = Answer(503, b"upstream down")
    with pytest.raises(Outage):
        client_of(name, service).follow(subject, first.cursor, 20)
    service.failure = None
    time.sleep(0.002)
    messages += [service.publish(desk, FIRE) for _ in range(3)]
    time.sleep(0.002)
    rest, cursor = read_all(client_of(name, service), subject, first.cursor)
    later, _ = read_all(client_of(name, service), subject, cursor)
    assert sorted([post.id for post in first.posts] + rest + later) == ids_of(messages)


@pytest.mark.parametrize("before", [0, 3])
def test_following_brings_only_what_is_new_however_much(service, platform, desk, subject, no_search_lag, before):
    service.publish_many(desk, FIRE, before)
    _, cursor = read_all(platform, subject)
    for count in (55, 0, 1):
        time.sleep(0.002)
        new = [service.publish(desk, FIRE) for _ in range(count)]
        time.sleep(0.002)
        ids, cursor = read_all(platform, subject, cursor)
        assert sorted(ids) == ids_of(new)


def test_accounts_are_found_by_description_or_handle_with_their_counts(service, platform, desk):
    service.join("gardener", "Roses")
    found = platform.find_accounts("breaking news")
    assert [(account.handle, account.followers) for account in found] == [(desk.handle, 5000)]
    assert platform.look_up([desk.handle, service.handle_of("nobody"), "not a handle!"]) == found


def test_the_timeline_of_an_unknown_account_is_refused_plainly(service, platform):
    with pytest.raises(Rejected, match=r"not found|does not know|no public account"):
        platform.timeline(Timeline(handle=service.handle_of("nobody")), {})


def test_refreshing_gives_new_counts_and_tells_what_is_gone(name, service, platform, desk):
    kept, deleted = service.publish_many(desk, FIRE, 2)
    page = platform.timeline(Timeline(handle=desk.handle), {})
    references = [page.references.get(message.id, message.id) for message in (kept, deleted)]
    kept.reposts = 40
    service.delete(deleted)
    again = platform.refresh(references)
    assert [(post.id, post.reposts) for post in again.posts] == [(kept.id, 40)]
    assert Deletion(name, deleted.id) in again.records or again.missing == references[1:]


def test_a_rate_limit_says_when_to_come_back_and_is_not_retried(service, platform):
    service.allowance = 0
    with pytest.raises(RateLimited) as raised:
        platform.search(Topic("fire"), {})
    assert raised.value.until == datetime.fromtimestamp(service.reset, UTC)
    assert len(service.requests) == 1


def test_a_rate_limit_without_a_time_waits_some_minutes(service, platform):
    service.failure = Answer(429, b"slow down")
    with pytest.raises(RateLimited) as raised:
        platform.check()
    assert raised.value.until > datetime.now(UTC) + timedelta(minutes=1)


def test_the_check_tells_a_good_key_from_a_bad_one(name, service, platform):
    assert "accepted" in platform.check()
    with pytest.raises(BadKey, match="did not accept"):
        client_of(name, service, dict.fromkeys(KEYS[name], "wrong")).check()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(502, b"<html>Bad gateway</html>"), "outage"),
        (Answer(200, b"<html>Sign in to the hotel's network</html>"), "not from its API"),
        (Answer(200, {"unexpected": 1}), "not from its API"),
    ],
)
def test_a_broken_server_is_an_outage(service, platform, answer, cause):
    service.failure = answer
    with pytest.raises(Outage, match=cause):
        platform.search(Topic("fire"), {})


def test_a_private_address_is_refused_unless_allowed(name, service):
    with pytest.raises(Rejected, match="private network"):
        client_of(name, service, allow_private=False).check()
    assert not service.requests


def test_no_key_reaches_a_log_or_a_message(name, service, platform, caplog):
    secrets = " ".join(KEYS[name].values())
    with caplog.at_level(logging.DEBUG):
        platform.check()
        service.failure = Answer(400, {"error": secrets, "message": secrets, "detail": secrets})
        with pytest.raises(Rejected) as raised:
            platform.find_accounts("news")
    assert not any(key in f"{caplog.text} {raised.value}" for key in KEYS[name].values())


@pytest.mark.parametrize(
    "words",
    [
        "Live: harbour and fire",
        "harbour OR fire",
        "'harbour <fire> [3:1] /",
        '-harbour @fire $now "',
        "#harbour (fire https://example.org/a?b=c",
        "“Harbour’s” fire\x00\ud83d",
    ],
)
def test_operators_in_a_query_are_only_words(service, platform, desk, words):
    message = service.publish(desk, "Live 3 1 #harbour fire now", ago(minutes=5))
    service.publish(desk, "#harbour dues", ago(minutes=5))
    assert read_all(platform, Topic(words))[0] == [message.id]


def test_chinese_is_searched(service, platform, desk):
    message = service.publish(desk, "#港口 发生火灾", ago(minutes=5), language="zh")
    assert read_all(platform, Topic("港口，火灾", language="zh"))[0] == [message.id]


@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(words=st.text(max_size=700) | st.text("ab \"'\\:-#@()/.%?&OR港", max_size=40))
def test_no_text_makes_a_request_that_the_platform_refuses(platform, words):
    try:
        assert platform.search(Topic(words), {}).records == []
    except Rejected as error:
        assert "no letters or digits" in str(error)
