"""What the platforms' readers of JSON share."""

from datetime import datetime
from typing import Any

from twitrank.files.dates import parse_time
from twitrank.files.json_values import Json
from twitrank.files.values import parse_count
from twitrank.platforms.records import AccountRecord, PostRecord


def iso_time(text: str | None) -> datetime | None:
    return parse_time(text) if text else None


def count(value: Any) -> int | None:
    """Some servers write -1 for a count that is hidden, and a file that went through a data frame has 12.0."""
    if isinstance(value, int | float) and value < 0:
        return None
    return value if value is None or isinstance(value, int) else parse_count(str(value))


def dig(value: Any, *keys: str) -> Any:
    """What stands under these keys, or None where something on the way is not an object."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def string_in(value: Any, *keys: str) -> str:
    found = dig(value, *keys)
    return found if isinstance(found, str) else ""


def objects_in(value: Any, *keys: str) -> list[Json]:
    found = dig(value, *keys)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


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
