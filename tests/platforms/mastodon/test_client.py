import pytest

from tests.fake_platforms.mastodon import FakeMastodon
from tests.fake_platforms.service import ago
from tests.platforms.clients import client_of, ids_of, read_all
from twitrank.platforms.client import Timeline, Topic
from twitrank.platforms.errors import Rejected
from twitrank.platforms.records import Deletion


@pytest.fixture
def desk(fake_mastodon):
    return fake_mastodon.join("wire_desk")


def test_without_a_token_hashtags_bring_the_posts_that_have_every_word(fake_mastodon, desk):
    texts = ["Smoke over the docks #HarbourFire", "#Fire near the harbours", "#fire in the hills", "harbour fire"]
    messages = [fake_mastodon.publish(desk, text) for text in texts]
    ids, _ = read_all(client_of("mastodon", fake_mastodon, {}), Topic("harbour fire"))
    assert sorted(ids) == ids_of(messages[:2])
    assert not fake_mastodon.asked("search")


def test_with_a_token_text_search_adds_the_rest_and_is_followed_without_gaps(fake_mastodon, desk):
    platform, topic = client_of("mastodon", fake_mastodon), Topic("harbour fire")
    first = [fake_mastodon.publish(desk, text, ago(hours=1)) for text in ("#harbour fire", "harbour fire")]
    ids, cursor = read_all(platform, topic)
    assert sorted(ids) == ids_of(first)
    later = fake_mastodon.publish_many(desk, "harbour fire", 70)
    ids, cursor = read_all(platform, topic, cursor)
    assert sorted(ids) == ids_of(later)
    assert read_all(platform, topic, cursor)[0] == []


def test_a_server_without_text_search_still_gives_its_hashtags(fake_mastodon, desk):
    fake_mastodon.full_text = False
    message = fake_mastodon.publish(desk, "#fire")
    assert read_all(client_of("mastodon", fake_mastodon), Topic("fire"))[0] == [message.id]


def test_a_server_for_members_only_says_so(fake_mastodon):
    fake_mastodon.members_only = True
    with pytest.raises(Rejected, match="only to members"):
        client_of("mastodon", fake_mastodon, {}).check()


def test_a_post_for_followers_only_is_never_kept_though_the_token_can_see_it(fake_mastodon, desk):
    message = fake_mastodon.publish(desk, "fire", private=True)
    platform = client_of("mastodon", fake_mastodon)
    page = platform.search(Topic("fire"), {})
    assert page.records == [Deletion("mastodon", message.id)]


def test_one_servers_ids_are_never_used_on_another(fake_mastodon, desk):
    fake_mastodon.publish(desk, "fire")
    page = client_of("mastodon", fake_mastodon).timeline(Timeline(handle=desk.handle), {})
    with FakeMastodon().running() as other:
        other.join("someone_else")
        message = other.publish(other.join("wire_desk"), "older", ago(days=1))
        platform = client_of("mastodon", other)
        assert platform.refresh(list(page.references.values())).missing == []
        assert read_all(platform, Timeline(handle=desk.handle), page.cursor)[0] == [message.id]


def test_a_hashtag_is_found_though_the_server_has_never_seen_the_words_run_together(fake_mastodon, desk):
    messages = fake_mastodon.publish_many(desk, "Los Angeles is burning #wildfire", 10)
    both = fake_mastodon.publish(desk, "#LosAngeles #wildfire")
    ids, _ = read_all(client_of("mastodon", fake_mastodon, {}), Topic("Los Angeles wildfire"))
    assert sorted(ids) == ids_of([*messages, both])


def test_a_busy_hashtag_does_not_hold_up_the_others(fake_mastodon, desk):
    fake_mastodon.publish_many(desk, "Boats in the #harbour", 200)
    message = fake_mastodon.publish(desk, "#fire at the harbour")
    platform, cursor, found = client_of("mastodon", fake_mastodon, {}), {}, []
    for _ in range(3):
        page = platform.search(Topic("harbour fire"), cursor)
        cursor, found = page.cursor, found + page.posts
    assert [post.id for post in found] == [message.id]


def test_unlisted_posts_and_authors_who_shun_search_engines_are_left_out(fake_mastodon, desk):
    fake_mastodon.publish(fake_mastodon.join("shy", hidden=True), "#fire")
    fake_mastodon.publish(desk, "#fire, quietly", unlisted=True)
    public = fake_mastodon.publish(desk, "#fire")
    platform = client_of("mastodon", fake_mastodon, {})
    assert read_all(platform, Topic("fire"))[0] == read_all(platform, Timeline(handle=desk.handle))[0] == [public.id]


def test_the_partial_counts_of_another_servers_post_are_unknown(fake_mastodon, desk):
    fake_mastodon.publish(fake_mastodon.join("abroad", remote=True), "#fire", ago(minutes=1), reposts=2)
    fake_mastodon.publish(desk, "#fire", reposts=7)
    posts = client_of("mastodon", fake_mastodon, {}).search(Topic("fire"), {}).posts
    assert [post.reposts for post in posts] == [7, None]


def test_a_server_whose_hashtag_timelines_are_off_is_not_called_open(fake_mastodon):
    platform = client_of("mastodon", fake_mastodon)
    fake_mastodon.hashtag_feeds["remote"] = "disabled"
    assert "leave out the posts of other servers" in platform.check()
    fake_mastodon.hashtag_feeds["local"] = "disabled"
    with pytest.raises(Rejected, match="switched its hashtag timelines off"):
        platform.check()
