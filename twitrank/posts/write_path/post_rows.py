"""A post as the write path holds it. All that takes time is done here, before the database is locked."""

from collections.abc import Callable, Collection, Iterable
from datetime import datetime
from operator import attrgetter
from typing import Any, TypeVar

from msgspec import Struct, structs

from twitrank.files.limits import MAX_ID, MAX_TEXT
from twitrank.platforms.records import PostRecord, Record, content_id
from twitrank.platforms.registry import canonical_id
from twitrank.posts import index
from twitrank.posts.models import Post, PostVersion
from twitrank.posts.write_path.bulk import aware, copy_rows, select_rows, time_adapter
from twitrank.text.languages import guess_language
from twitrank.text.tokens import token_string
from twitrank.text.unicode import clean_text

R = TypeVar("R", bound=Record)

_texts_of_post = attrgetter(*(field.name for field in structs.fields(PostRecord) if field.type is str))


class PostStruct(Struct, gc=False):
    """A post, or one version of it. The fields that are known only inside the transaction come first, then times."""

    id: int
    account: int | None
    account_version: int | None
    created_at: datetime
    counts_at: datetime | None
    platform: str
    source_id: str
    spelling: str
    dated: bool
    text: str
    link: str
    language: str
    author_location: str
    followers: int | None
    following: int | None
    statuses: int | None
    favourites: int | None
    reposts: int | None
    replies: int | None
    likes: int | None
    repost_of: str
    reply_to: str
    origin: int | None
    pictures: str = ""
    card_title: str = ""
    card_description: str = ""
    card_picture: str = ""
    quote_of: str = ""
    quoted_author: str = ""
    quoted_text: str = ""
    quoted_pictures: str = ""
    deleted: bool = False
    tokens: str = ""  # a version is stored without

    @classmethod
    def of_record(cls, record: PostRecord, now: datetime, origin: int | None) -> "PostStruct":
        spelling = record.id or content_id(record)
        source_id = canonical_id(record.platform, spelling)
        post = cls(
            id=0,
            account=None,
            account_version=None,
            created_at=record.created_at or now,
            counts_at=record.counts_at,
            platform=record.platform,
            source_id=source_id,
            spelling="" if spelling == source_id else spelling,
            dated=record.created_at is not None,
            text=record.text.strip(),
            tokens=token_string(record.text),
            link=record.link,
            language=guess_language(record.text, record.language),
            author_location=record.author_location.strip(),
            followers=record.followers,
            following=record.following,
            statuses=record.statuses,
            favourites=record.favourites,
            reposts=record.reposts,
            replies=record.replies,
            likes=record.likes,
            repost_of=record.repost_of,
            reply_to=record.reply_to,
            origin=origin,
            pictures=record.pictures,
        )
        if record.link:
            post.card_title, post.card_picture = record.card_title.strip()[:MAX_TEXT], record.card_picture
            post.card_description = record.card_description.strip()[:MAX_TEXT]
        # Without the quoted post's id, word of its deletion could not reach its words.
        if 0 < len(record.quote_of) <= MAX_ID:
            post.quote_of, post.quoted_author = canonical_id(record.platform, record.quote_of), record.quoted_author
            post.quoted_text, post.quoted_pictures = record.quoted_text.strip()[:MAX_TEXT], record.quoted_pictures
        return post

    @classmethod
    def of_row(cls, row: Iterable[Any]) -> "PostStruct":
        post = cls(*row)
        post.created_at, post.counts_at = aware(post.created_at), aware(post.counts_at)  # type: ignore[assignment]
        return post

    @property
    def identity(self) -> tuple[str, str]:
        return self.platform, self.source_id

    def keys(self) -> tuple[int | None, ...]:
        return self.id, self.account, self.account_version

    def row_after_keys(self, adapt: Callable[[datetime | None], Any]) -> tuple[Any, ...]:
        return adapt(self.created_at), adapt(self.counts_at), *structs.astuple(self)[_AFTER_TIMES:]

    def entry(self) -> index.IndexEntry:
        return index.IndexEntry(self.id, self.tokens, self.platform, self.language)


FIELDS: tuple[str, ...] = PostStruct.__struct_fields__
_AFTER_TIMES = FIELDS.index("counts_at") + 1
_VERSION_FIELDS = ("post", *FIELDS[1:-1])


def read_posts(column: str, wanted: Collection[Any]) -> list[PostStruct]:
    return list(map(PostStruct.of_row, select_rows(Post, FIELDS, column, wanted)))


def read_post_versions(keys: Collection[int]) -> dict[int, PostStruct]:
    """By their own keys, oldest first. The `id` of each is its post's key."""
    rows = select_rows(PostVersion, ("id", *_VERSION_FIELDS), "post_id", keys)
    return {pk: PostStruct.of_row(row) for pk, *row in sorted(rows)}


def insert_post_versions(versions: Iterable[PostStruct]) -> None:
    adapt = time_adapter()
    copy_rows(PostVersion, _VERSION_FIELDS, [(*each.keys(), *each.row_after_keys(adapt)[:-1]) for each in versions])


def storable(record: R) -> R:
    """The record without NULs and halves of emoji. Few posts have any, so all their texts are checked at once."""
    if type(record) is PostRecord:
        try:
            if b"\0" not in "".join(_texts_of_post(record)).encode():
                return record
        except UnicodeEncodeError:
            pass
    texts = {name: clean_text(value) for name, value in structs.asdict(record).items() if isinstance(value, str)}
    return structs.replace(record, **texts)
