"""Checks a column's first values against the field that its name suggests."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from twitrank.files import dates, values
from twitrank.files.cells import holds_object
from twitrank.platforms.records import PICTURE_LISTS
from twitrank.platforms.registry import PLATFORMS
from twitrank.posts.formats.field_values import CLOCK, parse_platform, parse_verified, plain_handle
from twitrank.posts.formats.links import parse_address

Cells = Sequence[str]  # stripped, and none is empty
Check = Callable[[Cells], bool]

_FLAG_WORDS = ("true", "false", "yes", "no", "是", "否")
_DEVICE = re.compile(r"iphone|ipad|android|\bweb\b|desktop|mobile|客户端", re.IGNORECASE)
_SENTENCE = re.compile(r"\w\W*\s\W*\w|[^\W\x00-\u2e7f]{2}")
_BYLINE = re.compile(r".*\s@\w+\s·\s.{1,15}")  # what a page shows above a post, which some scrapers call its text
_HANDLE = re.compile(r"[\w.@:-]+")
_MADE_UP_NAME = re.compile(r"^[a-z@]|[_\d]")
_NUMBER = re.compile(r"[\d.,eE+-]+")
_STATED_OFFSET = re.compile(r"(?:Z|UTC|[+-]\d\d:?\d\d)(?: \d{4})?$")
_LONG_ID = re.compile(r"\d{9}|^\d[.,]\d+[eE]|^at://")
_LONGEST_COUNT = 11  # digits; more are an id
_LONGEST_VALUE = 40  # of a count, a time or a flag, however odd


def share(cells: Cells, test: Callable[[str], object]) -> float:
    """Of the cells that pass. One that makes the test raise ValueError does not."""
    passed = 0
    for cell in cells:
        try:
            passed += bool(test(cell))
        except ValueError:
            continue
    return passed / len(cells) if cells else 0


def _most(test: Callable[[str], object]) -> Check:
    return lambda cells: share(cells, test) >= 0.5


def _few(test: Callable[[str], object]) -> Check:
    return lambda cells: share(cells, test) < 0.5


def _is_flag(cell: str) -> bool:
    return cell.lower() in _FLAG_WORDS


def _is_structure(cell: str) -> bool:
    return (cell.startswith(("[{", "['", '["', "[]")) and cell.endswith("]")) or cell == "{}" or holds_object(cell)


def _is_no_value(cell: str) -> bool:
    return _is_flag(cell) or _is_structure(cell)


def _is_no_words(cell: str) -> bool:
    return _is_no_value(cell) or bool(_NUMBER.fullmatch(cell)) or (cell.startswith("http") and " " not in cell)


def is_prose(cells: Cells) -> bool:
    return share(cells, lambda cell: _SENTENCE.search(cell[:200]) and not (_is_no_value(cell) or _is_time(cell))) >= 0.5


def _is_time(cell: str) -> bool:
    with suppress(ValueError):
        return dates.parse_stated_time(cell, day_first=True) is not None
    return False


def _is_no_count(cell: str) -> bool:
    return _is_no_value(cell) or len(cell) > _LONGEST_VALUE or (cell.isdigit() and len(cell) > _LONGEST_COUNT)


def _are_counts(cells: Cells) -> bool:
    """A column named `retweet` that has only 0 and 1 says whether the post is one."""
    return share(cells, lambda cell: values.parse_count(cell) is not None) >= 0.5 and not set(cells) <= {"0", "1"}


def _are_handles(cells: Cells) -> bool:
    """Display names have spaces and signs. One such among ten gives the column away."""
    return share(cells, lambda cell: _HANDLE.fullmatch(plain_handle(cell))) > 0.9 and not _are_numbers(cells)


def _are_surely_handles(cells: Cells) -> bool:
    return _are_handles(cells) and share(cells, _MADE_UP_NAME.search) >= 0.3


_are_numbers = _most(_NUMBER.fullmatch)
_are_names = _few(_is_no_words)
are_long_ids = _most(_LONG_ID.search)
_are_ids = _few(lambda cell: _is_no_value(cell) or cell.startswith("@") or " " in cell)
_are_addresses = _most(parse_address)
_may_list_addresses = _most(lambda cell: "://" in cell or _is_structure(cell))
_COUNTS = ("reposts", "replies", "likes", "followers", "following", "statuses", "favourites")

# What values must be like under any name, and under a name that could also mean something else.
_CHECKS: dict[str, Check] = {
    **dict.fromkeys(_COUNTS, _few(_is_no_count)),
    **dict.fromkeys(("id", "short_id", "author_id", "repost_of", "reply_to", "quote_of"), _are_ids),
    **dict.fromkeys((*PICTURE_LISTS, "still", "reposted_pictures"), _may_list_addresses),
    **dict.fromkeys(("card_title", "card_description", "quoted_author", "quoted_text"), _few(_is_no_value)),
    **dict.fromkeys(("sensitive", "quoted_sensitive"), _most(lambda cell: values.parse_flag(cell) is not None)),
    "alt": _few(_is_flag),
    "card_kind": _are_names,
    **dict.fromkeys(("author_name", "author_description", "author_verification", "reposted_author"), _are_names),
    **dict.fromkeys(("created_at", "counts_at"), _few(lambda cell: _is_no_value(cell) or CLOCK.fullmatch(cell))),
    "author": _are_handles,
    "author_location": _are_names,
    "author_verified": _most(lambda cell: parse_verified(cell) is not None),
    "address": _are_addresses,
    "clock": _most(CLOCK.fullmatch),
    "platform": _few(lambda cell: _DEVICE.search(cell) or len(cell) > 20),
    "text": _few(_is_no_value),
}
_STRICT_CHECKS: dict[tuple[str, str], Check] = {
    ("reposts", "repost"): _are_counts,
    ("replies", "reply"): _are_counts,
    ("replies", "replies"): lambda cells: not is_prose(cells) or _are_counts(cells),
    ("repost_of", "repost"): are_long_ids,
    ("reply_to", "parent"): are_long_ids,
    ("quote_of", "quote"): are_long_ids,
    ("author_id", "user"): _are_numbers,
    ("author", "name"): _are_surely_handles,
    ("author", "created user"): _few(_is_time),
    ("reposts", "share"): _are_counts,
    ("platform", "source"): lambda cells: share(cells, lambda cell: parse_platform(cell) in PLATFORMS) == 1,
    ("text", "post"): _are_names,
    ("text", "full"): is_prose,
    ("text", "reply"): lambda cells: is_prose(cells) and not _are_counts(cells),
}


def fits(field: str, meaning: str, cells: Cells) -> bool:
    """`meaning` is the name's concepts, apart from "post"."""
    check = _STRICT_CHECKS.get((field, meaning))
    if not cells:  # a name with one meaning is believed
        return field != "address" and (check is None or (field, meaning) == ("text", "post"))
    return (check is None or check(cells)) and (field not in _CHECKS or _CHECKS[field](cells))


def merit(field: str, cells: Cells) -> tuple[bool, ...]:
    """What counts for more than a column's name, where several fit one field."""
    if field == "id":
        return len(set(cells)) > len(cells) / 2, are_long_ids(cells)
    if field == "created_at":
        is_readable = share(cells, _is_time) >= 0.5
        return is_readable, is_readable and share(cells, lambda cell: ":" in cell or _LONG_ID.match(cell)) >= 0.5
    if field == "text":
        return (share(cells, _BYLINE.fullmatch) < 0.5,)
    if field == "author":
        return bool(cells), share(cells, lambda cell: cell.startswith("@")) >= 0.5
    if field in _COUNTS:
        return (share(cells, lambda cell: values.parse_count(cell) is not None) >= 0.5,)
    return (bool(cells),)


def time_precision(cells: Cells) -> int:
    """An offset is surest. A Unix time is next, since some tools work it out from the local time."""
    return 2 if _most(_STATED_OFFSET.search)(cells) else int(_are_numbers(cells))
