import json
import zipfile

import pytest

from tests.posts.formats.helpers import X_ID, X_TIME, posts_in, read, save, save_dicts, save_lines, texts_in
from twitrank.core.errors import UserError
from twitrank.platforms.records import Deletion
from twitrank.posts.formats import read_posts

CREATED = "Sat Mar 05 06:47:23 +0000 2022"
PAGE = "https://example.org/a,b"
URLS = {"urls": [{"expanded_url": "https://twitter.com/other/status/1"}, {"expanded_url": PAGE}]}
USER = {"id_str": "9", "screen_name": "wire_desk", "followers_count": 120, "friends_count": 3, "verified": True}


def status(**fields):
    return {"id": float(X_ID), "id_str": X_ID, "created_at": CREATED, "text": "Short", "user": USER} | fields


def web_post(user=None, **legacy):
    legacy = {"full_text": "Cut &amp; short", "created_at": CREATED, "user_id_str": "9", "favorite_count": 4} | legacy
    return {"__typename": "Tweet", "rest_id": X_ID, "legacy": legacy, "core": {"user_results": {"result": user or {}}}}


def zeeschuimer(data):
    return {"item_id": X_ID, "source_platform": "twitter.com", "timestamp_collected": 1711377000000, "data": data}


def test_v1_takes_the_extended_text_with_its_own_links_and_the_exact_id(tmp_path):
    extended = {"full_text": "Whole &amp;amp; more", "entities": URLS}
    [post] = posts_in(save_lines(tmp_path, status(extended_tweet=extended, entities={"urls": []})))
    assert (post.id, post.text, post.link, post.created_at.isoformat()) == (X_ID, "Whole &amp; more", PAGE, X_TIME)
    assert (post.author, post.followers, post.following, post.statuses) == ("wire_desk", 120, 3, None)


def test_a_v1_retweet_has_the_originals_whole_text_even_when_not_marked_as_cut(tmp_path):
    original = status(id_str="5", full_text="The whole of it", favorite_count=8)
    [post] = posts_in(
        save_lines(tmp_path, status(text="RT @wire_desk: The wh…", truncated=False, retweeted_status=original))
    )
    assert (post.text, post.repost_of, post.likes) == ("RT @wire_desk: The whole of it", "5", 8)


@pytest.mark.parametrize(
    "document", [[status()], {"statuses": [status()], "search_metadata": {}}, {"results": [status()]}]
)
def test_v1_comes_in_arrays_and_search_replies(tmp_path, document):
    assert texts_in(save(tmp_path, json.dumps(document, indent=1), "reply.json")) == ["Short"]


def test_a_v1_stream_passes_on_deletions_and_skips_other_notices(tmp_path):
    path = save_lines(tmp_path, {"limit": {"track": 3}}, {"delete": {"status": {"id_str": "5"}}})
    assert list(read_posts(path)) == [Deletion("x", "5")]


def test_a_post_of_the_wrong_shape_is_a_bad_row(tmp_path):
    posts, bad = read(save_lines(tmp_path, status(lang=["en"]), status(entities={"urls": [7]}), status()))
    assert (len(posts), [row.line for row in bad]) == (1, [1, 2])


@pytest.mark.parametrize(
    "user",
    [
        {"rest_id": "9", "legacy": {"screen_name": "wire_desk", "followers_count": 120, "location": "Leeds"}},
        {"rest_id": "9", "core": {"screen_name": "wire_desk"}, "legacy": {"followers_count": 120, "location": "Leeds"}},
        {
            "rest_id": "9",
            "core": {"screen_name": "wire_desk"},
            "relationship_counts": {"followers": 120},
            "location": {"location": "Leeds"},
        },
    ],
)
def test_zeeschuimer_authors_are_found_in_each_generation_and_a_paid_badge_is_not_verified(tmp_path, user):
    [post] = posts_in(save_lines(tmp_path, zeeschuimer(web_post(user | {"is_blue_verified": True}))))
    assert (post.author_id, post.author, post.followers, post.author_location) == ("9", "wire_desk", 120, "Leeds")
    assert (post.text, post.author_verified, post.counts_at.year) == ("Cut & short", None, 2024)


def test_zeeschuimer_long_posts_are_whole_and_not_unescaped_again_also_inside_a_repost(tmp_path):
    long = web_post() | {
        "note_tweet": {"note_tweet_results": {"result": {"text": "Write &amp; so", "entity_set": URLS}}}
    }
    repost = web_post(full_text="RT @wire_desk: Wri…", retweeted_status_result={"result": {"tweet": long}})
    posts = posts_in(save_lines(tmp_path, zeeschuimer({"tweet": long}), zeeschuimer(repost)))
    assert [(post.text, post.link) for post in posts] == [
        ("Write &amp; so", PAGE),
        ("RT @wire_desk: Write &amp; so", PAGE),
    ]


def test_zeeschuimer_adverts_and_tombstones_are_reported(tmp_path):
    lines = [web_post() | {"promoted": True}, {"__typename": "TweetTombstone", "tombstone": {}}, web_post()]
    posts, bad = read(save_lines(tmp_path, *map(zeeschuimer, lines)))
    assert (len(posts), posts[0].author_id) == (1, "9")
    assert [row.cause for row in bad] == ["it is an advert", "the post was not available when it was collected"]


def test_twarc_csv_gets_back_its_line_breaks_and_its_repost_prefix(tmp_path):
    row = {
        "id": X_ID,
        "referenced_tweets.retweeted.id": "5",
        "retweeted_username": "city_hall",
        "text": "a &amp; b\\nc",
    }
    row |= {"author.username": "wire_desk", "author.verified": "True", "author.verified_type": "blue"}
    [post] = posts_in(save_dicts(tmp_path, row | {"entities.urls": json.dumps([PAGE])}))
    assert (post.text, post.repost_of, post.link, post.author_verified) == ("RT @city_hall: a & b\nc", "5", PAGE, False)


def test_4cat_prefers_the_unix_time_and_ignores_the_paid_badge(tmp_path):
    row = {"id": "5", "thread_id": "5", "timestamp": "2022-03-05 07:47:23", "unix_timestamp": "1646462843", "body": "a"}
    row |= {"link": "https://x.com/wire_desk/status/5", "author": "wire_desk", "verified": "True", "is_retweet": "no"}
    [post] = posts_in(save_dicts(tmp_path, row | {"urls": f"{PAGE},https://example.org/next"}))
    assert (post.platform, post.created_at.isoformat(), post.link, post.author_verified) == ("x", X_TIME, PAGE, None)


@pytest.mark.parametrize("save_as", [save_dicts, save_lines])
def test_twint_times_come_from_the_id_and_its_link_is_not_a_page(tmp_path, save_as):
    row = {"id": int(X_ID), "created_at": "2022-03-05 12:17:23 IST", "date": "2022-03-05", "time": "12:17:23"}
    row |= {"timezone": "IST", "username": "wire_desk", "tweet": "a", "urls": [PAGE], "likes_count": 2}
    row |= {"link": f"https://twitter.com/wire_desk/status/{X_ID}", "reply_to": [{"screen_name": "city_hall"}]}
    [post] = posts_in(save_as(tmp_path, row))
    assert (post.id, post.created_at.isoformat(), post.link, post.reply_to, post.likes) == (X_ID, X_TIME, PAGE, "", 2)


@pytest.mark.parametrize(("text", "bio"), [("rawContent", "rawDescription"), ("content", "description")])
def test_snscrape_old_and_new(tmp_path, text, bio):
    user = {"id": 9, "username": "wire_desk", bio: "News", "followersCount": 120, "verified": False, "blue": True}
    row = {
        "url": f"https://twitter.com/wire_desk/status/{X_ID}",
        "date": X_TIME,
        text: "RT @city_hall: Wh…",
        "user": user,
    }
    row |= {
        "id": int(X_ID),
        "retweetCount": 1,
        "inReplyToTweetId": None,
        "retweetedTweet": {"id": 5, text: "Whole &gt; cut"},
    }
    [post] = posts_in(save_lines(tmp_path, row | {"links": [{"text": "ex…", "url": PAGE, "tcourl": "https://t.co/a"}]}))
    assert (post.id, post.text, post.repost_of, post.link) == (X_ID, "RT @city_hall: Whole > cut", "5", PAGE)
    assert (post.author_description, post.followers, post.author_verified) == ("News", 120, False)


def test_rtweet_ids_lose_their_x_and_rs_escapes_are_undone(tmp_path):
    row = {
        "": "1",
        "user_id": "x9",
        "status_id": f"x{X_ID}",
        "created_at": "2022-03-05 06:47:23",
        "screen_name": "wire_desk",
    }
    row |= {"text": "Fire <U+0001F525>", "reply_to_status_id": "NA", "favorite_count": "2", "favourites_count": "70"}
    [post] = posts_in(save_dicts(tmp_path, row | {"location": "NA", "verified": "FALSE", "reply_count": "NA"}))
    assert (post.id, post.author_id, post.text, post.created_at.isoformat()) == (X_ID, "9", "Fire 🔥", X_TIME)
    assert (post.likes, post.favourites, post.replies, post.reply_to, post.author_location) == (2, 70, None, "", "")


def archive_files():
    def tweet(post_id, text):
        return {"id_str": post_id, "created_at": CREATED, "full_text": text, "favorite_count": "3"}

    notes = [
        {"noteTweet": {"createdAt": X_TIME, "core": {"text": text}}} for text in ("Other note", "A long read, whole")
    ]
    files = {
        "account": [{"account": {"accountId": "9", "username": "wire_desk", "accountDisplayName": "Wire Desk"}}],
        "tweets": [{"tweet": tweet("1", "A long read… https://t.co/a")}],
        "tweets-part1": [tweet("2", "Unwrapped")],
        "note-tweet": notes,
        "deleted-tweets": [{"tweet": tweet("3", "Deleted")}],
        "direct-messages": [{"text": "Private"}],
    }
    kinds = {name: name.removesuffix("-part1").replace("-", "_") for name in files}
    return {f"data/{name}.js": f"window.YTD.{kinds[name]}.part0 = {json.dumps(files[name])}" for name in files}


def test_an_x_archive_gives_its_public_posts_whole_and_with_their_author(tmp_path):
    with zipfile.ZipFile(tmp_path / "twitter.zip", "w") as archive:
        for name, content in (archive_files() | {"assets/strings.json": '{"text": "Viewer"}'}).items():
            archive.writestr(name, content)
    posts = posts_in(tmp_path / "twitter.zip")
    assert sorted(post.text for post in posts) == ["A long read, whole", "Unwrapped"]
    assert {(post.author, post.author_id, post.likes) for post in posts} == {("wire_desk", "9", 3)}


@pytest.mark.parametrize("name", ["data/deleted-tweets.js", "data/direct-messages.js"])
def test_an_archives_private_files_are_refused_even_by_name(tmp_path, name):
    with pytest.raises(UserError, match="not the public posts"):
        read(save(tmp_path, archive_files()[name], name))
