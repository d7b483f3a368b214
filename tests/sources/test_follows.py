import errno
import time
from unittest.mock import Mock

import pytest
from django.utils import timezone

from judging.queries.models import Query
from judging.sources import poller
from judging.sources.connections import save_keys
from judging.sources.follows import allow_following_experts, follow_accounts, follow_query
from judging.sources.models import Connection, Fetch, Recheck, StreamStatus
from judging.sources.status import statuses
from tests.factories import make_post
from tests.fake_platforms.bluesky import HANDLE, PASSWORD, did
from tests.fake_platforms.fixtures import eventually
from tests.fake_platforms.service import Answer, ago
from twitrank.core.errors import UserError
from twitrank.posts.models import Post, Tombstone


@pytest.fixture
def query(db):
    return Query.objects.create(words="harbour fire", event_time=ago(hours=3))


def expert(platform, member):
    author_id = {"x": str(member.number), "bluesky": did(member), "mastodon": member.handle}[platform]
    return make_post("An earlier report", platform=platform, author=member.handle, author_id=author_id).account


def texts(query):
    return sorted(query.candidates.values_list("post__text", flat=True))


@pytest.mark.parametrize("platform", ["x", "bluesky", "mastodon"])
def test_queries_and_experts_are_polled_on_every_platform(request, query, platform, no_search_lag, later):
    service = request.getfixturevalue(platform)
    Connection.change("x", monthly_budget=10)
    save_keys("bluesky", {"handle": HANDLE, "app_password": PASSWORD})
    witness, desk = service.join("witness"), service.join("wire_desk")
    follow_query(query, platform)
    follow_accounts([expert(platform, desk)])
    allow_following_experts(platform, True)
    for number in range(3):
        service.publish(witness, f"#harbour fire {number}")
        service.publish(desk, f"Bulletin {number}")
        time.sleep(0.002)
        later(minutes=5)
        assert query.candidates.count() == Post.objects.filter(text__startswith="Bulletin").count() == number + 1
    assert list(Fetch.objects.filter(kind="poll").values_list("brought", flat=True)) == [3, 3]


def test_training_alone_contacts_nothing(bluesky, streaming, later):
    follow_accounts([expert("bluesky", bluesky.join("wire_desk")), make_post(platform="weibo").account])
    with streaming():
        later(days=1)
    assert bluesky.requests == bluesky.stream.subscriptions == []
    assert "Following experts is off" in statuses(Fetch.objects.all())[0].note


def test_new_experts_replace_the_old_but_not_accounts_that_an_admin_follows(as_admin, bluesky):
    dropped, chosen, new = (expert("bluesky", bluesky.join(name)) for name in ("dropped", "chosen", "new"))
    as_admin.post("/sources/bluesky/experts/", {"allow": "yes"})
    follow_accounts([dropped, chosen])
    as_admin.post(f"/sources/accounts/{chosen.pk}/")
    follow_accounts([new])
    assert {fetch.account for fetch in Fetch.objects.exclude(due_at=None)} == {chosen, new}
    as_admin.post("/sources/bluesky/experts/")
    assert {fetch.account for fetch in Fetch.objects.exclude(due_at=None)} == {chosen}


def test_following_on_x_is_asked_about_first(as_admin, x):
    Connection.change("x", monthly_budget=10)
    account = expert("x", x.join("wire_desk"))
    for path in ("/sources/x/experts/", f"/sources/accounts/{account.pk}/"):
        assert "Spend up to $10.00" in as_admin.post(path, {"allow": "yes"}).content.decode()
    assert not Connection.of("x").follow_experts
    assert not Fetch.objects.exists()


def test_one_closed_account_does_not_hold_up_the_others(bluesky, later):
    closed, desk = bluesky.join("closed"), bluesky.join("wire_desk")
    allow_following_experts("bluesky", True)
    follow_accounts([expert("bluesky", closed), expert("bluesky", desk)])
    bluesky.members.remove(closed)
    bluesky.publish(desk, "Bulletin")
    later(minutes=5)
    assert Post.objects.filter(text="Bulletin").exists()
    assert "Profile not found" in Fetch.objects.get(failed=True).note


@pytest.mark.parametrize(
    "change", [{"closed_at": ago(hours=1)}, {"deleted_at": ago(hours=1)}, {"event_time": ago(days=20)}]
)
def test_following_ends_with_its_query(query, mastodon, later, change):
    follow_query(query, "mastodon")
    later(minutes=5)
    Query.objects.update(**change)
    later(minutes=5)
    asked = len(mastodon.requests)
    later(minutes=5)
    assert len(mastodon.requests) == asked
    assert not Fetch.objects.get().is_active


def test_an_admin_can_stop_following(as_admin, query, mastodon, later):
    follow_query(query, "mastodon")
    as_admin.post(f"/sources/queries/{query.pk}/stop/")
    later(minutes=5)
    assert not mastodon.requests


def test_an_event_that_is_over_cannot_be_followed(mastodon):
    with pytest.raises(UserError, match="window has ended"):
        follow_query(Query.objects.create(words="fire", event_time=ago(days=30)), "mastodon")


def test_following_stops_adding_candidates_at_the_querys_limit_but_keeps_the_posts(query, mastodon, later):
    Query.objects.update(candidate_limit=5)
    mastodon.publish_many(mastodon.join("witness"), "#harbour fire", 8)
    follow_query(query, "mastodon")
    later(minutes=5)
    assert (query.candidates.count(), Post.objects.count()) == (5, 8)
    assert "as many candidates as the query allows" in statuses(Fetch.objects.all())[0].note


def test_an_event_is_followed_with_no_key_at_all(as_admin, query, bluesky, mastodon, streaming, run_jobs):
    witness, shy = bluesky.join("witness", followers=77), bluesky.join("shy", hidden=True)
    mastodon.publish(mastodon.join("witness"), "Sirens #HarbourFire")
    form = {"platforms": ["bluesky", "mastodon"], "posts": 100, "follow": "yes"}
    as_admin.post(f"/sources/queries/{query.pk}/fetch/", form)
    run_jobs()
    with streaming():
        eventually(lambda: bluesky.stream.subscriptions)
        bluesky.publish(witness, "Lunch by the harbour")
        bluesky.publish(shy, "harbour fire, between us")
        bluesky.publish(witness, "The harbour fire of old", ago(days=900))
        bluesky.publish(witness, "Fires at the harbour")
        eventually(lambda: query.candidates.count() == 2)
    assert texts(query) == ["Fires at the harbour", "Sirens #HarbourFire"]
    streamed = Post.objects.get(platform="bluesky")
    assert (streamed.account.handle, streamed.followers) == (witness.handle, 77)
    assert Recheck.objects.get(post=streamed).due_at > timezone.now()


def test_the_stream_misses_nothing_across_an_outage_and_a_restart(query, bluesky, streaming):
    witness = bluesky.join("witness")
    follow_query(query, "bluesky")
    with streaming():
        eventually(lambda: bluesky.stream.subscriptions)
        bluesky.publish(witness, "harbour fire 1")
        eventually(lambda: query.candidates.count() == 1)
        bluesky.stream.down = True
        bluesky.stream.hang_up()
        eventually(lambda: statuses(Fetch.objects.all())[0].label == "Reconnecting")
        bluesky.publish(witness, "harbour fire 2")
        bluesky.stream.down = False
        eventually(lambda: query.candidates.count() == 2)
        bluesky.failure = Answer(503, b"no profiles")
        bluesky.publish(witness, "harbour fire 3")
        eventually(lambda: "outage" in StreamStatus.of("bluesky").problem)
    bluesky.failure = None
    bluesky.publish(witness, "harbour fire 4")
    with streaming():
        eventually(lambda: query.candidates.count() == 4)
    assert Fetch.objects.get().brought == 4


def test_a_cursor_that_is_too_old_is_dropped(query, bluesky, streaming):
    StreamStatus.change("bluesky", cursor=3)
    bluesky.stream.oldest = 1000
    follow_query(query, "bluesky")
    with streaming():
        eventually(lambda: bluesky.stream.subscriptions)
        bluesky.publish(bluesky.join("witness"), "harbour fire")
        eventually(query.candidates.exists)


def test_the_stream_asks_only_for_experts_until_an_event_is_followed_and_erases_deletions(query, bluesky, streaming):
    desk = bluesky.join("wire_desk")
    allow_following_experts("bluesky", True)
    follow_accounts([expert("bluesky", desk)])
    with streaming():
        eventually(lambda: bluesky.stream.subscriptions)
        message = bluesky.publish(desk, "Bulletin")
        eventually(Post.objects.filter(text="Bulletin").exists)
        bluesky.delete(message)
        eventually(Post.objects.filter(source_id=message.id, text="", deleted=True).exists)
        follow_query(query, "bluesky")
        eventually(lambda: len(bluesky.stream.subscriptions) == 2)
    assert [asked.get("dids") for asked in bluesky.stream.subscriptions] == [[did(desk)], None]


def test_a_deletion_in_the_stream_holds_for_a_post_that_is_stored_later(query, bluesky, streaming):
    message = bluesky.publish(bluesky.join("witness"), "Something else altogether")
    follow_query(query, "bluesky")
    with streaming():
        eventually(lambda: bluesky.stream.subscriptions)
        bluesky.delete(message)
        eventually(Tombstone.objects.exists)
    post = make_post("Something else altogether", platform="bluesky", id=message.id)
    assert (post.deleted, post.text) == (True, "")


def test_a_timeline_that_always_meets_a_server_error_does_not_hold_up_the_others(bluesky, later):
    broken, desk = bluesky.join("broken"), bluesky.join("wire_desk")
    bluesky.failing_timelines.append(broken)
    allow_following_experts("bluesky", True)
    follow_accounts([expert("bluesky", broken), expert("bluesky", desk)])
    for number in range(3):
        bluesky.publish(desk, f"Bulletin {number}")
        for _ in range(10):
            later(minutes=1)
        assert Post.objects.filter(text__startswith="Bulletin").count() == number + 1


def test_following_goes_on_after_a_full_disk(query, mastodon, run_jobs, later, monkeypatch):
    mastodon.publish(mastodon.join("witness"), "#harbour fire")
    follow_query(query, "mastodon")
    with monkeypatch.context() as patch:
        patch.setattr(poller, "store_fetched", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
        run_jobs(may_fail=True)
    assert "disk is full" in statuses(Fetch.objects.all())[0].note
    time.sleep(0.002)
    mastodon.publish(mastodon.members[0], "#harbour fire spreads")
    later(minutes=5)
    assert query.candidates.count() == 2
    assert statuses(Fetch.objects.all())[0].label == "Following"


def test_a_wrong_bluesky_password_holds_up_only_searches_and_only_until_it_is_mended(as_admin, query, bluesky, later):
    desk = bluesky.join("wire_desk")
    bluesky.publish(desk, "Bulletin")
    bluesky.publish(bluesky.join("witness"), "harbour fire", ago(minutes=5))
    save_keys("bluesky", {"handle": HANDLE, "app_password": "wrong"})
    follow_query(query, "bluesky")
    allow_following_experts("bluesky", True)
    follow_accounts([expert("bluesky", desk)])
    later(minutes=1)
    assert Post.objects.filter(text="Bulletin").exists()
    assert "did not accept the handle" in query.fetches.get(kind="poll").note
    as_admin.post("/sources/bluesky/connect/", {"bluesky-handle": HANDLE, "bluesky-app_password": PASSWORD})
    later(minutes=1)
    assert texts(query) == ["harbour fire"]


def test_following_takes_up_a_start_that_was_in_the_future_and_is_put_right(mastodon, later):
    query = Query.objects.create(words="harbour fire", event_time=ago(days=-1))
    mastodon.publish(mastodon.join("witness"), "#harbour fire")
    follow_query(query, "mastodon")
    later(minutes=5)
    Query.objects.update(event_time=ago(hours=2))
    later(minutes=5)
    assert texts(query) == ["#harbour fire"]
