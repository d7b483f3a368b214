"""What every file format and platform yields. An empty string or None means unknown, never zero."""

import hashlib
from datetime import datetime

from msgspec import Struct

from twitrank.text.unicode import clean_text


class PostRecord(Struct, kw_only=True, gc=False):
    id: str = ""
    platform: str = ""
    created_at: datetime | None = None
    text: str
    link: str = ""  # the page that the post points to, not the post's own address
    author: str = ""
    author_name: str = ""
    author_description: str = ""
    author_verified: bool | None = None
    author_location: str = ""
    followers: int | None = None
    following: int | None = None
    statuses: int | None = None
    favourites: int | None = None
    reposts: int | None = None
    replies: int | None = None
    likes: int | None = None
    author_id: str = ""
    language: str = ""
    repost_of: str = ""
    reply_to: str = ""
    counts_at: datetime | None = None
    author_verification: str = ""  # what the platform says that it verified, such as Weibo's 认证信息
    pictures: str = ""  # as pictures.py packs them, like `card_picture` and `quoted_pictures`
    card_title: str = ""  # of the page at `link`
    card_description: str = ""
    card_picture: str = ""
    quote_of: str = ""
    quoted_author: str = ""
    quoted_text: str = ""
    quoted_pictures: str = ""


CARD = ("card_title", "card_description", "card_picture")
QUOTED = ("quoted_author", "quoted_text", "quoted_pictures")
ATTACHMENTS = ("pictures", *CARD, "quote_of", *QUOTED)
PICTURE_LISTS = ("pictures", "card_picture", "quoted_pictures")


class AccountRecord(Struct, kw_only=True, gc=False):
    """A profile that came without a post."""

    platform: str
    id: str = ""
    handle: str = ""
    name: str = ""
    description: str = ""
    verified: bool | None = None
    verification: str = ""
    location: str = ""
    followers: int | None = None
    following: int | None = None
    statuses: int | None = None
    favourites: int | None = None


class Deletion(Struct, gc=False):
    """Word that a post was deleted, or is no longer public."""

    platform: str
    id: str


Record = PostRecord | AccountRecord | Deletion


def account_of(post: PostRecord) -> AccountRecord:
    return AccountRecord(
        platform=post.platform,
        id=post.author_id,
        handle=post.author,
        name=post.author_name,
        description=post.author_description,
        verified=post.author_verified,
        verification=post.author_verification,
        location=post.author_location,
        followers=post.followers,
        following=post.following,
        statuses=post.statuses,
        favourites=post.favourites,
    )


def content_id(record: PostRecord) -> str:
    """The id of a post that came without one."""
    when = record.created_at.timestamp() if record.created_at else ""
    content = f"{record.author or record.author_id}\n{when}\n{record.text}\n{record.link}"
    return hashlib.blake2b(clean_text(content).encode(), digest_size=10).hexdigest()
