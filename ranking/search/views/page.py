from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ranking.search.forms import BOTH, NEWEST, RANKED, Search, SearchForm
from ranking.search.results import Results, newest, ranked
from twitrank.people.access import reader_page
from twitrank.posts.keys import time_of
from twitrank.posts.models import StoreState

_RESULTS_A_PAGE = 20
COPIES_SHOWN = 5


def listing(results: Results, size: int, number: str | None = None) -> dict[str, Any]:
    """What search/_hits.html shows."""
    page = Paginator(results.groups, size).get_page(number)
    hits = results.hits(list(page), COPIES_SHOWN)
    best = hits if page.number == 1 else []
    return {
        "results": results,
        "page": page,
        "hits": hits,
        "unfound": [word for hit in best[:1] for word in hit.missing if all(word in other.missing for other in best)],
        "terms": results.search.highlighted_terms,
    }


def _answer(search: Search, order: str, number: str | None) -> dict[str, Any]:
    if order == BOTH:
        half = _RESULTS_A_PAGE // 2
        return {"main": listing(ranked(search), half), "beside": listing(newest(search), half)}
    results = newest(search) if order == NEWEST else ranked(search)
    main = listing(results, _RESULTS_A_PAGE, number)
    if order == NEWEST and results.capped and results.groups and not main["page"].has_next():
        return {"main": main, "older": time_of(min(map(min, results.groups))).strftime("%Y-%m-%dT%H:%M:%SZ")}
    return {"main": main}


@reader_page
def search_page(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    context: dict[str, Any] = {"form": form, "typed": request.GET.get("q", "").strip(), "order": RANKED}
    if form.is_valid():
        search, order = form.search(), form.cleaned_data["order"] or RANKED
        filtered = search != Search(search.text)
        context |= {"search": search, "order": order, "filtered": filtered}
        if search.text.words:
            context |= _answer(search, order, request.GET.get("page"))
    context["stored"] = StoreState.current().posts
    return render(request, "search/search.html", context, status=400 if form.errors else 200)
