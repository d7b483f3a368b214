"""The readers of the platforms' JSON, on real replies and on the traps that no recording has."""

import json
from collections import Counter
from datetime import UTC, datetime

import pytest

from twitrank.posts.formats import bluesky, mastodon, x_v2
from twitrank.posts.record import Deletion, PostRecord

READERS = {"twarc2": x_v2, "x-api-v2": x_v2, "bluesky": bluesky, "mastodon": mastodon}
ID = "1603823063690199040"


def objects_in(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in text.split("\n") if line.strip()]
    found = json.loads(text)
    found = [each.get("body", each) for each in (found if isinstance(found, list) else [found])]
    return [each for body in found for each in (body if isinstance(body, list) else [body])]


def sample(shared, name):
    reader = READERS[name.partition("/")[0]]
    items = objects_in(shared / "samples" / name)
    assert all([each for each in (x_v2, bluesky, mastodon) if each.recognises(item)] == [reader] for item in items)
    return [record for item in items for record in reader.records(item)]


@pytest.mark.parametrize(
    ("name", "posts", "accounts", "deletions"),
    [
        ("twarc2/brexit.jsonl", 100, 0, 0),
        ("twarc2/flat.jsonl", 100, 0, 0),
        ("twarc2/noflat.jsonl", 100, 0, 0),
        ("twarc2/withheld.jsonl", 215, 0, 0),
        ("twarc2/users.jsonl", 0, 96, 0),  # its errors are about pinned posts, and delete nothing
        ("twarc2/tweets_compliance.jsonl", 0, 0, 2),
        ("x-api-v2/search_recent_tweets.json", 10, 0, 0),
        ("x-api-v2/get_tweet.json", 1, 0, 0),
        ("x-api-v2/get_users.json", 0, 2, 0),
        ("bluesky/posts.json", 123, 0, 0),
        ("bluesky/profiles.json", 0, 5, 0),
        ("bluesky/get_follows.json", 0, 6, 0),
        ("bluesky/post_record.json", 1, 0, 0),
        ("bluesky/thread_view_post_with_embed_media.json", 1, 0, 0),
        ("bluesky/jetstream-v1.jsonl", 17, 0, 1),
        ("bluesky/jetstream-v1-kinds.jsonl", 1, 0, 0),
        ("mastodon/account_statuses_paged.json", 15, 0, 0),
        ("mastodon/search_public_server.json", 2, 18, 0),
        ("mastodon/tag_timeline.json", 1, 0, 0),
    ],
)
def test_real_replies_are_read_whole(shared, name, posts, accounts, deletions):
    records = sample(shared, name)
    kinds = Counter(type(record).__name__ for record in records)
    assert (kinds["PostRecord"], kinds["AccountRecord"], kinds["Deletion"]) == (posts, accounts, deletions)
    assert all(record.id for record in records)


def test_real_retweets_are_whole_whether_flattened_or_not(shared):
    for name in ("twarc2/flat.jsonl", "twarc2/noflat.jsonl"):
        posts = sample(shared, name)
        reposts = [post for post in posts if post.repost_of]
        assert all(post.text.startswith("RT @") and not post.text.endswith("…") for post in reposts)
        assert any(len(post.text) > 200 and post.likes for post in reposts)
        assert all(post.author and post.followers is not None and post.favourites is None for post in posts)
        assert all(abs(x_v2.time_of_id(post.id) - post.created_at).total_seconds() < 1.5 for post in posts)


def test_a_compliance_result_for_an_account_deletes_no_post(shared):
    with pytest.raises(ValueError, match="not about a post"):
        sample(shared, "twarc2/users_compliance.jsonl")


def test_a_real_mastodon_link_is_joined_and_a_mention_is_no_link(shared):
    post = sample(shared, "mastodon/search_public_server.json")[0]
    assert post.text.startswith("@")
    assert post.text.endswith(f" {post.link}")
    assert post.link.startswith("https://www.")


def test_x_is_read_in_its_newer_vocabulary():
    link = {"urls": [{"expanded_url": "https://x.com/a/status/1/photo/1"}, {"expanded_url": "https://example.org/a"}]}
    original = {"id": "7", "text": "cut…", "note_post": {"text": "whole &amp;amp; more", "entities": link}}
    repost = {"id": ID, "text": "RT @desk: cut…", "author_id": "5", "public_metrics": {"repost_count": 4}}
    repost["referenced_posts"] = [{"type": "retweeted", "id": "7"}]
    user = {"id": "5", "username": "reader", "public_metrics": {"post_count": 12}}
    (post,) = x_v2.records({"data": [repost], "includes": {"posts": [original], "users": [user]}})
    assert (post.text, post.link) == ("RT @desk: whole &amp; more", "https://example.org/a")
    assert (post.reposts, post.statuses, post.followers, post.repost_of) == (4, 12, None, "7")


def test_a_retweet_without_its_original_or_author_has_unknown_likes():
    metrics = {"retweet_count": 9, "like_count": 0, "reply_count": 0}
    entry = {"id": ID, "text": "RT @desk: cut…", "author_id": "5", "public_metrics": metrics}
    (post,) = x_v2.records({"data": entry | {"referenced_tweets": [{"type": "retweeted", "id": "7"}]}})
    assert (post.reposts, post.likes, post.replies, post.author_id, post.author) == (9, None, None, "5", "")
    assert post.created_at.date().isoformat() == "2022-12-16"


@pytest.mark.parametrize(
    ("verified", "kind", "notable"),
    [
        (True, "blue", False),
        (False, "government", True),
        (True, None, True),
        (False, "none", False),
        (None, None, None),
    ],
)
def test_a_paid_badge_is_not_verification(verified, kind, notable):
    assert x_v2.account({"id": "5", "verified": verified, "verified_type": kind}).verified is notable


def test_an_empty_page_from_x_is_no_error():
    assert x_v2.recognises({"meta": {"result_count": 0}})
    assert list(x_v2.records({"meta": {"result_count": 0}})) == []


def sky_post(seen="2026-03-01T12:00:00Z", **record):
    author = {"did": "did:plc:a", "handle": "desk.example"}
    view = {"uri": "at://did:plc:a/app.bsky.feed.post/1", "author": author, "indexedAt": seen, "record": record}
    return bluesky.post(view)


def facet(start, end, uri):
    return {"index": {"byteStart": start, "byteEnd": end}, "features": [{"uri": uri}]}


def test_bluesky_links_are_restored_by_byte_offsets_and_linked_words_stay():
    facets = [facet(7, 25, "https://example.org/a-long-path"), facet(26, 30, "https://example.org/b")]
    post = sky_post(text="火灾 example.org/a-l... here", facets=facets)
    assert (post.text, post.link) == ("火灾 https://example.org/a-long-path here", "https://example.org/a-long-path")


def test_a_bare_link_card_lends_its_title_and_address():
    post = sky_post(text="", embed={"external": {"uri": "https://example.org/a", "title": "Harbour fire"}})
    assert (post.text, post.link) == ("Harbour fire", "https://example.org/a")


@pytest.mark.parametrize(
    ("made", "hour"),
    [("2026-03-01T11:00:00Z", 11), ("2030-01-01T00:00:00Z", 12), ("0000-10-14T15:06:10Z", 12), ("soon", 12), (5, 12)],
)
def test_a_bluesky_post_is_no_younger_than_its_arrival(made, hour):
    assert sky_post(text="a", createdAt=made).created_at == datetime(2026, 3, 1, hour, tzinfo=UTC)


def test_odd_shapes_in_a_bluesky_record_are_passed_over():
    post = sky_post(text="fire", facets=[7, {"index": 1}, facet(9, 2, 5)], embed="x", reply=[], langs="en")
    assert (post.text, post.link, post.reply_to, post.language) == ("fire", "", "", "")


@pytest.mark.parametrize(("status", "verified"), [("valid", True), ("invalid", False), ("none", False)])
def test_only_a_valid_bluesky_verification_counts(status, verified):
    profile = {"did": "did:plc:a", "handle": "a.example", "verification": {"verifiedStatus": status}}
    assert bluesky.account(profile).verified is verified


def toot(content, **more):
    account = {"acct": "desk", "username": "desk", "url": "https://social.example/@desk", "followers_count": -1}
    return {"uri": "https://social.example/1", "content": content, "account": account} | more


def test_mastodon_html_becomes_text_with_its_warning_first():
    post = mastodon.status(toot("<p>one &amp;amp; <b>t</b>wo<br>three</p><p>&lt;four&gt;</p>", spoiler_text="Fire"))
    assert post.text == "Fire\n\none &amp; two\nthree\n\n<four>"
    assert (post.author, post.followers, post.author_verified) == ("desk@social.example", None, False)


def test_a_boost_takes_its_text_and_counts_from_the_original():
    original = toot("<p>fire</p>", uri="https://other.example/9", reblogs_count=8)
    post = mastodon.status(toot("", reblog=original, reblogs_count=0))
    assert isinstance(post, PostRecord)
    assert (post.text, post.repost_of, post.reposts) == ("RT @desk@social.example: fire", original["uri"], 8)


def test_a_direct_message_is_never_a_post():
    assert mastodon.status(toot("<p>secret</p>", visibility="direct")) == Deletion(
        "mastodon", "https://social.example/1"
    )


def test_a_proven_link_is_mastodons_verification():
    fields = [{"value": '<a href="https://a.example"><span>https://</span>a.example</a>', "verified_at": "2026-01-01"}]
    account = mastodon.account(toot("")["account"] | {"fields": [*fields, {"value": "b", "verified_at": None}]})
    assert (account.verified, account.verification) == (True, "https://a.example")


@pytest.mark.parametrize(("written", "read"), [(12, 12), (12.0, 12), ("12", 12), (-1, None), (None, None)])
def test_a_count_is_read_however_another_program_rewrote_it(written, read):
    accounts = [
        x_v2.account({"id": "1", "name": None, "public_metrics": {"followers_count": written}}),
        bluesky.account({"did": "did:plc:1", "followersCount": written}),
        mastodon.account({"acct": "wire_desk", "followers_count": written}),
    ]
    assert [(repr(account.followers), account.name) for account in accounts] == [(repr(read), "")] * 3
