"""What Jetstream sends beside new posts."""

import pytest

from judging.queries.models import Query
from judging.sources.follows import follow_account, follow_query
from judging.sources.models import Fetch, StreamStatus
from tests.factories import make_post
from tests.fake_platforms.bluesky import did
from tests.fake_platforms.fixtures import eventually
from tests.fake_platforms.service import ago
from twitrank.posts.models import Post


@pytest.fixture
def query(bluesky):
    query = Query.objects.create(words="harbour fire", event_time=ago(hours=3))
    follow_query(query, "bluesky")
    return query


def test_another_instance_with_lower_numbers_is_read_without_a_gap(query, bluesky, streaming):
    witness = bluesky.join("witness")
    with streaming():
        eventually(lambda: bluesky.stream.subscriptions)
        bluesky.publish_many(witness, "Lunch", 20)
        bluesky.publish(witness, "harbour fire 1")
        eventually(lambda: query.candidates.exists() and StreamStatus.of("bluesky").cursor)
    bluesky.stream.events = []
    bluesky.publish(witness, "harbour fire 2")
    with streaming():
        eventually(lambda: query.candidates.count() == 2)
    assert Fetch.objects.get().brought == 2


def test_a_deleted_accounts_posts_are_erased_at_once_and_a_deactivated_ones_once_they_are_absent(
    query, bluesky, streaming, later
):
    gone, resting = bluesky.join("gone"), bluesky.join("resting")
    with streaming():
        eventually(lambda: bluesky.stream.subscriptions)
        messages = [bluesky.publish(member, f"harbour fire by {member.handle}") for member in (gone, resting)]
        eventually(lambda: query.candidates.count() == 2)
        bluesky.close_account(resting, "deactivated")
        bluesky.close_account(gone, "deleted")
        eventually(Post.objects.filter(source_id=messages[0].id, deleted=True, text="").exists)
    assert not Post.objects.get(source_id=messages[1].id).deleted
    later(seconds=1)
    later(hours=2)
    assert Post.objects.get(source_id=messages[1].id).deleted


def test_a_resync_does_not_bring_an_accounts_history(bluesky, streaming):
    desk = bluesky.join("wire_desk")
    for age in (ago(days=400), ago(hours=5)):
        bluesky.publish(desk, "An old bulletin", age)
    follow_account(make_post("Earlier", platform="bluesky", author=desk.handle, author_id=did(desk)).account)
    with streaming():
        eventually(lambda: bluesky.stream.subscriptions)
        bluesky.resync(desk)
        bluesky.publish(desk, "A new bulletin")
        eventually(Post.objects.filter(text="A new bulletin").exists)
    assert not Post.objects.filter(text="An old bulletin").exists()


def test_a_streamed_post_is_left_out_for_its_own_label_and_erased_for_a_moderators(query, bluesky, streaming, later):
    witness = bluesky.join("witness")
    with streaming():
        eventually(lambda: bluesky.stream.subscriptions)
        bluesky.publish(witness, "harbour fire, adults only", self_labels=["porn"])
        message = bluesky.publish(witness, "harbour fire sale")
        eventually(query.candidates.exists)
    assert [post.source_id for post in Post.objects.all()] == [message.id]
    message.labels.append("spam")
    later(minutes=11)
    assert Post.objects.get().deleted
