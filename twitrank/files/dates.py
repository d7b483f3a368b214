"""Dates and times, as tables, feeds and people write them. What is unclear raises ValueError with a plain cause."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from decimal import Decimal

from dateutil import parser

from twitrank.files.problems import quoted
from twitrank.files.values import is_unknown
from twitrank.text.unicode import normalize

CHINA = timezone(timedelta(hours=8))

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
        text = normalize("NFKC", cell).strip()
        if is_unknown(text):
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
