from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ranking.search.forms import BOTH, NEWEST, RANKED, Search, SearchForm
from ranking.search.results import hits_context, newest, ranked
from twitrank.people.access import reader_page
from twitrank.posts.keys import time_of
from twitrank.posts.models import StoreState

_RESULTS_A_PAGE = 20


def _answer(search: Search, order: str, number: str | None) -> dict[str, Any]:
    if order == BOTH:
        half = _RESULTS_A_PAGE // 2
        return {"main": hits_context(ranked(search), half), "beside": hits_context(newest(search), half)}
    results = newest(search) if order == NEWEST else ranked(search)
    main = hits_context(results, _RESULTS_A_PAGE, number)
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
