"""The front page's search box and its best posts."""

import time
from typing import NamedTuple

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from ranking.news.decisions.fact_checks import FactCheckVerdict, read_for_fact_checks, verdicts_among
from ranking.search.forms import Search
from ranking.search.listing import listing
from ranking.search.results import COPIES_SHOWN, ranked
from twitrank.core.caching import Cache, reader_locale

_RESULTS_SHOWN = 8
_SECONDS_KEPT = 15

_State = tuple[dict[int, str], dict[int, FactCheckVerdict]]  # posts' texts and verdicts, by key


class _Panel(NamedTuple):
    html: SafeString
    keys: list[int]  # of the posts behind it
    state: _State | None  # theirs before they were read, so that no change slips in between
    made_at: float

    def is_fresh(self) -> bool:
        return time.monotonic() - self.made_at < _SECONDS_KEPT and self.state == _state(self.keys)


_panels: Cache[_Panel] = Cache(size=16)


def search_panel(request: HttpRequest, fallback: str) -> SafeString:
    """A search box, and the best posts for the request's `q`, or for `fallback` where nothing was typed.

    Every reader gets the same fallback, and ranking it takes longer than the rest of the front page. So it is kept
    for a while, unless one of its posts is erased, rewritten or fact-checked.
    """
    if typed := request.GET.get("q", "").strip():
        return _panel(request.path, typed, typed).html
    return _panels.get(
        (request.path, fallback, reader_locale()), lambda: _panel(request.path, "", fallback), _Panel.is_fresh
    ).html


def _panel(path: str, typed: str, words: str) -> _Panel:
    results = ranked(Search.of(words, correct=bool(typed)), _RESULTS_SHOWN) if words else None
    keys = [key for group in results.groups[:_RESULTS_SHOWN] for key in group.listed(COPIES_SHOWN)] if results else []
    state = None if typed else _state(keys)
    context = {"path": path, "typed": typed, "words": words, "main": results and listing(results, _RESULTS_SHOWN)}
    return _Panel(render_to_string("search/_panel.html", context), keys, state, time.monotonic())


def _state(keys: list[int]) -> _State:
    posts = read_for_fact_checks(keys)
    return {post.pk: post.text for post in posts}, verdicts_among(posts)
