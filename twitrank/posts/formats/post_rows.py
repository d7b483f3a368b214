"""Turns the rows of a table into records, by the layout that their header fits."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from twitrank.files import dates, values
from twitrank.files.problems import BadRow, quoted
from twitrank.files.spreadsheet import unguard
from twitrank.files.tables import Header, RawRow, column_key, describe_header, find_columns
from twitrank.platforms.formats import Layout
from twitrank.platforms.records import AccountRecord, PostRecord
from twitrank.platforms.registry import canonical_name, platform_for
from twitrank.posts.formats.known_formats import formats_for, known_formats
from twitrank.posts.formats.layouts import ANY_TABLE, OWN_COLUMNS, hinted_platform, layout_of
from twitrank.posts.formats.links import Address, first_link, parse_address
from twitrank.posts.formats.options import ReadOptions

_COUNTS = ("followers", "following", "statuses", "favourites", "reposts", "replies", "likes")
_OTHER_IDS = ("author_id", "repost_of", "reply_to")
_OFFSET = re.compile(r"[+-]\d\d:?\d\d")
_WIDEST_ZONE_GAP = timedelta(hours=38)  # a date without a time, read 14 hours from Greenwich


@lru_cache(maxsize=64)
def parse_platform(cell: str) -> str:
    key = "" if values.is_unknown(cell.strip()) else column_key(cell)
    if len(key) > 20:
        raise ValueError(f"{quoted(cell)} is not the name of a platform")
    return canonical_name(key)


@lru_cache(maxsize=64)
def _parse_verified(cell: str) -> bool | None:
    for formats in known_formats().values():
        if cell.strip() in formats.badges:
            return formats.badges[cell.strip()]
    return values.parse_flag(cell)


def _known_text(cell: str) -> str:
    cell = cell.strip()
    return "" if values.is_unknown(cell) else cell


def _unguarded_text(cell: str) -> str:
    cell = cell.strip()
    return unguard(cell) if cell[:1] == "'" else cell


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


class RowReader:
    """Reads the rows under one header."""

    def __init__(self, header: Header, guarded: bool, options: ReadOptions) -> None:
        self.header = header
        self.layout: Layout = layout_of(header)
        self.indexes = self._find_columns(options)
        # In TwitRank's own columns every text is taken as it stands, so that an export reads back unchanged.
        self.own = self.layout is ANY_TABLE and all(
            column_key(header[index]) == column_key(field) and field in OWN_COLUMNS
            for field, index in self.indexes.items()
            if field in ("id", "text", "created_at", "author")
        )
        self.is_export = self.own and self.indexes.keys() >= {"deleted", "counts_at"}
        self.platform = self.layout.platform or options.platform or hinted_platform(header)
        self.zone, self.day_first = options.zone(), options.day_first
        self.ids_rounded = False  # set by whoever has seen enough rows to tell
        self.guarded = guarded and self.layout is ANY_TABLE
        self.plan = [(field, index, self._parser(field)) for field, index in self.indexes.items()]
        self.extras = [field for field in self.indexes if field not in OWN_COLUMNS]
        self.missing = "" if "text" in self.indexes or self.layout.holds_accounts else self._no_text_column()

    def _find_columns(self, options: ReadOptions) -> dict[str, int]:
        indexes = find_columns(self.header, self.layout.columns)
        chosen = find_columns(self.header, {field: [name] for field, name in options.columns.items() if name})
        indexes = {
            field: index
            for field, index in indexes.items()
            if field not in options.columns and (self.layout is not ANY_TABLE or index not in chosen.values())
        } | chosen
        if "created_at" not in indexes or column_key(self.header[indexes["created_at"]]) != "date":
            indexes.pop("clock", None)
        if self.layout is ANY_TABLE and indexes.get("author_name", -1) == indexes.get("author"):
            del indexes["author_name"]
        return indexes

    def _no_text_column(self) -> str:
        return f"no column holds the posts' text; name it 'text', or map it. Found: {describe_header(self.header)}"

    def _parser(self, field: str) -> Callable[[str], Any]:
        if field in _COUNTS:
            return values.parse_count
        if field in _OTHER_IDS:
            return self._other_id
        special: dict[str, Callable[[str], Any]] = {
            "platform": parse_platform,
            "author_verified": _parse_verified,
            "links": first_link,
            "created_at": str.strip,
            "counts_at": str.strip,
        }
        if field in special:
            return special[field]
        if field == "language" or not (self.own or field in ("text", "id")):
            return _known_text
        return _unguarded_text if self.guarded else str.strip

    def _other_id(self, cell: str) -> str:
        """A rounded id of another post or of the author is unknown; the post itself is still good."""
        if self._is_plain_id(cell):
            return cell
        try:
            found = values.parse_id(_unguarded_text(cell).removeprefix(self.layout.id_prefix))
        except ValueError:
            return ""
        return "" if self.ids_rounded and values.may_be_rounded(found) else found

    def _is_plain_id(self, cell: str) -> bool:
        return not self.ids_rounded and len(cell) < 21 and cell.isascii() and cell.isdigit()

    def read(self, row: RawRow) -> PostRecord | AccountRecord | BadRow:
        cells = row.cells
        if self.missing:
            return BadRow(row.line, self.missing)
        if len(cells) != len(self.header):
            if not self._only_optional_columns_after(len(cells)):
                return row.misfit()
            cells = cells + [""] * (len(self.header) - len(cells))
        found: dict[str, Any] = {"text": "", "platform": self.platform}
        try:
            for field, index, parse in self.plan:
                if cell := cells[index]:
                    found[field] = parse(cell)
            extras = {name: found.pop(name, "") for name in self.extras} if self.extras else {}
            field = "id"
            if extras or not (self.own and self._is_plain_id(found.get("id", ""))):
                self._read_id(found, extras)
            field = "created_at"
            found[field] = self._created_at(found, extras)
            if "counts_at" in found:
                field = "counts_at"
                found[field] = dates.parse_time(found[field], self.zone or UTC, self.day_first)
        except ValueError as error:
            return BadRow(row.line, f"{self.header[self.indexes[field]] if field in self.indexes else field}: {error}")
        post = PostRecord(**found)
        if extras or not self.own:
            self._repair(post, extras)
        if self.layout.holds_accounts:
            return account_of(post)
        # An export also has posts of a picture alone, and those whose text was erased.
        return post if post.text or (self.is_export and post.id) else BadRow(row.line, "it has no text")

    def marks_deleted(self, row: RawRow) -> bool:
        return self.is_export and row.cells[self.indexes["deleted"]].strip().lower() == "true"

    def _only_optional_columns_after(self, width: int) -> bool:
        prefix, left_out = self.layout.optional_prefix, self.header[width:]
        return bool(prefix and left_out) and all(name.startswith(prefix) for name in left_out)

    def _read_id(self, found: dict[str, Any], extras: dict[str, str]) -> None:
        address = self._address(found, extras) if extras or not self.own else None
        cell = found.get("id", "").removeprefix(self.layout.id_prefix)
        try:
            post_id = values.parse_id(cell)
            if self.ids_rounded and values.may_be_rounded(post_id):
                raise values.rounded_id_error(post_id)
        except ValueError:
            if not address:
                raise
            post_id = ""
        if address and (not post_id or (values.may_be_rounded(post_id) and address.id[:14] == post_id[:14])):
            post_id = address.id
        found["id"] = post_id

    def _address(self, found: dict[str, Any], extras: dict[str, str]) -> Address | None:
        url = extras.get("address", "")
        if self.layout.address_is_id and url.isalnum():
            return Address(self.layout.platform, url)
        address = parse_address(url)
        if not address and not self.own and (address := parse_address(found.get("link", ""))):
            del found["link"]
        if address:
            found["platform"] = found["platform"] or address.platform
            found["author"] = found.get("author") or address.author
        elif url and self.layout is ANY_TABLE and column_key(self.header[self.indexes["address"]]) == "url":
            found.setdefault("link", url)
        return address

    def _created_at(self, found: dict[str, Any], extras: dict[str, str]) -> datetime | None:
        cell = found.get("created_at", "")
        if extras.get("clock") and cell and ":" not in cell.removesuffix("T00:00:00"):
            offset = extras.get("zone", "")
            cell = f"{cell.removesuffix('T00:00:00')} {extras['clock']}{offset if _OFFSET.fullmatch(offset) else ''}"
        try:
            stated = dates.parse_stated_time(cell, self.day_first) if cell else None
        except ValueError:
            if made := self._time_of_id(found):
                return made
            raise
        if stated and stated.tzinfo and not self.layout.local_times:
            return stated
        made = self._time_of_id(found)
        if stated is None or (made and self.layout.local_times):
            return made
        if not stated.tzinfo:
            stated = stated.replace(tzinfo=self.zone or formats_for(found["platform"]).zone)
        # A time without a zone is often the collector's own, and then the id tells.
        return made if made and timedelta(minutes=1) < abs(made - stated) < _WIDEST_ZONE_GAP else stated

    @staticmethod
    def _time_of_id(found: dict[str, Any]) -> datetime | None:
        with suppress(ValueError):
            made = platform_for(found["platform"]).time_of_id(found["id"])
            if made and made < datetime.now(UTC) + timedelta(days=1):
                return made.replace(microsecond=0)
        return None

    def _repair(self, post: PostRecord, extras: dict[str, str]) -> None:
        post.link = post.link or extras.get("links", "")
        if self.own:
            return
        formats = formats_for(post.platform)
        repair = self.layout.repair or formats.repair_text
        post.text, post.author_description = repair(post.text), repair(post.author_description)
        is_printed_object = post.author.startswith("{")  # by pandas
        post.author = "" if is_printed_object else post.author.removeprefix("@")
        if post.repost_of:
            original = repair(extras.get("reposted_text", ""))
            post.text = formats.repost_text(post.text, extras.get("reposted_author", ""), original)
        formats.repair_badge(post)
