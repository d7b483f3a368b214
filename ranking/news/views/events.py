"""The news page, and an event's own."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from ranking.news.display.event_cards import find_event
from ranking.news.display.event_page import TABS, current_page
from ranking.news.display.listings import event_listing
from ranking.news.display.notices import is_editor, notices_for
from ranking.news.display.selection import ORDERS, Selection
from ranking.news.models import Decision, NewsState
from ranking.news.views import tools
from twitrank.core.times import SPAN_LABELS
from twitrank.people.access import reader_page
from twitrank.platforms.registry import PLATFORMS
from twitrank.text.languages import LANGUAGES

_FILTERS = {
    "languages": tuple(LANGUAGES.items()),
    "platforms": tuple(PLATFORMS.items()),
    "spans": tuple(SPAN_LABELS.items()),
}


@reader_page
@require_safe
def news_page(request: HttpRequest) -> HttpResponse:
    selection = Selection.of(request)
    if selection.beat:
        return redirect(selection.address(page=selection.page))
    return render(request, "news/page.html", listing_context(request, selection, NewsState.current()))


def listing_context(
    request: HttpRequest, selection: Selection, state: NewsState, last_seen: int | None = None
) -> dict[str, Any]:
    """For news/page.html. Stories whose numbers are above `last_seen` are shown as new."""
    editing = is_editor(request)
    seen = editing and Decision.objects.latest_id()
    listing = event_listing(selection, state)
    return {
        "title": ORDERS[selection.order],
        "selection": selection,
        "editing": editing,
        "seen": seen,
        "filters": listing.html("news/_filters.html", **_FILTERS),
        "events": listing.html("news/_listing.html", editing=editing, last_seen=last_seen),
        **notices_for(request, state),
    }


@reader_page
@require_safe
def event_page(request: HttpRequest, event_id: int) -> HttpResponse:
    state = NewsState.current()
    selection = Selection.parse({"until": request.GET.get("until", "")})
    event = find_event(event_id, hidden_too=is_editor(request))
    if event is None:
        raise Http404
    if event.pk != event_id:
        return redirect(event.get_absolute_url() + selection.query_string())
    shown = current_page(event, selection.until)
    if shown.card is None:
        raise Http404
    tab, asked_page = request.GET.get("tab"), request.GET.get("page")
    if tab in TABS:
        opening, posts = shown.tab_html(tab, asked_page), ""
    else:
        number = shown.wordings.get_page(asked_page).number
        opening, posts = shown.html("news/event/_known.html") if number == 1 else "", shown.posts_html(number)
    context = {
        "event": event,
        "card": shown.card,
        "state": state,
        "selection": shown.selection,
        "heading": shown.html("news/event/_heading.html"),
        "tab": tab if tab in TABS else None,
        "opening": opening,
        "sources": shown.html("news/event/_sources.html"),
        "posts": posts,
        **tools.context(request, event),
    }
    return render(request, "news/event/page.html", context)
