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
    page = platform.search(Topic("fire"), platform.search(Topic("fire"), {}).cursor)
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
