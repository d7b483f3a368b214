"""What each tool calls its columns. A new tool's table needs only a new entry here.

Names are compared by `tables.column_key`, and nested JSON keys count as dotted names. Besides the fields of
PostRecord, a layout can name:

    address          the post's own URL, which may give its id, author and platform
    links            a list of URLs in any notation; the first that leaves the platform becomes `link`
    clock, zone      the time of day and its offset, where they stand apart from the date
    reposted_author  who wrote the reposted post
    reposted_text    its whole text
    deleted          in TwitRank's export, marks a post whose text was erased
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from twitrank.files.tables import Header, column_key
from twitrank.platforms.records import PostRecord
from twitrank.posts.formats import repairs
from twitrank.text.markup import without_closing_buttons

OWN_COLUMNS: tuple[str, ...] = PostRecord.__struct_fields__


@dataclass(frozen=True)
class Layout:
    name: str
    marks: str  # the header has all of these; "a|b" is either
    platform: str
    spellings: Mapping[str, str]  # each field's column names, best first
    repair: Callable[[str], str] | None = None  # undoes what the tool did to a text
    id_prefix: str = ""
    short_rows: bool = False  # the tool leaves out the columns about a repost where there is none
    local_times: bool = False  # times are in the collector's zone, so the id knows better
    author_in_path: bool = False
    holds_accounts: bool = False

    @property
    def columns(self) -> dict[str, list[str]]:
        return {field: names.split() for field, names in self.spellings.items()}

    def fits(self, keys: set[str]) -> bool:
        return all(any(column_key(name) in keys for name in mark.split("|")) for mark in self.marks.split())


_WEIBO_COUNTS = {
    "reposts": "转发数 reposts_count retweet_num",
    "replies": "评论数 comments_count comment_num",
    "likes": "点赞数 attitudes_count up_num",
}

LAYOUTS = (
    Layout(
        "twarc-csv",
        "author.username text referenced_tweets.retweeted.id|public_metrics.retweet_count|conversation_id",
        "x",
        {
            "id": "id",
            "created_at": "created_at",
            "text": "note_tweet.text text",
            "links": "entities.urls",
            "language": "lang",
            "repost_of": "referenced_tweets.retweeted.id",
            "reposted_author": "retweeted_username",
            "reply_to": "referenced_tweets.replied_to.id",
            "reposts": "public_metrics.retweet_count",
            "replies": "public_metrics.reply_count",
            "likes": "public_metrics.like_count",
            "counts_at": "__twarc.retrieved_at",
            "author_id": "author_id",
            "author": "author.username",
            "author_name": "author.name",
            "author_description": "author.description",
            "author_location": "author.location",
            "author_verified": "author.verified",
            "author_verification": "author.verified_type",
            "followers": "author.public_metrics.followers_count",
            "following": "author.public_metrics.following_count",
            "statuses": "author.public_metrics.tweet_count",
            "favourites": "author.public_metrics.like_count",
        },
        repair=repairs.twarc_csv,
    ),
    Layout(
        "4CAT",
        "thread_id body retweet_count|is_retweet",
        "x",
        {  # its `verified` is the paid badge
            "id": "id",
            "created_at": "unix_timestamp timestamp",
            "text": "body",
            "address": "link",
            "links": "urls",
            "language": "language_guess",
            "repost_of": "retweeted_tweet",
            "reply_to": "replied_tweet",
            "reposts": "retweet_count",
            "replies": "reply_count",
            "likes": "like_count",
            "author_id": "author_id",
            "author": "author",
            "author_name": "author_fullname",
            "author_description": "author_bio",
            "author_location": "author_location",
            "followers": "author_followers",
            "following": "author_following",
        },
        repair=repairs.x_text,
    ),
    Layout(
        "twint",
        "tweet username likes_count|nlikes|conversation_id",
        "x",
        {  # its `reply_to` lists people, not posts
            "id": "id",
            "created_at": "date",
            "clock": "time",
            "zone": "timezone",
            "text": "tweet",
            "address": "link",
            "links": "urls",
            "language": "language",
            "repost_of": "retweet_id",
            "reposts": "retweets_count nretweets",
            "replies": "replies_count nreplies",
            "likes": "likes_count nlikes",
            "author_id": "user_id_str user_id",
            "author": "username",
            "author_name": "name",
        },
        repair=repairs.x_text,
        local_times=True,
    ),
    Layout(
        "snscrape",
        "rawContent|content retweetCount date url",
        "x",
        {
            "id": "id_str id",
            "created_at": "date",
            "text": "rawContent content",
            "address": "url",
            "links": "outlinks links",
            "language": "lang",
            "repost_of": "retweetedTweet.id",
            "reposted_author": "retweetedTweet.user.username",
            "reposted_text": "retweetedTweet.rawContent retweetedTweet.content",
            "reply_to": "inReplyToTweetId",
            "reposts": "retweetCount",
            "replies": "replyCount",
            "likes": "likeCount",
            "author_id": "user.id",
            "author": "user.username username",
            "author_name": "user.displayname",
            "author_description": "user.rawDescription user.description",
            "author_location": "user.location",
            "author_verified": "user.verified",
            "followers": "user.followersCount",
            "following": "user.friendsCount",
            "statuses": "user.statusesCount",
            "favourites": "user.favouritesCount",
        },
        repair=repairs.x_text,
    ),
    Layout(
        "rtweet",
        "status_id screen_name text",
        "x",
        {
            "id": "status_id",
            "created_at": "created_at",
            "text": "text",
            "address": "status_url",
            "links": "urls_expanded_url",
            "language": "lang",
            "repost_of": "retweet_status_id",
            "reposted_author": "retweet_screen_name",
            "reposted_text": "retweet_text",
            "reply_to": "reply_to_status_id",
            "reposts": "retweet_count",
            "replies": "reply_count",
            "likes": "favorite_count",
            "author_id": "user_id",
            "author": "screen_name",
            "author_name": "name",
            "author_description": "description",
            "author_location": "location",
            "author_verified": "verified",
            "followers": "followers_count",
            "following": "friends_count",
            "statuses": "statuses_count",
            "favourites": "favourites_count",
        },
        repair=repairs.rtweet,
        id_prefix="x",
    ),
    Layout(
        "weibo-search",
        "微博正文 用户昵称",
        "weibo",
        {
            "id": "id 微博id bid",
            "address": "bid",
            "created_at": "发布时间",
            "text": "微博正文",
            "links": "头条文章url",
            "repost_of": "retweet_id",
            "author_id": "user_id",
            "author": "用户昵称",
            "author_name": "用户昵称",
            "author_location": "ip",
            "author_verified": "user_authentication",
            **_WEIBO_COUNTS,
        },
        repair=without_closing_buttons,
    ),
    Layout(
        "weibo-crawler",
        "正文|text bid 点赞数|attitudes_count",
        "weibo",
        {
            "id": "id bid",
            "address": "bid",
            "created_at": "完整日期 full_created_at 日期 created_at",
            "text": "正文 text",
            "links": "头条文章url article_url",
            "repost_of": "源微博id retweet.id",
            "reposted_author": "源用户昵称 retweet.screen_name",
            "reposted_text": "源微博正文 retweet.text",
            "author_id": "user_id",
            "author": "screen_name",
            "author_name": "screen_name",
            **_WEIBO_COUNTS,
        },
        repair=without_closing_buttons,
        short_rows=True,
        author_in_path=True,
    ),
    Layout(
        "weiboSpider",
        "微博正文|content 微博id|up_num",
        "weibo",
        {
            "id": "微博id id",
            "created_at": "发布时间 publish_time",
            "text": "微博正文 content",
            "links": "头条文章url article_url",
            "author_id": "user_id",
            **_WEIBO_COUNTS,
        },
        repair=without_closing_buttons,
        author_in_path=True,
    ),
    Layout(
        "Weibo API",
        "mid text reposts_count",
        "weibo",
        {
            "id": "idstr mid",
            "created_at": "created_at",
            "text": "longText.longTextContent text_raw text",
            "repost_of": "retweeted_status.idstr",
            "reposted_author": "retweeted_status.user.screen_name",
            "reposted_text": "retweeted_status.text",
            "author_id": "user.idstr user.id",
            "author": "user.screen_name",
            "author_name": "user.screen_name",
            "author_description": "user.description",
            "author_location": "user.location",
            "author_verified": "user.verified",
            "author_verification": "user.verified_reason",
            "followers": "user.followers_count",
            "following": "user.friends_count",
            "statuses": "user.statuses_count",
            "favourites": "user.favourites_count",
            **_WEIBO_COUNTS,
        },
        repair=without_closing_buttons,
    ),
    Layout(
        "Weibo accounts",
        "用户id|id 昵称|screen_name|nickname 微博数|follow_count|weibo_num",
        "weibo",
        {
            "author_id": "用户id id",
            "author": "昵称 screen_name nickname",
            "author_name": "昵称 screen_name nickname",
            "author_description": "简介 description",
            "author_location": "所在地 location",
            "author_verified": "是否认证 verified",
            "author_verification": "认证信息 verified_reason",
            "followers": "粉丝数 followers_count followers",
            "following": "关注数 follow_count following",
            "statuses": "微博数 statuses_count weibo_num",
        },
        holds_accounts=True,
    ),
)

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

_PLATFORM_HINTS = {
    "x": "tweet_id tweet_text tweet tweet_url retweet_count retweets in_reply_to_status_id",
    "weibo": "微博id 微博正文 微博内容 微博链接",
}

KNOWN_NAMES = frozenset(
    column_key(name) for layout in (*LAYOUTS, ANY_TABLE) for names in layout.columns.values() for name in names
)


@lru_cache(maxsize=256)
def layout_of(header: Header) -> Layout:
    keys = {column_key(name) for name in header}
    return next((layout for layout in LAYOUTS if layout.fits(keys)), ANY_TABLE)


def hinted_platform(header: Header) -> str:
    keys = {column_key(name) for name in header}
    return next((name for name, hints in _PLATFORM_HINTS.items() if keys & set(map(column_key, hints.split()))), "")
