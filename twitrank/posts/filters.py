"""Filters for posts, which every template has, without a load."""

import re

from django.template import Library, defaultfilters

from twitrank.posts.pictures.display import shown_pictures
from twitrank.text.highlight import highlight, with_links
from twitrank.text.unicode import normalize, without_excess_marks

register = Library()
register.filter("pictures", shown_pictures)


@register.filter
@defaultfilters.stringfilter
def displayable(text: str) -> str:
    return without_excess_marks(text)


@register.filter(is_safe=True)
@defaultfilters.stringfilter
def truncatechars(text: str, length: int) -> str:
    """Takes the place of Django's, which keeps a whole run of combining marks, and is quadratic in its length."""
    return defaultfilters.truncatechars(without_excess_marks(normalize("NFC", text)), length)


@register.filter
def highlighted(text: str, terms: list[str]) -> str:
    return highlight(text, terms)


@register.filter
def linked(text: str, terms: list[str] | None = None) -> str:
    return with_links(text, terms or ())


@register.filter
def host_name(url: str) -> str:
    """Without a user's name before it, which can pass for another host."""
    return re.split(r"[/\\?#]", url.partition("://")[2])[0].rpartition("@")[2].removeprefix("www.")
