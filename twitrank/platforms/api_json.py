"""What the platforms' readers of JSON share."""

from datetime import datetime
from typing import Any

from twitrank.files.dates import parse_time
from twitrank.files.values import parse_count
from twitrank.platforms.records import AccountRecord, PostRecord


def iso_time(text: str | None) -> datetime | None:
    return parse_time(text) if text else None


def count(value: Any) -> int | None:
    """Some servers write -1 for a count that is hidden, and a file that went through a data frame has 12.0."""
    if isinstance(value, int | float) and value < 0:
        return None
    return value if value is None or isinstance(value, int) else parse_count(str(value))


def with_author(post: PostRecord, author: AccountRecord) -> PostRecord:
    """Write the profile into the post, and return the post."""
    post.author_id = author.id
    post.author = author.handle
    post.author_name = author.name
    post.author_description = author.description
    post.author_verified = author.verified
    post.author_verification = author.verification
    post.author_location = author.location
    post.followers = author.followers
    post.following = author.following
    post.statuses = author.statuses
    post.favourites = author.favourites
    return post
