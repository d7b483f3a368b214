from hashlib import sha256
from typing import Any

from django.core.cache import cache
from django.template import Context, Library
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from ranking.marks import marks_of
from ranking.relevance.search.forms import Search
from ranking.relevance.search.results import ranked
from ranking.relevance.views.search import COPIES_SHOWN, listing
from twitrank import sql
from twitrank.text.syntax import parse

register = Library()

_RESULTS_SHOWN = 8
_SECONDS_KEPT = 15


@register.simple_tag(takes_context=True)
def search_panel(context: Context, fallback: str = "") -> SafeString:
    """A search box, and the best posts for the request's `q`, or for `fallback` where nothing was typed.

    Every reader gets the same fallback, and ranking it takes longer than the rest of the front page. So it is kept
    for a while, unless one of its posts is erased, rewritten or marked.
    """
    request = context["request"]
    if typed := request.GET.get("q", "").strip():
        return _panel(request.path, typed, typed)[0]
    name = "search-panel-" + sha256(f"{request.path} {fallback}".encode()).hexdigest()
    html, keys, state = cache.get(name, (None, [], None))
    if html is None or state != _state(keys):
        html, keys, state = _panel(request.path, "", fallback)
        cache.set(name, (html, keys, state), _SECONDS_KEPT)
    return html


def _panel(path: str, typed: str, words: str) -> tuple[SafeString, list[int], Any]:
    """The HTML, the posts behind it, and their state before they were read, so that no change slips in between."""
    results = ranked(Search(parse(words))) if words else None
    keys = [key for group in results.groups[:_RESULTS_SHOWN] for key in group[: 1 + COPIES_SHOWN]] if results else []
    state = None if typed else _state(keys)
    context = {"path": path, "typed": typed, "words": words, "main": results and listing(results, _RESULTS_SHOWN)}
    return render_to_string("relevance/_panel.html", context), keys, state


def _state(keys: list[int]) -> Any:
    if not keys:
        return None
    texts = sql.select(f"SELECT id, text FROM posts_post WHERE NOT deleted AND id IN ({sql.marks(keys)})", keys)
    return dict(texts), marks_of(keys)
