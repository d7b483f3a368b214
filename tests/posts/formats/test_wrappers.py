"""Lists of posts inside replies, data frames, archives and Parquet files."""

import json
import zipfile
from datetime import UTC, datetime

import pyarrow.parquet
import pytest

from tests.platforms.x.test_files import status, web_post
from tests.posts.formats.helpers import X_ID, posts_in, read, save, save_lines, texts_in
from twitrank.core.errors import UserError
from twitrank.files import limits, parquet
from twitrank.files.reading import Reading
from twitrank.posts.formats import read_posts

A, B = ({"id": str(number), "text": text, "likes": number} for number, text in ((1, "Road shut"), (2, "Ferry back")))
PUBLIC = "https://www.w3.org/ns/activitystreams#Public"
ACTOR = "https://social.example/users/mira"


@pytest.mark.parametrize(
    "document",
    [
        {"code": 0, "message": "success", "timestamp": 1709381765, "data": {"list": [A, B], "total": 2}},
        {"ok": 1, "data": {"cards": [{"card_type": 9, "mblog": A}, {"card_group": [{"mblog": B}]}]}},
        {"hits": {"hits": [{"_id": "a", "_score": 1, "_source": A}, {"_id": "b", "_score": 1, "_source": B}]}},
        {"data": {"search": {"edges": [{"cursor": "a", "node": A}, {"cursor": "b", "node": B}]}}},
        {"items": [{"id": each["id"], "caption": {"text": each["text"]}, "likes": each["likes"]} for each in (A, B)]},
        {"1": A, "2": B},
        {"flood": [A], "ferry": [B]},
        {"id": "run-7", "title": "Harbour", "tweets": [A, B]},
        {"username": "mira", "description": "Harbour news", "posts": [A, B]},
        {"id": {"0": "1", "1": "2"}, "text": {"0": "Road shut", "1": "Ferry back"}, "likes": {"0": 1, "1": 2}},
        {"id": ["1", "2"], "text": ["Road shut", "Ferry back"], "likes": [1, 2]},
        {"columns": list(A), "index": [0, 1], "data": [list(A.values()), list(B.values())]},
        [A | {"comments": [{"id": "9", "text": "Since when?"}]}, B | {"hashtags": [{"text": "ferry"}]}],
        [{"id": "1", "content": {"text": "Road shut"}, "likes": 1}, {"post": B, "author": {"handle": "tom"}}],
    ],
)
def test_posts_are_found_inside_any_wrapper(tmp_path, document):
    posts = posts_in(save(tmp_path, json.dumps(document)))
    assert [{"id": post.id, "text": post.text, "likes": post.likes} for post in posts] == [A, B]


def test_a_timeline_of_xs_web_app_gives_its_posts_and_no_advert(tmp_path):
    def entry(**more):
        return {"entryId": "a", "content": {"itemContent": {"tweet_results": {"result": web_post()}} | more}}

    entries = [entry(), entry(promotedMetadata={}), {"entryId": "cursor", "content": {"value": "abc"}}]
    reply = {"data": {"user": {"result": {"timeline": {"instructions": [{"entries": entries}]}}}}}
    posts, [advert] = read(save_lines(tmp_path, reply))
    assert ([post.id for post in posts], advert.cause) == ([X_ID], "it is an advert")


def test_weibos_mobile_site_gives_plain_text_and_reposts(tmp_path):
    user = {"id": 77, "screen_name": "海城日报", "followers_count": "1.2万", "verified": True, "verified_type": 3}
    post = {"id": "5007572550795264", "bid": "O3kq8abcd", "created_at": "3小时前", "attitudes_count": "100万+"}
    post |= {
        "text": '<a href="https://m.weibo.cn/search?q=a"><span class="surl-text">#港口#</span></a>起火',
        "user": user,
    }
    repost = post | {"text": "转发微博", "retweeted_status": post | {"id": "5007572550795263", "text": "火已扑灭"}}
    first, second = posts_in(save_lines(tmp_path, {"data": {"cards": [{"mblog": post}, {"mblog": repost}]}}))
    assert (first.text, first.link, first.followers, first.likes) == ("#港口#起火", "", 12_000, 1_000_000)
    assert (first.platform, first.created_at.date().isoformat(), first.author_verification) == (
        "weibo",
        "2024-03-02",
        "",
    )
    assert (second.text, second.repost_of) == ("转发微博//@海城日报:火已扑灭", "5007572550795263")


@pytest.mark.parametrize("wrap", [lambda post: post, lambda post: {"data": [post]}])
def test_a_crawlers_post_is_not_taken_for_the_apis(tmp_path, wrap):
    post = {"id": X_ID, "text": "a &amp; b", "likeCount": 3, "createdAt": "Sat Mar 05 06:47:23 +0000 2022"}
    post |= {"author": {"username": "mira", "name": "Mira Quay", "followers": 52, "isBlueVerified": True}}
    [read] = posts_in(save_lines(tmp_path, wrap(post | {"quote": {"id": "5", "text": "Other", "likeCount": 9}})))
    assert (read.platform, read.text, read.likes, read.followers, read.author_verified) == ("x", "a & b", 3, 52, None)


def test_bluesky_posts_that_python_saved_keep_their_counts(tmp_path):
    view = {"uri": "at://did:plc:a/app.bsky.feed.post/1", "like_count": 3}
    view |= {"record": {"text": "a", "created_at": "2024-03-02T12:00:00Z"}}
    [post] = posts_in(save_lines(tmp_path, view | {"author": {"did": "did:plc:a", "display_name": "Mira"}}))
    assert (post.likes, post.author_name, post.created_at.hour) == (3, "Mira", 12)


def test_an_unreadable_value_in_a_platforms_json_costs_only_its_field(tmp_path):
    path = save_lines(tmp_path, status(created_at="soon", retweet_count="many", favorite_count=2))
    [post] = read_posts(path, reading=(reading := Reading()))
    assert (post.created_at.year, post.reposts, post.likes, reading.lost_count) == (2022, None, 2, 2)


def outbox(*audiences):
    def create(number, audience):
        note = {"id": f"{ACTOR}/statuses/{number}", "type": "Note", "attributedTo": ACTOR, **audience}
        return {"type": "Create", "actor": ACTOR, "object": note | {"content": f"<p>Post {number}</p>"}}

    items = [create(*each) for each in enumerate(audiences)]
    return {"@context": ["a", {"b": "c"}], "type": "OrderedCollection", "orderedItems": items}


def test_a_mastodon_archive_gives_its_public_posts_with_their_author(tmp_path):
    followers = f"{ACTOR}/followers"
    files = {
        "outbox.json": outbox({"to": [PUBLIC]}, {"to": [followers], "cc": [PUBLIC]}, {"to": [followers]}, {}),
        "actor.json": {"id": ACTOR, "type": "Person", "preferredUsername": "mira", "name": "Mira Quay"},
        "likes.json": {"type": "OrderedCollection", "orderedItems": [f"{ACTOR}/statuses/9"]},
    }
    with zipfile.ZipFile(tmp_path / "archive.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content))
    [post], bad = read(tmp_path / "archive.zip")
    assert (post.text, post.author, post.author_name) == ("Post 0", "mira@social.example", "Mira Quay")
    assert [row.cause for row in bad] == ["it is not public"] * 3


def test_a_long_outbox_is_read_item_by_item(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE", 2000)
    assert len(texts_in(save(tmp_path, json.dumps(outbox(*[{"to": [PUBLIC]}] * 50))))) == 50


def save_parquet(tmp_path):
    at = pyarrow.array([1709381765_000_000_123] * 2, pyarrow.timestamp("ns", "UTC"))
    columns = {
        "tweet_id": [int(X_ID), 5],
        "text": ["Road shut", "Ferry back"],
        "date": at,
        "likes": [3.0, float("nan")],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns | {"user": [{"handle": "mira"}, None]}), tmp_path / "posts")
    return tmp_path / "posts"


def test_parquet_is_known_by_its_content(tmp_path):
    first, second = posts_in(save_parquet(tmp_path))
    assert (first.id, first.author, first.likes, second.author, second.likes) == (X_ID, "mira", 3, "", None)
    assert second.created_at == datetime(2024, 3, 2, 12, 16, 5, tzinfo=UTC)


def test_parquet_that_is_cut_off_or_lacks_its_extra_says_so(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="damaged or cut off"):
        read(save(tmp_path, save_parquet(tmp_path).read_bytes()[:-20]))
    monkeypatch.setattr(parquet, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"twitrank\[full\]"):
        read(save_parquet(tmp_path))
