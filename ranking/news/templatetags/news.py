from datetime import datetime, timedelta
from typing import Any

from django.template import Context, Library
from django.utils import timezone
from django.utils.html import format_html

from ranking.news.display.selection import Selection
from twitrank.core.filters import moment, time_element
from twitrank.core.times import CLOCK, DATE, DAY_AND_CLOCK, local_time
from twitrank.core.translation import gettext
from twitrank.posts.filters import displayable
from twitrank.posts.models import Account

register = Library()


@register.simple_tag
def news_query(selection: Selection, **changes: Any) -> str:
    return selection.query_string(**changes)


@register.simple_tag
def news_address(selection: Selection, **changes: Any) -> str:
    return selection.address(**changes)


@register.simple_tag(takes_context=True)
def wire_time(context: Context, when: datetime) -> str:
    """As short as will do: "5 min ago" within a day of now, the clock on the page's `day`, and else the date too."""
    if abs(timezone.now() - when) < timedelta(days=1):
        return moment(when)
    local, day = timezone.localtime(when), context.get("day")
    if local.date() == day:
        return time_element(when, local_time(when, CLOCK))
    return time_element(when, local_time(when, DAY_AND_CLOCK if day and local.year == day.year else DATE))


@register.filter
def account_label(account: Account | None, is_outlet: bool) -> str:
    """An outlet goes by its name. Others go by their handles, since anybody can take an outlet's name."""
    if account is None:
        return gettext("An unnamed account")
    if is_outlet:
        label = format_html('<bdi class="outlet">{}</bdi>', account)
    else:
        label = format_html("<bdi>{}</bdi>", f"@{displayable(account.handle)}" if account.handle else account)
    return format_html('<a class="account" href="{}">{}</a>', account.get_absolute_url(), label)


@register.filter
def thousands(number: int) -> str:
    return f"{number:,}"
