"""Filters for times, numbers and addresses, which every template has, without a load."""

from datetime import datetime

from django.template import Library
from django.utils import timezone
from django.utils.html import format_html

register = Library()


@register.filter
def moment(when: datetime | None) -> str:
    """A <time> element: "5 min ago" within a day of now, the date otherwise, and the exact time on hover."""
    if not when:
        return ""
    local = timezone.localtime(when)
    exact = f"{local.day} {local:%b %Y, %H:%M}"
    minutes = (timezone.now() - when).total_seconds() / 60
    if abs(minutes) < 1:
        shown = "just now"
    elif abs(minutes) < 24 * 60:
        span = f"{abs(minutes):.0f} min" if abs(minutes) < 59.5 else f"{abs(minutes) / 60:.0f} h"
        shown = f"{span} ago" if minutes > 0 else f"in {span}"
    else:
        shown = exact
    return format_html('<time datetime="{}" title="{} {}">{}</time>', when.isoformat(), exact, local.tzname(), shown)


@register.filter
def compact(count: int | None) -> str:
    """1234 as 1.2k. An unknown count is a dash, never 0."""
    if count is None:
        return "–"
    for size, unit in ((10**9, "B"), (10**6, "M"), (10**3, "k")):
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
