"""Counts, ids, flags and times, from the text of a cell.

Each parser returns None (an id: "") for an empty cell, and raises ValueError with a plain cause rather than guess.
"""

import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from functools import lru_cache

from dateutil import parser

from twitrank.posts.formats import limits
from twitrank.posts.formats.problems import quoted

CHINA = timezone(timedelta(hours=8))
MAX_COUNT = 2**31 - 1

_UNKNOWN = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "-", "–", "—", "\\n", "无"}
_FLAGS = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "是", "wahr", "vrai", "verdadero"], True) | dict.fromkeys(
    ["false", "f", "no", "n", "0", "0.0", "否", "falsch", "faux", "falso"], False
)
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "千": 10**3, "万": 10**4, "w": 10**4, "亿": 10**8}
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]0+)?|\d{1,2}(?:,\d\d)+,\d{3}")
_SCALED = re.compile(r"(\d{1,15}(?:[.,]\d{1,20})?(?:e[+-]?\d{1,2})?) ?([kmb千万w亿]?)\+?")
_FLOAT_ID = re.compile(r"\d+[.,]0+|\d(?:[.,]\d+)?[eE]\+\d\d?|\d[.,]\d+[eE]\d\d?")
_NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(?:\d{4}|\d\d)(?!\d)")
_TWITTER_TIME = re.compile(r"\w{3} (\w{3}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{4}) (\d{4})")
_MONTHS = {name: number for number, name in enumerate("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(), 1)}  # noqa: SIM905
_CHINESE_DATE = str.maketrans({"年": "-", "月": "-", "日": " ", "时": ":", "分": ":", "秒": ""})
# Only abbreviations with one meaning: CST and IST have three each.
_ZONES = {"UTC": 0, "GMT": 0, "Z": 0, "EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"CET": 1, "CEST": 2, "JST": 9, "KST": 9, "HKT": 8}
_EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DEFAULT_DAYS = datetime(2000, 1, 1), datetime(2004, 3, 3)  # noqa: DTZ001


class UnknownZone(ValueError):
    pass


def is_unknown(cell: str) -> bool:
    """Whether a cell is one of the ways in which R, pandas, SQL and spreadsheets write "no value"."""
    return len(cell) < 5 and cell.lower() in _UNKNOWN


def _normal(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip()


@lru_cache(maxsize=1 << 14)  # most counts are small, and a look-up is faster still than the call
def parse_count(cell: str) -> int | None:
    """A whole number from 0 up, also as 1,200, 1 200, 12.0, 1.2K or 3万."""
    if len(cell) < 10 and cell.isdecimal():
        return int(cell)
    text = _normal(cell).lower()
    if text in _UNKNOWN:
        return None
    if re.fullmatch(r"[1-9]\d{0,2}\.000", text):
        raise ValueError(f"{quoted(cell)} could be {text[:-4]} or {text[:-4]}000; write it without the point")
    if len(text) < 30 and _GROUPED.fullmatch(text):
        number = Decimal(re.sub(r"\D", "", re.sub(r"[.,]0{1,2}$", "", text)))
    elif scaled := _SCALED.fullmatch(text):
        number = Decimal(scaled[1].replace(",", ".")) * _MULTIPLES[scaled[2]]
    else:
        raise ValueError(f"{quoted(cell)} is not a count")
    if number != int(number):
        raise ValueError(f"{quoted(cell)} is not a whole number")
    if number > MAX_COUNT:
        raise ValueError(f"{quoted(cell)} is too large for a count")
    return int(number)


def parse_flag(cell: str) -> bool | None:
    text = cell.strip().lower()
    if text in _FLAGS or text in _UNKNOWN:
        return _FLAGS.get(text)
    raise ValueError(f"{quoted(cell)} is neither true nor false")


def rounded_id_error(cell: str) -> ValueError:
    return ValueError(f"{quoted(cell)} was rounded by a spreadsheet; use the original file, or keep the column as text")


def parse_id(cell: str) -> str:
    """An id as text. One that has been through a floating-point number is taken only if no digit can have changed."""
    if not (cell.isascii() and cell.isdigit()):
        cell = cell.strip()
        if is_unknown(cell):
            return ""
        if cell.startswith('="') and cell.endswith('"'):  # two ways in which people keep Excel from rounding
            cell = cell[2:-1]
        if cell.removeprefix("'").isdecimal():
            cell = _normal(cell.removeprefix("'"))
        elif _FLOAT_ID.fullmatch(cell) and len(cell) < 40:
            number = Decimal(cell.replace(",", "."))
            if number >= 2**53 or int(number.as_tuple().exponent) > 0 or number != int(number):
                raise rounded_id_error(cell)
            cell = str(int(number))
        elif cell.startswith("#") and cell.endswith(("!", "?")):
            raise ValueError(f"{quoted(cell)} is a spreadsheet's error, not an id")
    if len(cell) > limits.MAX_ID:
        raise ValueError(f"{quoted(cell)} is longer than {limits.MAX_ID} characters")
    return cell


def may_be_rounded(post_id: str) -> bool:
    """Excel keeps 15 digits and zeroes the rest. An id that is nearly all zeros was made up that way."""
    return 15 < len(post_id) < 21 and post_id.isdecimal() and 11 < len(post_id.rstrip("0")) <= 15


def ids_were_rounded(ids: Iterable[str]) -> bool:
    """Whether more of these ids end in zeros than chance explains. One Weibo id in ten does so anyway."""
    long_ids = {post_id for post_id in ids if 15 < len(post_id) < 21 and post_id.isdecimal()}
    zeros = [len(post_id) - 15 for post_id in long_ids if may_be_rounded(post_id)]
    if not zeros or len(zeros) * 5 < len(long_ids):
        return False
    return math.log10(math.comb(len(long_ids), len(zeros))) - sum(zeros) < -3.3


def is_numeric_date(cell: str) -> bool:
    return _NUMERIC_DATE.match(cell.strip()) is not None


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """What dates such as 25/12/2024 show about the others in their column, if they agree."""
    dates = (found for cell in cells if (found := _NUMERIC_DATE.match(cell.strip())))
    orders = {int(date[1]) > 12 for date in dates if (int(date[1]) > 12) != (int(date[3]) > 12)}
    return orders.pop() if len(orders) == 1 else None


def parse_time(cell: str, zone: tzinfo = UTC, day_first: bool | None = None) -> datetime | None:
    """An aware time. `zone` is for times that state none, and `day_first` for dates such as 01/02/2024."""
    time = parse_stated_time(cell, day_first)
    return time.replace(tzinfo=zone) if time and not time.tzinfo else time


def parse_stated_time(cell: str, day_first: bool | None = None) -> datetime | None:
    """The time as it is written, which is naive if it states no zone."""
    try:
        # Digits alone are a Unix time or a serial number more often than ISO 8601's basic form.
        time = datetime.fromisoformat(cell) if cell[4:5] == "-" else None
    except ValueError:
        time = None
    if time is None:
        text = _normal(cell)
        if text.lower() in _UNKNOWN:
            return None
        time = _other_time(text, day_first)
    if not 1970 <= time.year < 2200:
        raise ValueError(f"{quoted(cell)} is not between 1970 and 2199")
    return time


def _other_time(text: str, day_first: bool | None) -> datetime:
    date = _NUMERIC_DATE.match(text)
    if date and date[2] == "." and day_first is None:
        day_first = True  # nobody writes the month first with points
    if date and day_first is None and int(date[1]) != int(date[3]) and max(int(date[1]), int(date[3])) <= 12:
        raise ValueError(f"{quoted(text)} could have the day or the month first; write it as year-month-day")
    try:
        if len(text) > 80:
            raise ValueError
        if found := _TWITTER_TIME.fullmatch(text):
            month, day, clock, offset, year = found.groups()
            return datetime.fromisoformat(f"{year}-{_MONTHS[month]:02}-{day}T{clock}{offset}")
        if re.fullmatch(r"\d+(?:[.,]\d+)?", text):
            return _numeric_time(text)
        return _written_time(text, bool(date and day_first))
    except UnknownZone:
        raise
    except (ValueError, ArithmeticError, KeyError):
        raise ValueError(f"{quoted(text)} is not a date with a year, a month and a day") from None


def _numeric_time(text: str) -> datetime:
    if len(text) in (8, 14) and text.isdigit() and text.startswith(("19", "20")):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}")
    number = Decimal(text.replace(",", "."))
    if 30_000 < number < 80_000:  # a spreadsheet's serial number of days
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 5 * 10**8 < number / per_second < 5 * 10**9:
            return _UNIX_EPOCH + timedelta(microseconds=int(number * 10**6 / per_second))
    raise ValueError


def _written_time(text: str, day_first: bool) -> datetime:
    def zone_of(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is None and name and name not in _ZONES:
            raise UnknownZone(f"{quoted(text)} is in an unclear time zone; write its offset, such as +08:00")
        seconds = _ZONES[name] * 3600 if offset is None and name else offset
        return None if seconds is None else timezone(timedelta(seconds=seconds))

    # dateutil reads GMT+8 as POSIX does, eight hours behind; people mean ahead.
    plain = re.sub(r"(?:GMT|UTC) ?(?=[+-])| \(.*\)$| ·", " ", text.translate(_CHINESE_DATE).rstrip(": "))
    # dateutil fills what is missing from a default, so two defaults disagree unless the whole date is given.
    first, second = (parser.parse(plain, default=day, dayfirst=day_first, tzinfos=zone_of) for day in _DEFAULT_DAYS)
    if first != second:
        raise ValueError
    return first
