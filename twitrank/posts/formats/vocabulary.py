"""What the words in a column's name stand for, in any case or style: `userScreenName`, "User Screen Name", 用户昵称."""

from functools import cache, lru_cache

from twitrank.files.tables import column_key
from twitrank.posts.formats.known_formats import known_formats

Concepts = tuple[str, ...]

_WORDS = {
    "post": "post tweet status blog note item 博文 帖子 原文",
    "posts": "posts tweets statuses updates messages",
    "user": "user author account actor writer creator poster owner profile from by "
    "用户 作者 博主 账号 个人 发布者 发布人",
    "id": "id sid restid 编号",
    "exactid": "idstr idstring",
    "userid": "uid",
    "text": "text 正文 文本",
    "content": "content contents body message 内容",
    "description": "description desc summary",
    "bio": "bio usernote accountnote biography about 简介 签名",
    "title": "title caption 标题",
    "full": "full raw whole complete original 完整 全部 全文",
    "long": "long extended longtext notetweet 长",
    "time": "time date datetime timestamp ts 时间 日期",
    "created": "created create creation published publish publication pub posted posting tweeted sent "
    "发布 发表 创建 发博",
    "indexed": "indexed",
    "collected": "retrieved twarcretrieved collected collection scraped scrape "
    "crawled crawl fetched extracted harvested "
    "采集 爬取 抓取",
    "zone": "timezone tz",
    "url": "url uri link permalink href 链接 网址 地址",
    "urls": "urls links outlinks outlink expanded unwound article 头条文章",
    "card": "card external",
    "picture": "picture pictures pic pics photo photos image images img imgs media attachment attachments "
    "thumbnailpic imagelist extmedia files 图片 配图 原始图片 照片",
    "ids": "ids",
    "still": "thumbnail thumbnails thumb videothumbnail videocover cover 封面 视频封面",
    "alt": "alt alts alttexts",
    "sensitive": "sensitive possiblysensitive issensitive",
    "quote": "quote quoted 引用",
    "quoteid": "quotedid",  # or it would be read as "quote" and "did"
    "handle": "handle preferredusername screenname screen acct login",
    "username": "username 用户名",
    "nickname": "nickname nick 昵称",
    "name": "name 名称 名字 名",
    "displayname": "displayname fullname realname",
    "location": "location 所在地",
    "region": "ip iplocation regionname 属地",
    "verified": "verified isverified authentication 是否认证 认证",
    "reason": "reason verification 信息 原因 理由",
    "type": "type objecttype 类型",
    "count": "count counts cnt num number n no total 数 数量 量",
    "follower": "follower followers fans 粉丝",
    "following": "following followings friends friend followees 关注",
    "follows": "follows follow",
    "share": "share shares shared",
    "repost": "repost retweet reblog rt boost forward retweeted reposted 转发 被转发 源 原",
    "reposts": "reposts retweets reblogs rts boosts forwards",
    "reply": "reply comment 评论 回复",
    "replies": "replies comments",
    "parent": "parent inresponseto inreplyto replyto repliedto replied to",
    "like": "like likes liked favorite favourite fav favs faves 点赞 赞",
    "favourites": "favourites favorites",
    "references": "referenced",
    "language": "language lang langs 语言",
    "platform": "platform 平台",
    "source": "source site network",
    "spoiler": "spoiler",
    "visibility": "visibility",
    # These say nothing about what a column holds.
    "": "at in on of the utc gmt iso unix epoch ms local str public metrics stats "
    "engagement legacy core data json record "
    "value info detail details result entities embed embedded numberlong numberint reported guess code 0",
}
_LONGEST_WORD = 20
_LONGEST_NAME = 80
# `retweet.reposts_count` is the original's count, while `user.user_id` says "user" twice to no effect.
_MEANT_TWICE = ("repost", "reply", "parent")


@cache
def _vocabulary() -> dict[str, str]:
    """Each word's concept, with the platforms' own words."""
    lists = (_WORDS, *(formats.words for formats in known_formats().values()))
    return {word: concept for each in lists for concept, words in each.items() for word in words.split()}


@lru_cache(maxsize=4096)
def concepts_of(name: str) -> Concepts | None:
    """Sorted. None if the name has a word that is not known, as `sentiment_text` and `is_retweet` have."""
    words = _split(column_key(name))
    if words is None or (name.startswith("@") and words in (["用户"], ["user"])):  # whom the post mentions
        return None
    concepts = [concept for word in words if (concept := _vocabulary()[word])]
    twice = [concept for concept in _MEANT_TWICE if concepts.count(concept) > 1]
    return tuple(sorted([*set(concepts), *twice]))


def _split(key: str) -> list[str] | None:
    """Into the fewest known words. Separators are no guide: many names have none."""
    if not key or len(key) > _LONGEST_NAME:
        return None
    splits: dict[int, list[str]] = {0: []}
    for end in range(1, len(key) + 1):
        starts = [start for start in splits if start >= end - _LONGEST_WORD and key[start:end] in _vocabulary()]
        if starts:
            start = min(starts, key=lambda start: len(splits[start]))
            splits[end] = [*splits[start], key[start:end]]
    return splits.get(len(key))
