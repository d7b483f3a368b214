"""Times as a reader sees them: in their language and their time zone."""

from datetime import datetime, timedelta
from functools import cache
from zoneinfo import available_timezones

from django.conf import settings
from django.utils import dateformat, timezone

from twitrank.core.translation import gettext, gettext_lazy

# In the letters of Django's `date` filter.
CLOCK = "H:i"
DAY_AND_CLOCK = gettext_lazy("j M H:i")
DATE = gettext_lazy("j M Y")
DATE_AND_CLOCK = gettext_lazy("j M Y, H:i")
EXACT = gettext_lazy("j M Y, H:i T")

SPANS = {
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    "month": timedelta(days=30),
    "year": timedelta(days=365),
}
SPAN_LABELS = {
    "hour": gettext_lazy("Past hour"),
    "day": gettext_lazy("Past day"),
    "week": gettext_lazy("Past week"),
    "month": gettext_lazy("Past month"),
    "year": gettext_lazy("Past year"),
}


def local_time(when: datetime, pattern: str = EXACT) -> str:
    return dateformat.format(timezone.localtime(when), str(pattern))


def duration(minutes: float) -> str:
    return (
        gettext("{minutes:.0f} min", minutes=minutes)
        if minutes < 59.5
        else gettext("{hours:.0f} h", hours=minutes / 60)
    )


def time_zone_choices() -> list[tuple[str, str]]:
    return [("", gettext("The site’s ({time_zone})", time_zone=settings.TIME_ZONE)), *_named_zones()]


@cache
def _named_zones() -> list[tuple[str, str]]:
    zones = sorted(zone for zone in available_timezones() if zone == "UTC" or ("/" in zone and "Etc" not in zone))
    return [(zone, zone.replace("_", " ")) for zone in zones]
