from datetime import timedelta

import pytest
from msgspec.structs import replace

from tests.factories import NOON, make_record
from twitrank.platforms.records import AccountRecord, Deletion, PostRecord
from twitrank.posts import index
from twitrank.posts import store as write_path
from twitrank.posts.models import Account, Batch, Post, StoreState
from twitrank.posts.signals import posts_stored
from twitrank.posts.store import find_keys, store

pytestmark = pytest.mark.django_db
LATER = NOON + timedelta(days=2)


def everything():
    return list(Post.objects.order_by("pk").values()), list(Account.objects.order_by("pk").values())


def the_post():
    return Post.objects.select_related("account").get()


def test_a_record_comes_back_as_it_went_in_and_can_be_searched():
    record = PostRecord(
        id="7",
        platform="x",
        created_at=NOON + timedelta(microseconds=5),
        text="Rivers flooding",
        link="https://example.org",
        author="Witness",
        author_id="9",
        author_name="A Witness",
        author_description="Here",
        author_verified=False,
        author_location="Leeds",
        language="en",
        followers=1,
        following=2,
        statuses=3,
        favourites=4,
        reposts=0,
        replies=6,
        likes=None,
        repost_of="5",
        reply_to="6",
        counts_at=LATER,
        author_verification="business",
    )
    stored = store([record])
    assert the_post().as_record() == record
    assert index.find(["flood"]) == stored.keys == stored.added_keys
    assert Post.objects.filter(created_at=record.created_at, counts_at=LATER).exists()


def test_storing_twice_changes_nothing():
    records = [make_record(author_description=about) for about in ("old", "new", "old")] + [PostRecord(text="No id")]
    records = [records[2], *records]
    first, before = store(records), everything()
    second = store(records)
    assert (first.added, second.added, second.updated, second.keys) == (4, 0, 0, first.keys)
    assert everything() == before
    assert StoreState.current().posts == 4


def test_one_id_on_two_platforms_is_two_posts_and_weibos_two_spellings_are_one():
    store([make_record(id="3501756485200075", platform=platform) for platform in ("x", "weibo")])
    assert store([make_record(id="z0JH2lOMb", platform="weibo")]).added == 0
    assert Post.objects.count() == 2


@pytest.mark.parametrize("in_one_batch", [True, False])
def test_a_later_record_fills_gaps_and_refreshes_counts_but_erases_nothing(in_one_batch):
    first = make_record(link="https://example.org", likes=1, reposts=4, followers=10)
    second = replace(first, link="", likes=9, reposts=None, replies=2, followers=99, following=5)
    for records in [[first, second]] if in_one_batch else [[first], [second]]:
        store(records)
    post = the_post()
    assert (post.link, post.likes, post.reposts, post.replies) == ("https://example.org", 9, 4, 2)
    assert (post.followers, post.following) == (10, 5)


def test_older_counts_do_not_replace_newer_ones():
    record = make_record(likes=9, counts_at=LATER)
    for counts_at in (LATER, NOON, None):
        store([record if counts_at == LATER else replace(record, likes=1, counts_at=counts_at)])
    assert (the_post().likes, the_post().counts_at) == (9, LATER)


@pytest.mark.parametrize(
    ("cut", "whole", "token"),
    [
        ("The bridge is… https://t.co/abc", "The bridge is closed", "close"),
        ("大桥已经...全文", "大桥已经封闭了", "封闭"),
    ],
)
def test_cut_text_is_completed_and_never_cut_again(cut, whole, token):
    record = make_record(cut)
    for text in (cut, whole, cut, "Something else altogether, and longer than either"):
        store([replace(record, text=text)])
    assert the_post().text == whole
    assert index.find([token]) == [the_post().pk]


def test_a_post_that_learns_its_time_takes_its_place_in_time_order():
    undated, newer = make_record("Flood one", created_at=None), make_record("Flood two", created_at=LATER)
    store([undated, newer])
    keys = store([newer, replace(undated, created_at=NOON)]).keys
    assert index.find(["flood"]) == keys
    assert Post.objects.get(pk=keys[1]).created_at == NOON


def test_a_deleted_post_loses_its_text_for_good():
    record = make_record()
    store([record])
    assert store([Deletion("x", record.id), Deletion("x", "never stored")]).erased == 1
    store([record])
    assert (the_post().deleted, the_post().text, index.find(["flood"])) == (True, "", [])


def test_nuls_halves_of_emoji_and_huge_handles_are_stored_safely():
    handle = "".join(map(chr, range(0x4E00, 0x5E00)))
    store(
        [make_record("cut \ud83d\0", author=handle, author_name="a\0b"), AccountRecord(platform="x", handle="c\udc00")]
    )
    assert the_post().text == "cut"
    assert set(Account.objects.values_list("handle", "name")) == {(handle, "ab"), ("c", "")}


def test_an_account_has_its_newest_profile_whatever_the_order():
    store([make_record(author="Wire_Desk", followers=50, created_at=LATER)])
    store([make_record(author="wire_desk", author_id="9", followers=10, author_name="Wire Desk")])
    account = Account.objects.get()
    assert (account.handle, account.source_id, account.followers, account.name) == ("Wire_Desk", "9", 50, "Wire Desk")


def test_an_account_keeps_its_id_through_a_new_handle_and_a_handle_can_pass_on():
    store([make_record(author="first", author_id="1")])
    store([make_record(author="second", author_id="1"), make_record(author="first", author_id="2")])
    assert sorted(Account.objects.values_list("source_id", "handle")) == [("1", "second"), ("2", "first")]


def test_a_long_write_takes_many_batches_but_wakes_jobs_seldom(monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(write_path, "BATCH_SIZE", 2)
    monkeypatch.setattr(write_path, "_SECONDS_BETWEEN_SIGNALS", 3600)
    announced = []
    posts_stored.connect(listener := lambda batch, **_: announced.append(batch))
    with django_capture_on_commit_callbacks(execute=True):
        keys = store([make_record() for _ in range(10)]).keys
    posts_stored.disconnect(listener)
    batches = list(Batch.objects.order_by("pk"))
    assert [key for batch in batches for key in batch.fresh_keys] == keys
    assert announced == [batches[0], batches[4]]


def test_keys_are_found_by_id_unless_it_is_unclear_which_platform_is_meant():
    on_x, on_weibo, alone = store(
        [make_record(id="3501756485200075", platform=name) for name in ("x", "weibo")] + [make_record(id="only")]
    ).keys
    ids = ["3501756485200075", "z0JH2lOMb", "only", "missing"]
    assert find_keys("x", ids) == {"3501756485200075": on_x, "only": alone}
    assert find_keys(None, ids) == {"z0JH2lOMb": on_weibo, "only": alone}
