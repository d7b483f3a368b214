"""Pictures, link cards and quoted posts, in each tool's own notation."""

import json

import pytest

from tests.posts.formats.helpers import X_ID, posts_in, read, save, save_dicts, save_lines
from twitrank.platforms.pictures import MOST_PICTURES, Picture, unpack

ONE, TWO = "https://pbs.twimg.com/media/one.jpg", "https://pbs.twimg.com/media/two.jpg"
STILL = "https://pbs.twimg.com/ext_tw_video_thumb/7/pu/img/still.jpg"
FILM = "https://video.twimg.com/ext_tw_video/7/pu/vid/film.mp4?tag=12"
QUOTED = "1499999999999999999"
BOTH = [Picture(ONE), Picture(TWO)]


def post_with(folder, cells):
    [post] = posts_in(save_dicts(folder, {"id": X_ID, "tweet": "Smoke over the quay"} | cells))
    return post


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"photos": str([ONE, TWO])}, BOTH),
        ({"Image link": json.dumps([ONE, TWO, ONE])}, BOTH),
        ({"原始图片url": f"{ONE},{TWO}"}, BOTH),
        ({"Media URLs": f"{ONE} {FILM} {TWO}"}, BOTH),
        ({"ext_media_url": f'c("{ONE}", "{TWO}")'}, BOTH),
        ({"media_urls": f"{ONE}|{TWO}", "media_alt_texts": "|Smoke"}, [Picture(ONE), Picture(TWO, "Smoke")]),
        ({"image": ONE, "possibly_sensitive": "True"}, [Picture(ONE, sensitive=True)]),
        ({"photos": "[]", "thumbnail": STILL}, [Picture(STILL, video=True)]),
        ({"photos": str([ONE]), "thumbnail": ONE}, [Picture(ONE)]),
        (
            {"media": f"[Photo(previewUrl='{TWO}', fullUrl='{ONE}'), Video(thumbnailUrl='{STILL}', variants=[])]"},
            [Picture(ONE), Picture(STILL, video=True)],
        ),
        (
            {"media_attachments": str([{"type": "gifv", "url": FILM, "preview_url": ONE, "description": "Smoke"}])},
            [Picture(ONE, "Smoke", video=True)],
        ),
        ({"media_url": f"https://t.co/abc https://x.com/mira/status/{X_ID}/photo/1"}, []),
        ({"pictures": '[{"url": "javascript:alert(1)//://"}, {"url": 7}, null]'}, []),
        ({"image": "1"}, []),
    ],
)
def test_a_table_lists_pictures_in_any_notation(tmp_path, cells, expected):
    assert unpack(post_with(tmp_path, cells).pictures) == expected


def test_no_more_pictures_are_kept_than_any_platform_allows(tmp_path):
    post = post_with(tmp_path, {"images": " ".join(f"{ONE}?n={number}" for number in range(500))})
    assert len(unpack(post.pictures)) == MOST_PICTURES


@pytest.mark.parametrize(
    "cells",
    [
        {"quoted_status_id": QUOTED, "quoted_screen_name": "tom", "quoted_text": "Fire &amp; smoke"},
        {"quote_url": f"https://twitter.com/tom/status/{QUOTED}", "quoted_user": "@tom", "quote.text": "Fire & smoke"},
        {"quotedTweet": str({"id": int(QUOTED), "rawContent": "Fire & smoke", "user": {"username": "tom"}})},
    ],
)
def test_a_table_has_the_quoted_post(tmp_path, cells):
    post = post_with(tmp_path, cells)
    assert (post.id, post.text) == (X_ID, "Smoke over the quay")
    assert (post.quote_of, post.quoted_author, post.quoted_text) == (QUOTED, "tom", "Fire & smoke")


def test_a_table_has_the_link_card(tmp_path):
    post = post_with(
        tmp_path, {"card_link": "https://pell.example/a", "card_title": "Quay shut", "card_thumbnail": ONE}
    )
    assert (post.link, post.card_title, post.pictures) == ("https://pell.example/a", "Quay shut", "")
    assert unpack(post.card_picture) == [Picture(ONE)]


def test_a_post_of_a_picture_alone_is_kept(tmp_path):
    rows = [{"id": X_ID, "tweet": "", "photos": ONE}, {"id": QUOTED, "tweet": "", "photos": ""}]
    posts, bad = read(save_dicts(tmp_path, {"id": "7", "tweet": "Smoke", "photos": ""}, *rows))
    assert ([post.id for post in posts], [row.cause for row in bad]) == (["7", X_ID], ["it has no text"])


def test_weibo_names_pictures_by_id_and_a_comment_quotes_what_it_reposts(tmp_path):
    picture_id, still = "002TLsr9ly1hw35qz8ypcj61tt18z4ir02", "https://wx2.sinaimg.cn/orj480/still.jpg"
    original = {
        "idstr": "5007600011122233",
        "text": "港口起火了",
        "user": {"screen_name": "小林"},
        "pic_ids": [picture_id],
    }
    page = {"type": "11", "object_type": "video", "page_pic": still, "page_title": "阿梅的微博视频"}
    statuses = [
        original | {"attitudes_count": 1},
        {"idstr": "5007600011122234", "text": "注意安全", "retweeted_status": original},
        {"idstr": "5007600011122235", "text": "东码头有烟", "page_info": page},
    ]
    first, comment, video = posts_in(save_lines(tmp_path, *statuses))
    assert unpack(first.pictures) == [Picture(f"https://wx1.sinaimg.cn/large/{picture_id}.jpg")]
    assert (comment.quote_of, comment.quoted_author, comment.quoted_text) == (first.id, "小林", "港口起火了")
    assert (comment.pictures, comment.quoted_pictures) == ("", first.pictures)
    assert (unpack(video.pictures), video.card_title) == ([Picture(still, video=True)], "")


def test_a_mastodon_archive_points_to_the_files_on_its_server(tmp_path):
    note = {
        "type": "Note",
        "id": "https://pell.example/users/mira/statuses/7",
        "attributedTo": "https://pell.example/users/mira",
        "to": ["as:Public"],
        "sensitive": True,
        "quote": "https://other.example/users/tom/statuses/5",
        "attachment": [{"mediaType": "image/png", "url": "/media_attachments/files/1/original/a.png", "name": "Smoke"}],
    }
    [post] = posts_in(save(tmp_path, json.dumps(note), "note.json"))
    url = "https://pell.example/system/media_attachments/files/1/original/a.png"
    assert (unpack(post.pictures), post.quote_of) == ([Picture(url, "Smoke", sensitive=True)], note["quote"])


def test_a_bluesky_record_gives_the_addresses_that_its_view_has(shared, tmp_path):
    views = [view.get("post", view) for view in json.loads((shared / "samples/bluesky/posts.json").read_text())]
    views = [view for view in views if "embed" in view]
    bare = [{key: value for key, value in view.items() if key != "embed"} for view in views]
    seen, made = (posts_in(save_lines(tmp_path, *each)) for each in (views, bare))
    assert sum(bool(post.pictures) for post in seen) == 31
    assert [post.quote_of for post in seen] == [post.quote_of for post in made]
    given, built = ({each.url for post in posts for each in unpack(post.pictures)} for posts in (seen, made))
    assert len(given - built) <= 1  # one post in the file stands under another account than its picture


@pytest.mark.parametrize(
    ("name", "pictures", "cards", "quotes", "quoted_texts"),
    [
        ("weibo-search/疫情.csv", 88, 0, 0, 0),
        ("weibo-crawler/央视新闻/2656274875.json", 55, 0, 5, 5),
        ("weibo-spider/2656274875.csv", 31, 0, 0, 0),
        ("twarc2/noflat.jsonl", 6, 5, 14, 12),
        ("twarc2/flat.jsonl", 6, 5, 14, 12),
        ("twarc-csv/noflat.csv", 6, 0, 8, 0),
        ("twitter-v1/gnip-original-format.jsonl", 8, 2, 8, 8),
        ("x-web-graphql/user_tweets.jsonl", 3, 4, 12, 12),
        ("x-archive/tweets.js", 1, 0, 0, 0),
        ("bluesky/posts.json", 32, 21, 22, 19),
        ("bluesky/jetstream-v1.jsonl", 2, 3, 0, 0),
        ("mastodon/search_public_server.json", 0, 1, 0, 0),
    ],
)
def test_real_files_keep_theirs(shared, name, pictures, cards, quotes, quoted_texts):
    posts, _ = read(shared / "samples" / name)
    fields = ("pictures", "card_title", "quote_of", "quoted_text")
    counts = [sum(bool(getattr(post, field)) for post in posts) for field in fields]
    assert counts == [pictures, cards, quotes, quoted_texts]
