"""Files as the collecting tools really wrote them. Where two tools saved the same posts, each checks the other."""

from collections import Counter

import pytest

from tests.posts.formats.helpers import posts_in, read
from twitrank.platforms.registry import canonical_id
from twitrank.platforms.x.ids import time_of_id
from twitrank.posts.formats import read_posts

# Posts, accounts, deletions and bad rows.
EXPECTED = {
    "bluesky": (143, 13, 1, 0),
    "mastodon": (18, 29, 0, 0),
    "twarc-csv": (102, 0, 0, 0),
    "twarc2": (528, 96, 2, 3),
    "twint": (100, 0, 0, 0),
    "twitter-v1": (28, 0, 0, 0),
    "weibo-crawler": (400, 2, 0, 0),
    "weibo-search": (235, 0, 0, 0),
    "weibo-spider": (200, 1, 0, 0),
    "x-api-v1": (40, 20, 0, 0),
    "x-api-v2": (131, 103, 0, 0),
    "x-archive": (7, 0, 0, 0),
    "x-web-graphql": (41, 0, 0, 0),
}


@pytest.mark.parametrize("folder", EXPECTED)
def test_every_sample_is_read_whole(shared, folder):
    kinds = Counter(type(item).__name__ for item in read_posts(shared / "samples" / folder))
    assert tuple(kinds[kind] for kind in ("PostRecord", "AccountRecord", "Deletion", "BadRow")) == EXPECTED[folder]


@pytest.mark.parametrize("folder", [name for name in EXPECTED if name.startswith(("tw", "x-"))])
def test_times_on_x_agree_with_the_ids_and_no_escape_is_left(shared, folder):
    for post in read(shared / "samples" / folder)[0]:
        made = time_of_id(post.id) or post.created_at
        assert abs((post.created_at - made).total_seconds()) < 2
        assert post.platform == "x"
        assert "&amp;" not in post.text


def test_twarc_csv_gives_what_the_json_that_it_was_made_from_gives(shared):
    def facts(path):
        return {
            post.id: (
                post.text.split(),
                post.created_at,
                post.author,
                post.followers,
                post.repost_of,
                post.reply_to,
                post.likes,
            )
            for post in posts_in(shared / "samples" / path)
        }

    assert facts("twarc-csv/noflat.csv") == facts("twarc2/noflat.jsonl")


def test_one_retweet_from_three_endpoints_has_one_whole_text(shared):
    paths = (shared / "samples" / "twitter-v1").glob("payload-*.json")
    [text] = {post.text.partition(" https:")[0] for path in paths for post in posts_in(path)}
    assert len(text) > 200


def test_weibo_crawlers_csv_and_json_give_the_same_posts(shared):
    posts = posts_in(shared / "samples" / "weibo-crawler")
    assert posts[:200] == posts[200:]


def test_weibos_two_spellings_of_an_id_are_one(shared):
    path = next((shared / "samples" / "weibo-search").glob("*.csv"))
    short = [canonical_id("weibo", post.id) for post in posts_in(path, columns={"id": "bid"})]
    assert short == [post.id for post in posts_in(path)]
