"""Finds the author of a file whose rows name none, in the files around it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from twitrank.files.json_values import Json, json_objects
from twitrank.files.problems import BadRow, UnreadableFile
from twitrank.files.tables import RawRow, object_row, raw_rows
from twitrank.files.text_files import open_text
from twitrank.platforms.formats import AuthorFiles
from twitrank.platforms.records import AccountRecord
from twitrank.posts.formats.known_formats import known_formats
from twitrank.posts.formats.layouts import known_names
from twitrank.posts.formats.options import ReadOptions
from twitrank.posts.formats.post_rows import RowReader


def timeline_profile(item: Json) -> Json | None:
    """The profile that stands beside a list of one account's posts."""
    for formats in known_formats().values():
        if (profile := formats.timeline_profile(item)) is not None:
            return profile
    return None


def read_profile(profile: Json) -> AccountRecord | None:
    return next(_accounts([object_row(0, profile)]), None)


def find_author(files: AuthorFiles) -> AccountRecord | None:
    with suppress(UnreadableFile):
        for listing in filter(Path.is_file, files.listings):
            if account := _listed(listing, listing.stat().st_mtime_ns).get(files.account_id):
                return account
        if files.timeline.is_file() and (profile := timeline_profile(_first_object(files.timeline))) is not None:
            return read_profile(profile)
    return files.guess()


def _first_object(path: Path) -> Json:
    with open_text(path) as text:
        first = next(json_objects(text, path.name), None)
    if first is None or isinstance(first, BadRow):
        return {}
    _line, value = first
    return value


@lru_cache(maxsize=2)
def _listed(listing: Path, changed: int) -> dict[str, AccountRecord]:
    return {account.id: account for account in _accounts(raw_rows(listing, known_names()))}


def _accounts(rows: Iterable[RawRow | BadRow]) -> Iterator[AccountRecord]:
    reader = None
    for row in rows:
        if isinstance(row, RawRow):
            reader = reader or RowReader(row.header, False, ReadOptions())
            if isinstance(account := reader.read(row), AccountRecord):
                yield account
