"""Turns the rows of a table into records, once it is known what its columns hold."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from twitrank.core.translation import gettext, gettext_lazy
from twitrank.files import limits, values
from twitrank.files.problems import BadRow
from twitrank.files.spreadsheet import unguard
from twitrank.files.tables import Header, RawRow
from twitrank.platforms.records import PICTURE_LISTS, PostRecord
from twitrank.platforms.registry import canonical_id
from twitrank.posts.formats import attachments, field_values, identity
from twitrank.posts.formats.column_names import OWN_COLUMNS, fields_named, is_of_reposted_post
from twitrank.posts.formats.columns import Columns
from twitrank.posts.formats.links import Address, first_link, parse_address
from twitrank.posts.formats.repairs import repair_post
from twitrank.posts.formats.table_facts import TableFacts

_COUNTS = ("followers", "following", "statuses", "favourites", "reposts", "replies", "likes")
_OTHER_IDS = ("author_id", "repost_of", "reply_to", "quote_of")
_LONGEST_NAME = 30
_EVERY_CELL = ("id", "address")  # all their columns are weighed together
# These come from the best column that is not empty.
_FROM_ANY_CELL = ("text", "created_at", "reposted_text", "links", *PICTURE_LISTS, "quoted_text", "card_kind")
_ROUNDED_ID_REMEDY = gettext_lazy(". Failing that, choose no column for the id (--column id=)")


def _unguarded_text(cell: str) -> str:
    cell = cell.strip()
    return unguard(cell) if cell[:1] == "'" else cell


@lru_cache(maxsize=1 << 14)
def _count(cell: str) -> int | None:
    return None if cell == "-1" else values.parse_count(cell)  # as servers write a count that is hidden


def _is_plain_id(cell: str, facts: TableFacts) -> bool:
    return not facts.ids_rounded and len(cell) < 21 and cell.isascii() and cell.isdigit()


def _is_another_header(cells: Sequence[str]) -> bool:
    roles = [fields_named(cell) for cell in cells if cell and len(cell) < _LONGEST_NAME]
    return any("text" in each for each in roles) and sum(map(bool, roles)) > max(len(cells) / 2, 1)


class RowReader:
    """Reads the rows under one header."""

    def __init__(self, header: Header, guarded: bool, columns: Columns, facts: TableFacts) -> None:
        self.header, self.columns, self.facts, self.guarded = header, columns, facts, guarded
        self.is_own, self.is_export = columns.is_own, columns.is_export
        positions = {name: index for index, name in reversed(list(enumerate(header)))}
        found = {
            field: [positions[name] for name in names if name in positions] for field, names in columns.fields.items()
        }
        self.indexes = {field: indexes for field, indexes in found.items() if indexes}
        # Where a field has several columns, the best comes last, and so has the last word.
        self.plan = [
            (field, index, self._parser(field))
            for field, indexes in self.indexes.items()
            if field not in _EVERY_CELL
            for index in (reversed(indexes) if field in _FROM_ANY_CELL else indexes[:1])
        ]
        self.extras = [field for field in self.indexes if field not in OWN_COLUMNS and field not in _EVERY_CELL]
        self.id_indexes, self.address_indexes = (self.indexes.get(field, []) for field in _EVERY_CELL)
        self.states_identity = self.is_own and bool(self.id_indexes) and not self.address_indexes
        self.times = [
            ("created_at", facts.created_at),
            *[("counts_at", facts.counts_at)] * ("counts_at" in self.indexes),
        ]
        self.keeps_id = self.is_own or "id" in columns.chosen

    def _parser(self, field: str) -> Callable[[str], Any]:
        if field in _COUNTS:
            return _count
        if field in _OTHER_IDS:
            return self._other_id
        special: dict[str, Callable[[str], Any]] = {
            "platform": field_values.parse_platform,
            "author_verified": field_values.parse_verified,
            "language": field_values.parse_language,
            "references": field_values.parse_references,
            "links": first_link,
            **dict.fromkeys((*PICTURE_LISTS, "still", "reposted_pictures"), attachments.parse_pictures),
            **dict.fromkeys(("picture_ids", "reposted_picture_ids"), attachments.parse_picture_ids),
            **dict.fromkeys(("sensitive", "quoted_sensitive"), values.parse_flag),
            "created_at": field_values.known_text,
            "counts_at": field_values.known_text,
        }
        if field in special:
            return special[field]
        is_own_text = self.columns.has_own_names and field in OWN_COLUMNS and field != "author"
        if self.is_own or is_own_text or field == "text":
            return _unguarded_text if self.guarded else str.strip
        if field in ("author", "reposted_author", "quoted_author"):
            return lambda cell: field_values.plain_handle(_unguarded_text(cell))
        return field_values.known_text

    def _other_id(self, cell: str) -> str:
        """A rounded id of another post or of the author is unknown; the post itself is still good."""
        if _is_plain_id(cell, self.facts):
            return cell if self.is_own or cell != "0" else ""
        cell = _unguarded_text(cell)
        if not self.is_own:
            if address := parse_address(cell):
                return address.id
            cell = "" if cell == "-1" else values.without_id_prefix(cell)
            if cell[1:].isdigit() and cell[0] == self.facts.id_letter:
                cell = cell[1:]
        return identity.read_id([cell], self.facts.ids_rounded)

    def read(self, row: RawRow) -> PostRecord | BadRow:
        cells = row.cells
        if len(cells) != len(self.header):
            if not self._only_reposted_columns_after(len(cells)):
                return row.misfit()
            cells = cells + [""] * (len(self.header) - len(cells))
        found: dict[str, Any] = {"text": ""}
        lost = []
        for field, index, parse in self.plan:
            if cell := cells[index]:
                try:
                    if (value := parse(cell)) != "":
                        found[field] = value
                except ValueError as error:
                    lost.append(f"{self.header[index]}: {error}")
        extras = {name: found.pop(name, "") for name in self.extras} if self.extras else {}
        if extras.get("visibility") in ("private", "direct"):
            return BadRow(row.line, gettext("it is not public"))
        if "clock" in extras:
            found["created_at"] = identity.with_clock(
                found.get("created_at", ""), extras["clock"], extras.get("zone", "")
            )
        try:
            if self.states_identity and _is_plain_id(post_id := cells[self.id_indexes[0]], self.facts):
                found["id"], found["platform"] = post_id, found.get("platform") or self.facts.platform
            else:
                self._identify(found, cells, extras)
        except ValueError as error:
            remedy = _ROUNDED_ID_REMEDY if "rounded" in str(error) else ""
            return BadRow(row.line, f"{self.header[self.id_indexes[0]]}: {error}{remedy}")
        for field, read_time in self.times:
            try:
                found[field] = read_time(found, self.is_own)
            except ValueError as error:
                found[field] = None
                lost.append(f"{self.header[self.indexes[field][0]]}: {error}")
        if len(found["text"]) > limits.MAX_TEXT:
            return BadRow(row.line, limits.TEXT_TOO_LONG)
        if (
            not self.is_own
            and len(text := found["text"]) < _LONGEST_NAME
            and fields_named(text)
            and _is_another_header(cells)
        ):
            return BadRow(row.line, gettext("it is another header; if it changes the columns, split the file there"))
        post = PostRecord(**found)
        post.link = post.link or extras.get("links", "")
        if not self.is_own:
            repair_post(post, extras, self.columns)
        if extras:
            attachments.complete_attachments(post, extras)
        # An export also has the posts whose text was erased.
        if not (
            post.text or (post.pictures and post.id) or (self.is_export and post.id) or self.columns.holds_accounts
        ):
            return BadRow(row.line, gettext("it has no text"))
        for cause in lost:
            self.facts.lose(row.line, cause)
        return post

    def marks_deleted(self, row: RawRow) -> bool:
        return self.is_export and row.cells[self.indexes["deleted"][0]].strip().lower() == "true"

    def _only_reposted_columns_after(self, width: int) -> bool:
        """Some tools end a row early if the post is no repost."""
        left_out = self.header[width:]
        return len(left_out) > 1 and all(map(is_of_reposted_post, left_out))

    def id_cells(self, cells: Sequence[str]) -> list[str]:
        if self.is_own or (self.keeps_id and self.columns.has_own_names):
            return [_unguarded_text(cells[index]) if self.guarded else cells[index] for index in self.id_indexes]
        return [values.without_id_prefix(_unguarded_text(cells[index])) for index in self.id_indexes]

    def _identify(self, found: dict[str, Any], cells: Sequence[str], extras: dict[str, Any]) -> None:
        """Fills in the id and the platform, and the author if only the post's address has it."""
        facts, id_cells = self.facts, self.id_cells(cells)
        platform = found.get("platform") or facts.platform
        address = None
        if self.address_indexes:
            urls = [cells[index].strip() for index in self.address_indexes]
            address = identity.own_address(urls, id_cells[0] if id_cells else "")
            if not address and not extras.get("links") and "link" not in self.columns.chosen:
                extras["links"] = first_link(" ".join(urls))
        if not address and (short_id := extras.get("short_id")):
            address = Address(platform or facts.likely_platform, short_id)
        try:
            post_id = identity.read_id(id_cells, facts.ids_rounded)
        except ValueError:
            if not address:
                raise
            post_id = ""
        if address:
            platform = platform or address.platform
            post_id = self._with_address(post_id, address, found)
        elif not (platform or self.is_own or facts.ids_show_platform) and post_id.isdigit():
            platform = identity.platform_of_id(post_id, found.get("created_at", ""))
        found["id"], found["platform"] = post_id, platform or ("" if self.is_own else facts.likely_platform)

    def _with_address(self, post_id: str, address: Address, found: dict[str, Any]) -> str:
        if post_id != address.id and identity.is_another_post(post_id, address):
            return post_id
        if address.author and not found.get("author"):
            found["author"] = address.author
        if self.columns.chosen.get("id") == "":
            return ""
        if post_id == address.id:
            return post_id
        exact = canonical_id(address.platform, address.id)
        is_kept = self.keeps_id and post_id and not identity.is_rounding(post_id, exact)
        return post_id if is_kept or post_id == exact else address.id
