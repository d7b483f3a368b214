import json

import pytest

from tests.posts.formats.helpers import csv_text, posts_in, read, save, save_dicts

CRAWLER = [
    "id",
    "bid",
    "正文",
    "日期",
    "点赞数",
    "评论数",
    "转发数",
    "完整日期",
    "是否原创",
    "源用户昵称",
    "源微博id",
    "源微博正文",
]
ORIGINAL = ["5000000000000011\t", "O0a1b2c3d", "港口起火", "2024-03-25", "3", "2", "1", "2024-03-25 22:30:00", "True"]
USERS = csv_text(
    ["用户id", "昵称", "微博数", "粉丝数", "是否认证", "认证信息"], ["77", "海城日报", "9", "1200", "True", "官方微博"]
)
SPIDER = {
    "微博id": "O0a1b2c3d",
    "微博正文": "港口起火...全文\xa0[组图共2张]\xa0原图\xa0",
    "发布时间": "2024-03-25 22:30",
}
INSTANT = 1711377000


def test_weibo_crawler_takes_its_author_from_users_csv_and_its_times_as_beijing(tmp_path):
    save(tmp_path, USERS, "users.csv")
    save(tmp_path, csv_text(CRAWLER, ORIGINAL).encode("utf-8-sig"), "旧名字/77.csv")
    [post] = posts_in(tmp_path)
    assert (post.id, post.platform, post.created_at.timestamp()) == ("5000000000000011", "weibo", INSTANT)
    assert (post.author, post.author_id, post.followers, post.author_verification) == (
        "海城日报",
        "77",
        1200,
        "官方微博",
    )
    assert (post.likes, post.replies, post.reposts) == (3, 2, 1)


def test_weibo_crawler_rows_may_lack_the_repost_columns_and_nothing_else(tmp_path):
    repost = [*ORIGINAL[:2], "转发微博", *ORIGINAL[3:8], "False", "海城消防", "42\t", "火已扑灭"]
    posts, [bad] = read(save(tmp_path, csv_text(CRAWLER, ORIGINAL, repost, ORIGINAL[:5])))
    assert [(post.text, post.repost_of) for post in posts] == [("港口起火", ""), ("转发微博//@海城消防:火已扑灭", "42")]
    assert bad.line == 4


@pytest.mark.parametrize(
    ("folder", "author"),
    [("海城日报", "海城日报"), ("weibo/HaichengDaily", "HaichengDaily"), ("Downloads", ""), ("weibo/77", "")],
)
def test_without_a_profile_the_author_comes_from_the_path(tmp_path, folder, author):
    [post] = posts_in(save_dicts(tmp_path, SPIDER, name=f"{folder}/77.csv"))
    assert (post.author_id, post.author, post.text) == ("77", author, "港口起火...全文")


def test_weibo_spider_json_names_the_author_for_itself_and_for_the_csv_beside_it(tmp_path):
    user = {"id": "77", "nickname": "海城日报", "weibo_num": 9, "followers": 1200, "verified_reason": "官方微博"}
    item = {"id": "O0a1b2c3d", "user_id": "", "content": "港口起火", "publish_time": "2024-03-25 22:30", "up_num": 3}
    save(tmp_path, json.dumps({"user": user, "weibo": [item]}), "77.json")
    save_dicts(tmp_path, SPIDER, name="77.csv")
    assert [(post.author, post.followers, post.author_verified) for post in posts_in(tmp_path)] == [
        ("海城日报", 1200, True)
    ] * 2


def test_weibo_search_reads_badges_and_recovers_a_rounded_id_from_its_other_spelling(tmp_path):
    row = {
        "id": "5E+15",
        "bid": "O0a1b2c3d",
        "user_id": "77",
        "用户昵称": "海城日报",
        "微博正文": "#港口#起火",
        "发布时间": "2024-03-25 22:30",
    }
    posts = posts_in(
        save_dicts(tmp_path, row | {"user_authentication": "蓝V"}, row | {"user_authentication": "普通用户"})
    )
    assert [(post.id, post.author_verified, post.created_at.timestamp()) for post in posts] == [
        ("O0a1b2c3d", True, INSTANT),
        ("O0a1b2c3d", False, INSTANT),
    ]


def test_the_weibo_api_is_not_taken_for_twitters(tmp_path):
    status = {"idstr": "5000000000000011", "mid": "5000000000000011", "text": "港口起火", "reposts_count": 1}
    status |= {"created_at": "Mon Mar 25 22:30:00 +0800 2024", "user": {"idstr": "77", "screen_name": "海城日报"}}
    [post] = posts_in(save(tmp_path, json.dumps({"statuses": [status]})))
    assert (post.platform, post.author, post.reposts, post.created_at.timestamp()) == ("weibo", "海城日报", 1, INSTANT)
