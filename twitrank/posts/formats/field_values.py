"""Reads the cells of a posts table that hold neither a count, a time nor an id."""

import re
from functools import lru_cache

from twitrank.core.translation import gettext
from twitrank.files import values
from twitrank.files.problems import UnreadableValue
from twitrank.files.tables import column_key
from twitrank.platforms.registry import canonical_name
from twitrank.posts.formats.known_formats import known_formats

CLOCK = re.compile(r"\d\d?[:.]\d\d(?:[:.]\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?")

_HANDLE_AFTER_NAME = re.compile(r"[\s(]@([\w.@-]+)\)?$")
_PROFILE_ADDRESS = re.compile(r"https?://(?:\w+\.)?(?:twitter\.com|x\.com|bsky\.app/profile)/([\w.-]+)/?")
_ONE_LANGUAGE = re.compile(r"""\[['"]?([\w-]+)['"]?\]""")
_REFERENCE_ID = re.compile(r"""\bid['"]?[:=] ?['"]?(\d+)""")
_REFERENCE_KINDS = {"retweeted": "repost_of", "reposted": "repost_of", "replied_to": "reply_to", "quoted": "quote_of"}


@lru_cache(maxsize=64)
def parse_platform(cell: str) -> str:
    key = "" if values.is_unknown(cell.strip()) else column_key(cell)
    if len(key) > 20:
        raise UnreadableValue(cell, gettext("is not the name of a platform"))
    return canonical_name(key)


@lru_cache(maxsize=64)
def parse_verified(cell: str) -> bool | None:
    for formats in known_formats().values():
        if (badge := cell.strip().upper()) in formats.badges:
            return formats.badges[badge]
    return values.parse_flag(cell)


def known_text(cell: str) -> str:
    cell = cell.strip()
    return "" if values.is_unknown(cell) else cell


def plain_handle(cell: str) -> str:
    """From `@mira`, "Mira Quay (@mira)" or the address of a profile."""
    cell = known_text(cell)
    if cell.startswith("http") and (found := _PROFILE_ADDRESS.fullmatch(cell)):
        return found[1]
    if "@" in cell and (found := _HANDLE_AFTER_NAME.search(cell[-100:])):
        return found[1]
    return cell.removeprefix("@")


def parse_language(cell: str) -> str:
    """A list counts only if it names one."""
    cell = known_text(cell)
    if cell.startswith("["):
        return found[1] if (found := _ONE_LANGUAGE.fullmatch(cell)) else ""
    return cell


def parse_references(cell: str) -> dict[str, str]:
    """`repost_of`, `reply_to` and `quote_of` from X's `referenced_tweets`, as JSON or as Python prints it."""
    found: dict[str, str] = {}
    for reference in re.split("[}>]", cell):
        if post_id := _REFERENCE_ID.search(reference):
            found |= {field: post_id[1] for kind, field in _REFERENCE_KINDS.items() if kind in reference}
    return found
