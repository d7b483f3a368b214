from typing import Any

from django.template import Context, Library

from ranking.relevance.search.asking import Search
from ranking.relevance.search.results import ranked
from ranking.relevance.views.search import listing
from twitrank.text.syntax import parse

register = Library()


@register.inclusion_tag("relevance/_panel.html", takes_context=True)
def search_panel(context: Context, fallback: str = "", size: int = 8) -> dict[str, Any]:
    """A search box, and the best posts for the request's `q`, or for `fallback` where nothing was typed."""
    request = context["request"]
    typed = request.GET.get("q", "").strip()
    words = typed or fallback
    shown = listing(ranked(Search(parse(words))), size) if words else None
    return {"path": request.path, "typed": typed, "words": words, "main": shown}
