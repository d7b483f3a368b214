"""Which post a row is: its platform, id and time, from all that the row says about them."""

import math
import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from twitrank.files import dates, values
from twitrank.platforms.registry import all_platforms, canonical_id, platform_for
from twitrank.posts.formats.known_formats import formats_for
from twitrank.posts.formats.links import Address, address_on_any_site, parse_address

_WIDEST_ZONE_GAP = timedelta(hours=38)  # a date without a time, read 14 hours from Greenwich
_ROUNDING = timedelta(minutes=1)  # some tools keep no seconds
_SMALLEST_ZONE_STEP = timedelta(minutes=30)
_DAY = 86_400
_FLOAT_ERROR = 10_000  # the most by which 15 digits miss an id
_OFFSET = re.compile(r"[+-]\d\d:?\d\d")
_MIDNIGHT = re.compile(r"[T ]00:00:00$")
_EXPONENT = re.compile(r"\d[.,]?(\d{0,20})[eE]\+?\d\d")
_LONG_NUMBER = re.compile(r"\d{12,}")


def own_address(urls: Iterable[str], id_cell: str) -> Address | None:
    """The first that is a post's, with the author from any."""
    found = [address for url in urls if (address := parse_address(url) or address_on_any_site(url, id_cell))]
    if len(found) > 1 and not found[0].author:
        return found[0]._replace(author=next((each.author for each in found if each.author), ""))
    return found[0] if found else None


def is_address_of(url: str, id_cell: str) -> bool:
    """Also where the id has been rounded, however far."""
    post_id = values.without_id_prefix(id_cell.strip("'\"="))
    if not (post_id and (address := parse_address(url) or address_on_any_site(url, post_id))):
        return False
    exact = canonical_id(address.platform, address.id)
    if exact.isdecimal() and (rounded := _EXPONENT.fullmatch(post_id)):
        return math.isclose(float(post_id.replace(",", ".")), int(exact), rel_tol=10 ** -min(len(rounded[1]), 12))
    return canonical_id(address.platform, post_id) == exact.rpartition("/")[2] or is_rounding(post_id, exact)


def read_id(cells: Sequence[str], ids_rounded: bool) -> str:
    """From the first of the id's columns that has it whole. Raises ValueError if all that have it are damaged."""
    errors = []
    for cell in cells:
        try:
            post_id = values.parse_id(cell)
            if ids_rounded and values.may_be_rounded(post_id):
                raise values.rounded_id_error(post_id)
        except ValueError as error:
            errors.append(error)
            continue
        if post_id and (not errors or _LONG_NUMBER.fullmatch(post_id)):  # a row's number is no substitute
            return post_id
    if errors:
        raise errors[0]
    return ""


def is_rounding(post_id: str, exact: str) -> bool:
    if not (post_id.isdecimal() and exact.isdecimal() and 15 < len(post_id) == len(exact)):
        return False
    return post_id.endswith("0000") or abs(int(post_id) - int(exact)) < _FLOAT_ERROR


def is_another_post(post_id: str, address: Address) -> bool:
    """As where a repost's row has its original's address. A row's number, or a rounded id, is no other post's id."""
    stated, exact = (canonical_id(address.platform, each) for each in (post_id, address.id))
    if stated == exact or is_rounding(stated, exact):
        return False
    return platform_for(address.platform).time_of_id(stated) is not None


def time_of_id(platform: str, post_id: str) -> datetime | None:
    """To the second. An id from the future is not that platform's."""
    made = platform_for(platform).time_of_id(post_id)
    seconds = made.timestamp() // 1 if made else math.inf
    return datetime.fromtimestamp(seconds, UTC) if seconds < time.time() + _DAY else None


def platform_of_id(post_id: str, time_cell: str) -> str:
    """The platform on which this id was made at about this time, with the day or the month first."""
    made = {each.name: when for each in all_platforms() if (when := time_of_id(each.name, post_id))}
    for day_first in (False, True) if made and time_cell else ():
        with suppress(ValueError):
            stated = dates.parse_time(time_cell, day_first=day_first)
            for platform, when in made.items():
                if stated and abs(when - stated) < _WIDEST_ZONE_GAP:
                    return platform
    return ""


def with_clock(date: str, clock: str, zone: str) -> str:
    day = _MIDNIGHT.sub("", date)
    if not (day and clock) or ":" in day or (day.isdigit() and len(day) > 8):
        return date
    return f"{day} {clock}{zone if _OFFSET.fullmatch(zone) else ''}"


def corrected_time(stated: datetime, has_zone: bool, made: datetime | None, platform: str) -> datetime:
    """A time is often the collector's own, whatever zone it claims, and then the id tells."""
    if made is None or not _ROUNDING < (gap := abs(made - stated)) < _WIDEST_ZONE_GAP:
        return stated
    if not has_zone and formats_for(platform).zone is None:
        return made
    is_a_zone_apart = (gap + _ROUNDING) % _SMALLEST_ZONE_STEP < 2 * _ROUNDING
    return made if is_a_zone_apart else stated
