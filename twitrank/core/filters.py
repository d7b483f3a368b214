"""Filters for times, numbers and addresses, which every template has, without a load."""

from datetime import datetime

from django.template import Library
from django.utils import timezone, translation
from django.utils.html import format_html

from twitrank.core.plurals import counted
from twitrank.core.times import DATE_AND_CLOCK, DAY_AND_CLOCK, duration, local_time
from twitrank.core.translation import gettext

_UNITS = {"en": ((10**9, "B"), (10**6, "M"), (10**3, "k")), "zh-hans": ((10**8, "亿"), (10**4, "万"))}

register = Library()
register.filter(counted)
register.filter(local_time)


@register.filter
def moment(when: datetime | None) -> str:
    """A <time> element: "5 min ago" within a day of now, the date otherwise, and the exact time on hover."""
    if not when:
        return ""
    minutes = (timezone.now() - when).total_seconds() / 60
    if abs(minutes) >= 24 * 60:
        return time_element(when, local_time(when, DATE_AND_CLOCK))
    span = duration(abs(minutes))
    if minutes <= -1:
        return time_element(when, gettext("in {span}", span=span))
    shown = gettext("{span} ago", span=span) if minutes >= 1 else gettext("just now")
    # An open page keeps the time true, and shows `data-later` once it is a day old.
    element = '<time datetime="{}" title="{}" data-later="{}">{}</time>'
    return format_html(element, when.isoformat(), local_time(when), local_time(when, DAY_AND_CLOCK), shown)


def time_element(when: datetime, shown: str) -> str:
    return format_html('<time datetime="{}" title="{}">{}</time>', when.isoformat(), local_time(when), shown)


@register.filter
def compact(count: int | None) -> str:
    """1234 as 1.2k. An unknown count is a dash, never 0."""
    if count is None:
        return "–"
    for size, unit in _UNITS.get(translation.get_language(), _UNITS["en"]):
        if count >= size * 0.9995:
            return f"{count / size:.{0 if count >= size * 10 else 1}f}".removesuffix(".0") + unit
    return str(count)


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.filter
def web_address(address: str) -> str:
    """The address if it is safe in an href, else nothing: a post's link could be javascript:."""
    return address if address[:8].lower().startswith(("http://", "https://")) else ""


@register.filter
def translated(english: str) -> str:
    """For our own words where they were stored in English, such as a job's title."""
    return gettext(english)
