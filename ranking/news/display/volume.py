"""How many posts an event drew, over time."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils import timezone

from twitrank.core.charts import column_chart
from twitrank.core.times import DATE, DAY_AND_CLOCK, local_time
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.posts.keys import key_at, time_of

_FEWEST_POSTS = 10
_MOST_COLUMNS = 72
_STEPS = {
    gettext_lazy("Posts every 5 minutes"): timedelta(minutes=5),
    gettext_lazy("Posts every 15 minutes"): timedelta(minutes=15),
    gettext_lazy("Posts every hour"): timedelta(hours=1),
    gettext_lazy("Posts every 3 hours"): timedelta(hours=3),
    gettext_lazy("Posts every 6 hours"): timedelta(hours=6),
    gettext_lazy("Posts every day"): timedelta(days=1),
    gettext_lazy("Posts every week"): timedelta(weeks=1),
    gettext_lazy("Posts every 30 days"): timedelta(days=30),
    gettext_lazy("Posts every year"): timedelta(days=365),
    gettext_lazy("Posts every ten years"): timedelta(days=3652),  # enough for any two keys
}


def volume_chart(keys: Sequence[int]) -> str:
    """From the posts' keys, in order. A few posts, or posts of one moment, make no chart."""
    if len(keys) < _FEWEST_POSTS:
        return ""
    first, last = (timezone.localtime(time_of(key)) for key in (keys[0], keys[-1]))
    most_columns = min(2 * len(keys), _MOST_COLUMNS)
    title, step = next(item for item in _STEPS.items() if (last - first) / item[1] < most_columns)
    midnight = first.replace(hour=0, minute=0, second=0)
    start = midnight + (first - midnight) // step * step
    edges = [start + step * column for column in range((last - start) // step + 2)]
    before = [bisect_left(keys, key_at(edge)) for edge in edges]
    columns = [(_label(edge, step), high - low) for edge, low, high in zip(edges, before, before[1:], strict=False)]
    return column_chart(title, columns, gettext("From"), gettext("Posts")) if len(columns) > 1 else ""


def _label(start: datetime, step: timedelta) -> str:
    return local_time(start, DAY_AND_CLOCK if step < timedelta(days=1) else DATE)
