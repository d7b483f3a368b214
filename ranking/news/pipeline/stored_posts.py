"""The columns of stored posts that scoring reads. Whole model instances would take a tenth of its time."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from twitrank.core import sql
from twitrank.platforms.records import PostRecord
from twitrank.posts.write_path.bulk import aware

_POSTS = """
    SELECT p.created_at, p.id, p.dated, p.platform, p.language, p.text, p.link, p.repost_of, p.followers,
        a.id, a.source_id, a.handle, a.handle_key, a.name, a.description
    FROM posts_post p LEFT JOIN posts_account a ON a.id = p.account_id WHERE {} AND NOT p.deleted ORDER BY p.id
"""


class StoredPost(NamedTuple):
    created_at: datetime
    pk: int
    dated: bool
    platform: str
    language: str
    text: str
    link: str
    repost_of: str
    followers: int | None
    # The rest is None for a post without an author.
    account_id: int | None
    author_id: str | None
    handle: str | None
    handle_key: str | None
    name: str | None
    description: str | None

    def as_record(self) -> PostRecord:
        return PostRecord(
            created_at=self.created_at if self.dated else None,
            platform=self.platform,
            language=self.language,
            text=self.text,
            link=self.link,
            repost_of=self.repost_of,
            followers=self.followers,
            author_id=self.author_id or "",
            author=self.handle or "",
            author_name=self.name or "",
            author_description=self.description or "",
        )


def read_posts(keys: Collection[int]) -> list[StoredPost]:
    """Oldest first, without those that their authors deleted."""
    wanted, parameters = sql.among("p.id", keys)
    rows = sql.select(_POSTS.format(wanted), parameters)
    return [StoredPost._make((aware(created_at), *rest)) for created_at, *rest in rows]
