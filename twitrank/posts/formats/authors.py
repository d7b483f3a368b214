"""Finds the authors that rows do not describe: beside their list of posts, or in the files around them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

from twitrank.files.json_values import Json, json_objects
from twitrank.files.problems import BadRow, UnreadableFile
from twitrank.files.reading import Reading
from twitrank.files.tables import RawRow, object_row, raw_rows
from twitrank.files.text_files import open_text
from twitrank.platforms.api_json import with_author
from twitrank.platforms.records import AccountRecord, PostRecord, Record, account_of
from twitrank.posts.formats.column_names import KnownNames
from twitrank.posts.formats.known_formats import formats_for
from twitrank.posts.formats.options import ReadOptions
from twitrank.posts.formats.post_table import PostTable

_PROFILES_FILE = re.compile(r"(?:users?|accounts?|authors?|profiles?|actors?)(?![a-z])", re.IGNORECASE)
_MOST_PROFILES = 200_000


def may_be_by(post: PostRecord, author: AccountRecord) -> bool:
    if post.author_id and author.id:
        return post.author_id == author.id
    return post.author.lower() in ("", author.handle.lower())


def may_list_profiles(path: Path) -> bool:
    return _PROFILES_FILE.match(path.name) is not None


class Profiles:
    """Those that a folder keeps in files of their own, for its posts that have only their author's id or handle."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], AccountRecord] = {}

    def learn(self, items: Iterable[Record | BadRow]) -> None:
        """From a file, unless it turns out to hold posts."""
        with suppress(UnreadableFile):
            for item in items:
                if isinstance(item, PostRecord) or len(self._known) == _MOST_PROFILES:
                    return
                if isinstance(item, AccountRecord) and item.id:
                    self._known[item.platform, item.id] = item

    def join(self, post: PostRecord) -> None:
        if self._known and post.followers is None and not post.author_name:
            author = self._known.get((post.platform, post.author_id)) or self._known.get(("", post.author_id))
            if author:
                with_author(post, author)


def read_profile(profile: Json, post: Json, options: ReadOptions) -> AccountRecord | None:
    """The profile is read as part of one of its posts, which may be what shows the platform."""
    rows = [object_row(0, post | {"author": profile, "text": "-"})]
    read = next(_table(options.platform).read(rows))
    return account_of(read) if isinstance(read, PostRecord) and (read.author or read.author_id) else None


def find_author(path: Path, platform: str) -> AccountRecord | None:
    """Of a file that a tool has written for one account."""
    if not (files := formats_for(platform).author_files(path.resolve())):
        return None
    with suppress(UnreadableFile):
        for listing in filter(Path.is_file, files.listings):
            if account := _listed(listing, platform, listing.stat().st_mtime_ns).get(files.account_id):
                return account
        if files.timeline.is_file() and isinstance(profile := _first_object(files.timeline).get("user"), dict):
            return read_profile(profile, {}, ReadOptions(platform=platform))
    return files.guess()


def _first_object(path: Path) -> Json:
    with open_text(path) as text:
        first = next(json_objects(text, path.name), None)
    return {} if first is None or isinstance(first, BadRow) else first[1]


@lru_cache(maxsize=2)
def _listed(listing: Path, platform: str, changed: int) -> dict[str, AccountRecord]:
    return {account.id: account for account in _accounts(raw_rows(listing, KnownNames()), platform)}


def _accounts(rows: Iterable[RawRow | BadRow], platform: str) -> Iterator[AccountRecord]:
    table, rows = _table(platform), iter(rows)
    while chunk := list(islice(rows, 500)):
        yield from (item for item in table.read(chunk) if isinstance(item, AccountRecord))


def _table(platform: str) -> PostTable:
    return PostTable("", ReadOptions(platform=platform), Reading(), list)
