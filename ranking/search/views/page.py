from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ranking.search.events import event_cards
from ranking.search.forms import BOTH, NEWEST, RANKED, Search, SearchForm
from ranking.search.listing import listing
from ranking.search.results import depth_of, newest, ranked
from twitrank.core.lanes import Lane, lane
from twitrank.people.access import reader_page
from twitrank.posts.models import StoreState

_RESULTS_A_PAGE = 20


def _answer(search: Search, order: str, number: str | None) -> dict[str, Any]:
    if order == BOTH:
        half = _RESULTS_A_PAGE // 2
        return {"main": listing(ranked(search, half), half), "beside": listing(newest(search), half)}
    results = newest(search) if order == NEWEST else ranked(search, depth_of(_RESULTS_A_PAGE, number))
    main = listing(results, _RESULTS_A_PAGE, number)
    is_start = main["page"].number == 1 and search.scope.before is None
    goes_on = order == NEWEST and results.capped and results.groups and not main["page"].has_next()
    return {
        "main": main,
        "events": event_cards(search) if is_start else [],
        "older": str(results.oldest_key) if goes_on else None,
    }


@reader_page
@lane(Lane.SEARCHES)
def search_page(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    context: dict[str, Any] = {"form": form, "typed": request.GET.get("q", "").strip(), "order": RANKED}
    if form.is_valid():
        search, order = form.search(), form.cleaned_data["order"] or RANKED
        context |= {"search": search, "order": order, "filtered": form.filtered}
        if not search.text.is_empty:
            context |= _answer(search, order, request.GET.get("page"))
    context["stored"] = StoreState.current().posts
    return render(request, "search/search.html", context, status=400 if form.errors else 200)
