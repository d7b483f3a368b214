"""Dates as feeds write them. feedparser's own reading drops local month names, and takes China's CST for Chicago's."""

import re
from datetime import UTC, datetime, timedelta, timezone

from dateutil import parser

_MONTHS = (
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
_ENGLISH_MONTH = {name: names[:3] for names in _MONTHS for name in names.split()}
_ZONE_HOURS = {
    "UT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "IST": 5.5,
    "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3,
    "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8,
}  # fmt: skip
_WEEKDAY = re.compile(r"^[^\W\d]+\.?,\s*|(星期|周)[一二三四五六日天]")
_CHINESE_DAY = re.compile(r"(\d{4})\s*年\s*(\d\d?)\s*月\s*(\d\d?)\s*日")
_ZONE_BEFORE_OFFSET = re.compile(r"(GMT|UTC)(?=[+-]\d)")  # dateutil would flip the sign, as POSIX does
_NAME = re.compile(r"[^\W\d]+\.?")
_DAY_OR_MONTH_FIRST = re.compile(r"^(0?\d|1[0-2])[/-](0?\d|1[0-2])[/-]\d{4}")
_NO_YEAR = datetime(1, 1, 1)  # noqa: DTZ001


def read_date(text: str, *, chinese: bool = False) -> datetime | None:
    """The time in UTC, or None if it is missing, unreadable or ambiguous. A Chinese feed's local time is Beijing's."""
    text = _CHINESE_DAY.sub(r"\1-\2-\3 ", _WEEKDAY.sub("", text.strip()[:100]))
    text = _NAME.sub(lambda name: _ENGLISH_MONTH.get(name[0].lower().rstrip("."), name[0]), text)
    text = _ZONE_BEFORE_OFFSET.sub("", text.replace(" de ", " "))
    if _DAY_OR_MONTH_FIRST.match(text):
        return None
    hours = _ZONE_HOURS | {"CST": 8} if chinese else _ZONE_HOURS

    def zone(name: str | None, offset: int | None) -> timezone:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        return timezone(timedelta(hours=hours.get(name, 0) if name else 8 if chinese else 0))

    try:
        when = parser.parse(text, default=_NO_YEAR, tzinfos=zone)
        return when.astimezone(UTC) if when.year > 1970 else None
    except (ValueError, ArithmeticError):
        return None
