from django.template import Library

from judging.queries.suggestions.review import recent_suggestions

register = Library()


@register.simple_tag
def suggestion_count() -> int:
    return recent_suggestions().count()
