"""Chooses a table's layout by its header: one that a platform declares, or else the common names."""

from functools import cache, lru_cache

from twitrank.files.tables import Header, column_key
from twitrank.platforms.formats import Layout
from twitrank.platforms.records import PostRecord
from twitrank.posts.formats.known_formats import known_formats

OWN_COLUMNS: tuple[str, ...] = PostRecord.__struct_fields__

_COMMON_NAMES = {
    "id": "id_str tweet_id status_id post_id 微博id mid",
    "created_at": "tweet_created_at tweet_created unix_timestamp timestamp datetime date_time created posted_at "
    "published_at published tweet_time date time 发布时间 时间 日期",
    "clock": "time",
    "text": "full_text tweet_text tweet post_text rawContent content body message post "
    "微博正文 微博内容 正文 内容 文本",
    "address": "tweet_url status_url post_url permalink url 微博链接",
    "links": "urls expanded_url",
    "author": "screen_name user_screen_name username handle author_handle author_username user account 用户昵称 昵称 "
    "用户名 作者",
    "author_name": "display_name user_display_name full_name user_name name",
    "author_description": "user_description user_bio bio",
    "author_verified": "user_verified verified",
    "author_location": "user_location",
    "followers": "followers_count user_followers_count user_followers author_followers 粉丝数",
    "following": "following_count friends_count user_friends_count user_friends 关注数",
    "statuses": "statuses_count user_statuses_count",
    "favourites": "favourites_count user_favourites_count user_favourites",
    "reposts": "retweet_count retweets_count retweets repost_count reposts_count shares 转发数",
    "replies": "reply_count replies_count comments_count 评论数",
    "likes": "like_count likes_count favorite_count favorites 点赞数",
    "author_id": "user_id_str user_id 用户id",
    "language": "lang",
    "repost_of": "retweeted_status_id retweet_id",
    "deleted": "deleted",
    "reply_to": "in_reply_to_status_id_str in_reply_to_status_id in_reply_to_tweet_id",
}

# TwitRank's own columns, which come first, and the names that other tables commonly use.
ANY_TABLE = Layout(
    "table",
    "",
    "",
    _COMMON_NAMES | {column: f"{column} {_COMMON_NAMES.get(column, '')}" for column in OWN_COLUMNS},
)


@cache
def known_names() -> frozenset[str]:
    layouts = (*tool_layouts(), ANY_TABLE)
    return frozenset(column_key(name) for layout in layouts for names in layout.columns.values() for name in names)


@lru_cache(maxsize=256)
def layout_of(header: Header) -> Layout:
    keys = {column_key(name) for name in header}
    return next((layout for layout in tool_layouts() if layout.fits(keys)), ANY_TABLE)


def hinted_platform(header: Header) -> str:
    keys = {column_key(name) for name in header}
    for platform, formats in known_formats().items():
        if not keys.isdisjoint(map(column_key, formats.hint_columns.split())):
            return platform
    return ""


def tool_layouts() -> list[Layout]:
    return [layout for formats in known_formats().values() for layout in formats.layouts]
