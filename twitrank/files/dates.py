"""Dates and times, as tables, feeds and people write them. What is unclear raises ValueError with a plain cause."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from decimal import Decimal

from dateutil import parser

from twitrank.core.translation import gettext
from twitrank.files.problems import UnreadableValue
from twitrank.files.values import is_unknown
from twitrank.text.unicode import normalize

CHINA = timezone(timedelta(hours=8))
# Hours ahead of UTC. Only abbreviations with one meaning: CST and IST have three each.
CLEAR_ZONES: Mapping[str, float] = {
    "UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3,
    "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
    "BRT": -3, "EDT": -4, "EST": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8,
}  # fmt: skip

_NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(?:\d{4}|\d\d)(?!\d)")
_SPREADSHEET_TIME = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})(?: (\d\d?):(\d\d)(?::(\d\d))?)?")
_TWITTER_TIME = re.compile(r"\w{3} (\w{3}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{4}) (\d{4})")
_MONTH_NAMES = (
    "jan janeiro ene enero janv janvier januar gen gennaio 一月",
    "feb fev fevereiro febrero fév févr février februar febbraio 二月",
    "mar março marzo mars mär mrz märz mrt 三月",
    "apr abr abril avr avril aprile 四月",
    "may mai maio mayo mag maggio mei 五月",
    "jun junho junio juin juni giu giugno 六月",
    "jul julho julio juil juillet juli lug luglio 七月",
    "aug ago agosto aoû août 八月",
    "sep set setembro septiembre sept septembre settembre 九月",
    "oct out outubro octubre octobre okt oktober ott ottobre 十月",
    "nov novembro noviembre novembre 十一月",
    "dec dez dezembro dic diciembre dicembre déc décembre dezember 十二月",
)
_IN_ENGLISH = {name: names[:3] for names in _MONTH_NAMES for name in names.split()}
_MONTH_NUMBERS = {names[:3].title(): number for number, names in enumerate(_MONTH_NAMES, 1)}
_WORD = re.compile(r"[^\W\d]+\.?")
# A word and a comma before a date that has its own month, which "March, 25 2024" does not.
_WEEKDAY = re.compile(rf"^[^\W\d]+\.?,\s*(?=.*(?:{'|'.join(_MONTH_NUMBERS)}|\d[-/.年]\d))", re.IGNORECASE)
_CHINESE_WEEKDAY = re.compile("(?:星期|周)[一二三四五六日天],?")
_CHINESE_DAY = re.compile(r"\s*[年月]\s*")
_CHINESE_CLOCK = str.maketrans({"日": " ", "时": ":", "分": ":", "秒": ""})
# dateutil reads GMT+8 as POSIX does, eight hours behind; people mean ahead.
_IGNORED = re.compile(r"(?:GMT|UTC) ?(?=[+-])| \(.*\)$| ·| de ")
_DOTTED_CLOCK = re.compile(r"(?<=\d\d )(\d\d?)\.(\d\d)(?:\.(\d\d))?(?=$| [AaPp][Mm]$)")
_SHORT_YEAR_FIRST = re.compile(r"(\d\d)年")
_LONGEST = 100
_EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DEFAULT_DAYS = datetime(2000, 1, 1), datetime(2004, 3, 3)  # noqa: DTZ001


class UnknownZone(UnreadableValue):
    pass


def is_numeric_date(cell: str) -> bool:
    return _NUMERIC_DATE.match(cell.strip()) is not None


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """What dates such as 25/12/2024 show about the others in their column, if they agree."""
    orders = set()
    for cell in cells:
        if date := _NUMERIC_DATE.match(cell.strip()):
            first_is_day, second_is_day = int(date[1]) > 12, int(date[3]) > 12
            if first_is_day != second_is_day:
                orders.add(first_is_day)
    return orders.pop() if len(orders) == 1 else None


def parse_time(
    cell: str, zone: tzinfo = UTC, day_first: bool | None = None, zone_hours: Mapping[str, float] = CLEAR_ZONES
) -> datetime | None:
    """An aware time. `zone` is for times that state none, and `day_first` for dates such as 01/02/2024."""
    time = parse_stated_time(cell, day_first, zone_hours)
    return time.replace(tzinfo=zone) if time and not time.tzinfo else time


def parse_stated_time(
    cell: str, day_first: bool | None = None, zone_hours: Mapping[str, float] = CLEAR_ZONES
) -> datetime | None:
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
        time = _other_time(text, day_first, zone_hours)
    if not 1970 <= time.year < 2200:
        raise UnreadableValue(cell, gettext("is not between 1970 and 2199"))
    return time


def _other_time(text: str, day_first: bool | None, zone_hours: Mapping[str, float]) -> datetime:
    date = _NUMERIC_DATE.match(text)
    if date and date[2] == "." and day_first is None:
        day_first = True  # nobody writes the month first with points
    if date and day_first is None and _reads_both_ways(int(date[1]), int(date[3])):
        raise UnreadableValue(
            text, gettext("could have the day or the month first; write it as year-month-day, or give --date-order")
        )
    try:
        if len(text) > _LONGEST:
            raise ValueError
        if found := _TWITTER_TIME.fullmatch(text):
            month, day, clock, offset, year = found.groups()
            return datetime.fromisoformat(f"{year}-{_MONTH_NUMBERS[month]:02}-{day}T{clock}{offset}")
        if found := _SPREADSHEET_TIME.fullmatch(text):
            return _spreadsheet_time(found, bool(day_first))
        if re.fullmatch(r"\d+(?:[.,]\d+)?", text):
            return _numeric_time(text)
        return _written_time(text, bool(date and day_first), zone_hours)
    except UnknownZone:
        raise
    except (ValueError, ArithmeticError, KeyError):
        raise UnreadableValue(text, gettext("is not a date with a year, a month and a day")) from None


def _reads_both_ways(first: int, second: int) -> bool:
    return first != second and max(first, second) <= 12


def _spreadsheet_time(found: re.Match[str], day_first: bool) -> datetime:
    """dateutil would read it too, twenty times as slowly."""
    month, day, year, hour, minute, second = (int(number or 0) for number in found.groups())
    if month > 12 or (day_first and day <= 12):
        month, day = day, month
    return datetime(year, month, day, hour, minute, second)  # noqa: DTZ001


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


def _written_time(text: str, day_first: bool, zone_hours: Mapping[str, float]) -> datetime:
    def zone_of(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        try:
            return timezone(timedelta(hours=zone_hours[name])) if name else None
        except KeyError:
            raise UnknownZone(text, gettext("is in an unclear time zone; write its offset, such as +08:00")) from None

    plain = _in_english(text)
    # dateutil fills what is missing from a default, so two defaults disagree unless the whole date is given.
    first, second = (parser.parse(plain, default=day, dayfirst=day_first, tzinfos=zone_of) for day in _DEFAULT_DAYS)
    if first != second:
        raise ValueError
    return first


def _in_english(text: str) -> str:
    """As dateutil can read it: with the month's English name, and without the weekday."""
    text = _CHINESE_WEEKDAY.sub("", text).strip()
    text = f"20{text}" if _SHORT_YEAR_FIRST.match(text) else text
    text = _DOTTED_CLOCK.sub(lambda clock: ":".join(filter(None, clock.groups())), text)
    text = _WORD.sub(lambda word: _IN_ENGLISH.get(word[0].lower().rstrip("."), word[0]), text)
    text = _CHINESE_DAY.sub("-", _WEEKDAY.sub("", text)).translate(_CHINESE_CLOCK)
    return _IGNORED.sub(" ", text.rstrip(": "))
