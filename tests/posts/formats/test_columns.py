"""The general rules for columns, on tables in the shapes that tools and data sets have."""

from datetime import datetime

import pytest

from tests.posts.formats.helpers import X_ID, X_TIME, posts_in, read, save, save_dicts
from twitrank.core.errors import UserError
from twitrank.files.reading import Reading
from twitrank.posts.formats import read_posts

PAGE = "https://pell.example/ferry"
STATUS = f"https://twitter.com/mira_quay/status/{X_ID}"
WEIBO_ID, WEIBO_TIME = "5007572550795264", "2024-03-02T12:16:35+00:00"
TOOT = "https://social.example/users/mira/statuses/112000000000000001"
SKEET = "at://did:plc:aaaabbbb/app.bsky.feed.post/3kaaaaaaaaa2a"
TEXT = "The ferry runs again"


def fields(tmp_path, row, *names):
    [post] = posts_in(save_dicts(tmp_path, row))
    found = tuple(getattr(post, name) for name in names)
    return found if len(found) > 1 else found[0]


@pytest.mark.parametrize(
    ("field", "value", "names"),
    [
        (
            "likes",
            7,
            "Like Count|nlikes|#Likes|numFavorites|public_metrics.like_count|liked_count|点赞数量|FAVOURITES_COUNT",
        ),
        ("reposts", 7, "RT|Retweet-Count|reblogsCount|shared_count|stats/retweets|转发量|retweet_num"),
        ("replies", 7, "Comments|num_replies|reply|评论|commentNum"),
        ("followers", 7, "#ofFollowers|author/followers|UserFollowersCount|fans_count|用户粉丝数"),
        ("statuses", 7, "user_tweets|author.public_metrics.tweet_count|statusesCount"),
        ("favourites", 7, "user_favourites|user.likes"),
        ("author", "mira_quay", "Screen Name|from_user|USERNAME|author/userName|Twitter Handle|user|name|account.acct"),
        ("author_name", "Mira Quay", "user_name|Author|Full Name|UserScreenName|user.displayname|name"),
        ("author_id", "4100200", "userid|from_user_id_str|UID|user"),
        ("reply_to", X_ID, "in_reply_to_tweetid|inReplyToId|parent_id|replied_tweet"),
        ("repost_of", X_ID, "retweet_tweetid|retweeted_status.id_str|被转发微博id"),
        ("link", PAGE, "URL|expanded_urls|outlinks|entities/urls/0/expanded_url|External Link"),
    ],
)
def test_a_name_is_known_by_its_words(tmp_path, field, value, names):
    for name in names.split("|"):
        assert fields(tmp_path, {"content": TEXT, name: value}, field) == value, name


@pytest.mark.parametrize(
    "name", ["Tweet Text", "tweetContent", "OriginalTweet", "SentimentText", "clean_text", "博文内容", "description"]
)
def test_the_text_has_many_names(tmp_path, name):
    assert fields(tmp_path, {"label": "1", name: TEXT}, "text") == TEXT


@pytest.mark.parametrize(
    "cells",
    [
        {"retweet": "False"},
        {"retweet": "1"},
        {"is_retweet": "1"},
        {"retweeted": "True"},
        {"following": "False"},
        {"comments": "Checked by the night desk"},
        {"retweet_retweet_count": "9"},
        {"quoted_user_id": X_ID},
        {"in_reply_to_user_id": X_ID},
        {"reply_to": "[{'screen_name': 'tom'}]"},
        {"to": "tom_ferrow"},
        {"user_created_at": "2012-01-01"},
        {"Tweet_count": "1"},
        {"platform": "Twitter for iPhone"},
        {"location": "Pell"},
        {"follows": "2"},
        {"url": "https://twitter.com/mira_quay"},
        {"profile_image_url": "https://pbs.twimg.com/profile_images/1/a.jpg"},
        {"quote": "False"},
        {"@用户": "码头小林"},
    ],
)
def test_a_column_that_only_sounds_right_is_not_read(tmp_path, cells):
    [post], [bare] = (posts_in(save_dicts(tmp_path, {"tweet": TEXT} | more)) for more in (cells, {}))
    assert post == bare


@pytest.mark.parametrize(
    ("names", "likes", "favourites"),
    [
        ("retweets favourites", 2, None),
        ("favorite_count favourites_count", 1, 2),
        ("followers_count favourites_count", None, 2),
        ("followers retweets favorites", 3, None),
    ],
)
def test_a_posts_likes_are_not_its_authors(tmp_path, names, likes, favourites):
    row = {"text": TEXT} | {name: number for number, name in enumerate(names.split(), 1)}
    assert fields(tmp_path, row, "likes", "favourites") == (likes, favourites)


@pytest.mark.parametrize("column", ["link", "Tweet URL", "permalink", "article_url", "where"])
@pytest.mark.parametrize(
    "address",
    [
        STATUS,
        f"x.com/mira_quay/status/{X_ID}?s=20",
        f"/mira_quay/status/{X_ID}",
        f"https://mobile.twitter.com/#!/mira_quay/statuses/{X_ID}",
        f"https://nitter.example/mira_quay/status/{X_ID}#m",
        f"https://web.archive.org/web/20220305/{STATUS}",
    ],
)
@pytest.mark.parametrize("stated", [{}, {"id": "1.5E+18"}, {"id": "1500000000123456800"}, {"id": X_ID}])
def test_the_own_address_gives_platform_id_and_author(tmp_path, column, address, stated):
    row = stated | {"text": TEXT, column: address}
    assert fields(tmp_path, row, "platform", "id", "author", "link") == ("x", X_ID, "mira_quay", "")


def test_the_address_of_another_post_is_a_link_and_a_row_number_is_no_id(tmp_path):
    assert fields(tmp_path, {"id": "1499000000123456789", "text": TEXT, "link": STATUS}, "id", "link") == (
        "1499000000123456789",
        STATUS,
    )
    assert fields(tmp_path, {"id": "1", "text": TEXT, "url": STATUS}, "id") == X_ID
    assert fields(tmp_path, {"id": "1", "text": TEXT, "tweet_id": X_ID}, "id") == X_ID
    assert fields(tmp_path, {"id": "p1", "platform": "x", "text": TEXT, "url": STATUS}, "id") == "p1"


@pytest.mark.parametrize(
    ("cells", "identity"),
    [
        (
            {"id": "9", "url": "https://social.example/@mira/112000000000000001"},
            ("mastodon", TOOT, "mira@social.example"),
        ),
        ({"uri": TOOT, "username": "mira", "account_id": "77"}, ("mastodon", TOOT, "mira@social.example")),
        ({"uri": SKEET, "cid": "bafy", "author": "mira.example"}, ("bluesky", SKEET, "mira.example")),
        ({"id": SKEET}, ("bluesky", SKEET, "")),
        ({"did": "did:plc:aaaabbbb", "rkey": "3kaaaaaaaaa2a"}, ("bluesky", SKEET, "")),
        (
            {"author_did": "did:plc:aaaabbbb", "url": "https://bsky.app/profile/mira.example/post/3kaaaaaaaaa2a"},
            ("bluesky", SKEET, "mira.example"),
        ),
        (
            {"note_id": WEIBO_ID, "note_url": f"https://m.weibo.cn/detail/{WEIBO_ID}", "nickname": "小林"},
            ("weibo", WEIBO_ID, "小林"),
        ),
        ({"链接": "//weibo.com/6100200300/O3a1b2c3d?refer_flag=1"}, ("weibo", "O3a1b2c3d", "")),
    ],
)
def test_each_platforms_post_has_the_id_that_its_api_gives(tmp_path, cells, identity):
    assert fields(tmp_path, {"content": TEXT} | cells, "platform", "id", "author") == identity


@pytest.mark.parametrize(
    "cell", [f"'{X_ID}'", f'"{X_ID}"', f"x{X_ID}", f"ID:{X_ID}", f"tag:search.twitter.com,2005:{X_ID}"]
)
def test_an_id_may_be_wrapped_or_prefixed(tmp_path, cell):
    assert fields(tmp_path, {"id": cell, "date": "2022-03-05", "text": TEXT}, "id", "platform") == (X_ID, "x")


@pytest.mark.parametrize(
    ("post_id", "time", "platform", "read_as"),
    [
        (X_ID, "05/03/2022 07:47", "x", X_TIME),
        (WEIBO_ID, "2024-03-02 20:16:35", "weibo", WEIBO_TIME),
        (WEIBO_ID, "2024-03-02 12:16:35", "weibo", WEIBO_TIME),
        (X_ID, "2023-03-05T06:47:23Z", "", "2023-03-05T06:47:23+00:00"),
    ],
)
def test_an_id_whose_time_fits_the_rows_shows_the_platform(tmp_path, post_id, time, platform, read_as):
    [post] = posts_in(save_dicts(tmp_path, {"id": post_id, "created_at": time, "text": TEXT}))
    assert (post.platform, post.created_at.timestamp()) == (platform, datetime.fromisoformat(read_as).timestamp())


def test_comments_are_not_one_post_for_having_one_parent(tmp_path):
    rows = [{"comment_id": f"500757255079526{n}", "note_id": WEIBO_ID, "content": f"第{n}条"} for n in range(3)]
    assert len({post.id for post in posts_in(save_dicts(tmp_path, *rows))}) == 3


@pytest.mark.parametrize(
    "cell",
    [
        '{"screen_name": "mira_quay", "followers_count": 52}',
        "{'username': 'mira_quay', 'created': datetime.datetime(2010, 1, 2, tzinfo=utc), 'followersCount': 52}",
        "User(username='mira_quay', followersCount=52, label=None)",
    ],
)
def test_a_cell_may_hold_a_profile(tmp_path, cell):
    assert fields(tmp_path, {"text": TEXT, "user": cell}, "author", "followers") == ("mira_quay", 52)


def test_a_data_frame_of_the_api_keeps_counts_links_and_references(tmp_path):
    row = {
        "text": "RT @tom: Boats",
        "public_metrics": "{'retweet_count': 3, 'like_count': 0}",
        "entities": str({"urls": [{"url": "https://t.co/a", "expanded_url": PAGE}]}),
        "referenced_tweets": "[<ReferencedTweet id=5 type='retweeted'>]",
    }
    assert fields(tmp_path, row, "reposts", "likes", "link", "repost_of") == (3, 0, PAGE, "5")


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (r"b'Caf\xc3\xa9 shut'", "Café shut"),
        ("Caf<U+00E9> shut", "Café shut"),
        ('封路<span class="url-icon"><img alt="[泪]" src="a.png"></span><br />绕行', "封路[泪]\n绕行"),
        ('<p class="quote-inline">RE: <a href="https://a.example/1">a</a></p><p>Agreed</p>', "Agreed"),
        ("Use <b> for bold, if 1 < 2", "Use <b> for bold, if 1 < 2"),
    ],
)
def test_a_text_is_freed_of_what_a_program_put_in_it(tmp_path, cell, text):
    assert fields(tmp_path, {"content": cell}, "text") == text


def test_a_comments_row_has_the_comments_text_and_a_note_never_stands_in_for_a_text(tmp_path):
    row = {"微博id": WEIBO_ID, "微博内容": "港口封路", "评论id": "5007572550795265", "评论内容": "几点解封"}
    assert fields(tmp_path, row, "id", "text") == ("5007572550795265", "几点解封")
    assert read(save(tmp_path, "text,comment\n,Only a picture\na,Good one\n"))[1][0].cause == "it has no text"


def test_a_content_warning_opens_the_text_as_in_the_api(tmp_path):
    row = {"uri": TOOT, "spoiler_text": "Fire", "content": "<p>Road shut</p>", "account": "{'note': '<p>News</p>'}"}
    assert fields(tmp_path, row, "text", "author_description") == ("Fire\n\nRoad shut", "News")


def test_counts_may_carry_labels_and_units(tmp_path):
    row = {
        "text": TEXT,
        "likes": "赞[1.2万]",
        "reposts": "转发",
        "replies": "3 Replies",
        "followers": "1.5 million followers",
    }
    assert fields(tmp_path, row, "likes", "reposts", "replies", "followers") == (12_000, 0, 3, 1_500_000)


def test_an_unreadable_value_costs_the_field_and_its_cause_is_given_once(tmp_path):
    path = save(tmp_path, "text,date,likes,mood\n" + "a,2h ago,many,1\nb,3h ago,7,0\n" * 4)
    posts = list(read_posts(path, reading=(reading := Reading())))
    assert [(post.created_at, post.likes) for post in posts] == [(None, None), (None, 7)] * 4
    assert [str(cause).partition(" is not")[0] for cause in reading.causes] == [
        "posts.csv, lines 2, 3, 4, 5, 6 and 3 more: date: '2h ago'",
        "posts.csv, lines 2, 4, 6, 8: likes: 'many'",
    ]
    assert reading.layouts[0].unused == ["mood"]


def test_ids_that_javascript_rounded_are_pointed_out(tmp_path):
    ids = ["1763901234567891200", "1763911234567892000", "1763921234567891200"]
    list(
        read_posts(save_dicts(tmp_path, *({"id": each, "text": TEXT} for each in ids)), reading=(reading := Reading()))
    )
    assert "rounded the last digits" in reading.warnings[0]


def test_a_column_that_is_empty_at_first_is_read_once_it_has_values(tmp_path):
    posts = posts_in(save(tmp_path, "text,retweet\n" + "a,\n" * 600 + "b,7\n"))
    assert posts[-1].reposts == 7


def test_a_second_header_with_other_names_is_no_post(tmp_path):
    posts, [row] = read(save(tmp_path, "User,Tweet\n@mira,Road shut\nuserName,text\n@tom,post\n"))
    assert ([post.text for post in posts], row.line) == (["Road shut", "post"], 3)


def test_a_post_for_followers_only_is_left_out(tmp_path):
    posts, [row] = read(save(tmp_path, "content,visibility\na,public\nb,private\n"))
    assert (len(posts), row.cause) == (1, "it is not public")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"0,{X_ID},mira,{TEXT}\n4,{X_ID},tom,{TEXT}\n", "seems to have no header"),
        (f"Quelle,Inhalt\nmira,{TEXT}\n", "--column text='Inhalt'"),
        ("<?xml version='1.0'?>\n<rss>\n</rss>\n", "--headlines"),
    ],
)
def test_a_refusal_says_what_to_do(tmp_path, content, cause):
    with pytest.raises(UserError, match=cause):
        read(save(tmp_path, content))
