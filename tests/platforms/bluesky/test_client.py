import pytest

from tests.fake_platforms.bluesky import did
from tests.fake_platforms.service import ago
from tests.platforms.clients import KEYS, client_of, ids_of, read_all
from twitrank.platforms.bluesky.stream import open_stream
from twitrank.platforms.client import Subscription, Timeline, Topic
from twitrank.platforms.errors import CursorTooOld, Outage, Rejected
from twitrank.platforms.records import Deletion


@pytest.fixture
def desk(fake_bluesky):
    return fake_bluesky.join("wire_desk", "News")


def read(stream, count):
    records = []
    for _ in range(200):
        records += stream.read(0.05)
        if len(records) >= count:
            break
    return records


def test_everything_but_search_works_without_a_login(fake_bluesky, desk):
    platform = client_of("bluesky", fake_bluesky, {})
    message = fake_bluesky.publish(desk, "fire")
    assert "needs a login" in platform.check()
    assert read_all(platform, Timeline(id=did(desk)))[0] == [message.id]
    with pytest.raises(Rejected, match="needs a login"):
        platform.search(Topic("fire"), {})
    assert not fake_bluesky.asked("searchPosts")


def test_a_session_is_kept_then_refreshed_and_only_then_made_again(fake_bluesky):
    keys = dict(KEYS["bluesky"])

    def logins_after_a_search():
        client_of("bluesky", fake_bluesky, keys).search(Topic("fire"), {})
        return len(fake_bluesky.asked("createSession"))

    assert [logins_after_a_search(), logins_after_a_search()] == [1, 1]
    fake_bluesky.access = None
    assert logins_after_a_search() == 1
    fake_bluesky.access = fake_bluesky.refresh = None
    assert logins_after_a_search() == 2


@pytest.mark.parametrize("depth", [20, 30])
def test_search_reaches_past_the_end_of_the_servers_cursor(fake_bluesky, desk, depth):
    messages = fake_bluesky.publish_many(desk, "fire", 90)
    fake_bluesky.search_depth = depth
    assert sorted(read_all(client_of("bluesky", fake_bluesky), Topic("fire"))[0]) == ids_of(messages)


def test_a_repost_of_an_old_post_is_left_out_and_does_not_end_the_timeline(fake_bluesky, desk):
    own = fake_bluesky.publish_many(desk, "fire", 30, ago(hours=1))
    old = fake_bluesky.publish(fake_bluesky.join("other"), "old", ago(days=300))
    fake_bluesky.reposts.append((desk, old, ago(minutes=1)))
    ids, _ = read_all(client_of("bluesky", fake_bluesky), Timeline(id=did(desk), since=ago(days=1)))
    assert sorted(ids) == ids_of(own)


def test_authors_who_want_to_be_seen_only_inside_bluesky_are_left_out(fake_bluesky):
    message = fake_bluesky.publish(fake_bluesky.join("shy", "News", hidden=True), "fire", ago(minutes=5))
    platform = client_of("bluesky", fake_bluesky)
    assert platform.search(Topic("fire"), {}).posts == platform.find_accounts("news") == []
    assert platform.refresh([message.id]).records == [Deletion("bluesky", message.id)]


def test_profiles_are_asked_for_25_at_a_time(fake_bluesky):
    for number in range(60):
        fake_bluesky.publish(fake_bluesky.join(f"witness_{number}", followers=number), "fire", ago(minutes=5))
    posts = client_of("bluesky", fake_bluesky).search(Topic("fire"), {}).posts
    assert sorted(post.followers for post in posts) == list(range(60))


def test_the_stream_gives_posts_and_deletions_and_outlasts_malformed_records(fake_bluesky, desk):
    with open_stream(Subscription(fake_bluesky.stream.url, allow_private=True)) as stream:
        fake_bluesky.stream.emit(did(desk), "a", "create", record={"text": ["not", "text"]})
        fake_bluesky.stream.emit(did(desk), "b", "create", record=7)
        message = fake_bluesky.publish(desk, "fire")
        fake_bluesky.delete(message)
        post, deletion = read(stream, 2)
    assert (post.id, post.text, post.author_id, post.reposts) == (message.id, "fire", did(desk), None)
    assert deletion == Deletion("bluesky", message.id)


def test_the_stream_resumes_after_its_cursor(fake_bluesky, desk):
    with open_stream(Subscription(fake_bluesky.stream.url, allow_private=True)) as stream:
        fake_bluesky.publish(desk, "first")
        read(stream, 1)
        fake_bluesky.stream.hang_up()
        with pytest.raises(Outage, match="broke off"):
            read(stream, 1)
    fake_bluesky.publish(desk, "second")
    with open_stream(Subscription(fake_bluesky.stream.url, cursor=stream.cursor, allow_private=True)) as again:
        assert [post.text for post in read(again, 2)] == ["first", "second"]  # it overlaps by a few seconds


def test_the_stream_names_accounts_only_while_the_address_stays_short(fake_bluesky):
    for count, named in ((2, 2), (900, 0)):
        accounts = [f"did:plc:{number:024}" for number in range(count)]
        with open_stream(Subscription(fake_bluesky.stream.url, accounts=accounts, allow_private=True)):
            assert len(fake_bluesky.stream.subscriptions[-1].get("dids", ())) == named


def test_the_stream_says_why_it_cannot_open(fake_bluesky):
    url, fake_bluesky.stream.oldest = fake_bluesky.stream.url, 50
    with pytest.raises(CursorTooOld), open_stream(Subscription(url, cursor=3, allow_private=True)):
        pass
    with pytest.raises(Outage, match="private network"), open_stream(Subscription(url)):
        pass
    fake_bluesky.stream.down = True
    with pytest.raises(Outage, match="503"), open_stream(Subscription(url, allow_private=True)):
        pass
