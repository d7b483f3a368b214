from typing import Any

from django.template import Library

from ranking.news.display.selection import Selection

register = Library()


@register.simple_tag
def news_query(selection: Selection, **changes: Any) -> str:
    return selection.query_string(**changes)
