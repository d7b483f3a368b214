"""The readers of the platforms' JSON, on real replies."""

import json
from collections import Counter

import pytest

from twitrank.platforms.bluesky import parser as bluesky
from twitrank.platforms.mastodon import parser as mastodon
from twitrank.platforms.x import api_v2
from twitrank.platforms.x.ids import time_of_id

READERS = {"twarc2": api_v2, "x-api-v2": api_v2, "bluesky": bluesky, "mastodon": mastodon}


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
    assert all([each for each in (api_v2, bluesky, mastodon) if each.recognises(item)] == [reader] for item in items)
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
        assert all(abs(time_of_id(post.id) - post.created_at).total_seconds() < 1.5 for post in posts)


def test_a_compliance_result_for_an_account_deletes_no_post(shared):
    with pytest.raises(ValueError, match="not about a post"):
        sample(shared, "twarc2/users_compliance.jsonl")


def test_a_real_mastodon_link_is_joined_and_a_mention_is_no_link(shared):
    post = sample(shared, "mastodon/search_public_server.json")[0]
    assert post.text.startswith("@")
    assert post.text.endswith(f" {post.link}")
    assert post.link.startswith("https://www.")


@pytest.mark.parametrize(("written", "read"), [(12, 12), (12.0, 12), ("12", 12), (-1, None), (None, None)])
def test_a_count_is_read_however_another_program_rewrote_it(written, read):
    accounts = [
        api_v2.account({"id": "1", "name": None, "public_metrics": {"followers_count": written}}),
        bluesky.account({"did": "did:plc:1", "followersCount": written}),
        mastodon.account({"acct": "wire_desk", "followers_count": written}),
    ]
    assert [(repr(account.followers), account.name) for account in accounts] == [(repr(read), "")] * 3
