"""Filters for the text of posts, which every template has, without a load."""

from django.template import Library, defaultfilters

from twitrank.text.highlight import highlight
from twitrank.text.unicode import normalize

register = Library()


@register.filter(is_safe=True)
@defaultfilters.stringfilter
def truncatechars(text: str, length: int) -> str:
    """Takes the place of Django's, which needs quadratic time to normalise a run of combining marks."""
    return defaultfilters.truncatechars(normalize("NFC", text), length)


@register.filter
def highlighted(text: str, terms: list[str]) -> str:
    return highlight(text, terms)
