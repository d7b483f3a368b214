import pytest

from tests.fake_platforms.bluesky import label
from tests.fake_platforms.service import ago
from tests.platforms.clients import client_of, read_all
from twitrank.platforms.bluesky import parser
from twitrank.platforms.bluesky.labels import is_withheld
from twitrank.platforms.client import Topic
from twitrank.platforms.records import Deletion

POST = "at://did:plc:1/app.bsky.feed.post/a"
PROFILE = "at://did:plc:1/app.bsky.actor.profile/self"


@pytest.mark.parametrize("value", ["porn", "!hide", "spam"])
def test_a_labelled_post_or_author_is_left_out(fake_bluesky, value):
    desk, labelled = fake_bluesky.join("wire_desk"), fake_bluesky.join("news_bot", "news", labels=[value])
    fake_bluesky.publish(desk, "fire", ago(minutes=5), labels=[value])
    fake_bluesky.publish(labelled, "fire", ago(minutes=5))
    kept = fake_bluesky.publish(desk, "fire", ago(minutes=5), labels=["graphic-media"])
    platform = client_of("bluesky", fake_bluesky)
    assert read_all(platform, Topic("fire"))[0] == [kept.id]
    assert platform.find_accounts("news") == []


@pytest.mark.parametrize(
    ("view", "withheld"),
    [
        ({"record": {"labels": {"values": [{"val": "porn"}]}}}, True),
        ({"record": {"labels": ["malformed"]}}, False),
        ({"labels": [label(POST, "spam") | {"neg": True, "cts": "2025"}, label(POST, "spam")]}, False),
        ({"labels": [label(POST, "spam") | {"exp": "2024-02-01T00:00:00Z"}]}, False),
        ({"author": {"labels": [label(PROFILE, "porn")]}}, False),
        ({"author": {"labels": [label(PROFILE, "!no-unauthenticated")]}}, True),
    ],
)
def test_a_label_counts_while_it_stands_and_for_what_it_is_on(view, withheld):
    assert is_withheld(view) is withheld


def test_a_labelled_post_in_a_file_is_not_kept():
    view = {"uri": POST, "record": {"text": "fire"}, "labels": [label(POST, "!hide")]}
    assert list(parser.records(view)) == [Deletion("bluesky", POST)]
