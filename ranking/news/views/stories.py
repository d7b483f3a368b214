from dataclasses import replace

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from ranking.news.decisions import history
from ranking.news.display.cards import find_card
from ranking.news.display.listings import current_listing
from ranking.news.display.notices import is_editor, notices_for
from ranking.news.display.selection import ORDERS, SPANS, Selection
from ranking.news.display.timeline import StoryTimeline
from ranking.news.forms import whole_number
from ranking.news.models import RATINGS, Decision, FactCheck, NewsState, Report, Scope
from twitrank.people.access import current_user, reader_page
from twitrank.platforms.registry import PLATFORMS
from twitrank.text.languages import LANGUAGES

_TIMELINE_PAGE = 40
_MOST_SHOWN = 200
_FILTERS = {"languages": tuple(LANGUAGES.items()), "platforms": tuple(PLATFORMS.items()), "spans": tuple(SPANS)}


@reader_page
@require_safe
def news_page(request: HttpRequest) -> HttpResponse:
    editing = is_editor(request)
    seen = editing and Decision.objects.latest_id()
    selection, state = Selection.parse(request.GET), NewsState.current()
    listing = current_listing(selection, state)
    with_rail = selection.order == "top" and selection.page == 1 and bool(listing.cards)
    context = {
        "title": ORDERS[selection.order],
        "editing": editing,
        "seen": seen,
        "filters": listing.html("news/_filters.html", **_FILTERS),
        "stories": listing.html("news/_listing.html", editing=editing, with_lead=with_rail),
        "rail": with_rail and current_listing(replace(selection, order="latest"), state).html("news/_rail.html"),
        **notices_for(request, state, listing),
    }
    return render(request, "news/page.html", context)


@reader_page
@require_safe
def changes(request: HttpRequest) -> JsonResponse:
    """What an open page asks every few seconds. `shown` lists the lead posts of its stories."""
    selection, state = Selection.parse(request.GET), NewsState.current()
    if request.GET.get("revision") == str(state.revision):
        return JsonResponse({"revision": str(state.revision)})
    shown = [whole_number("shown", key) for key in request.GET.get("shown", "").split(",")[:_MOST_SHOWN] if key]
    visible = list(
        Report.objects.filter(pk__in=shown, story__hidden=False).values_list("pk", "story", "story__fact_check")
    )
    known = {story for _, story, _ in visible}
    top = whole_number("top", request.GET.get("top") or str(_MOST_SHOWN))
    new = {card.story.pk for card in current_listing(selection, state).cards[:top]}
    if latest := request.GET.get("latest"):
        rail = current_listing(replace(selection, order="latest"), state)
        new |= {card.story.pk for card in rail.cards[: whole_number("latest", latest)]}
    fact_checks = {str(key): fact_check for key, _, fact_check in visible}
    return JsonResponse({"revision": str(state.revision), "new": len(new - known), "marks": fact_checks})


@reader_page
@require_safe
def story_page(request: HttpRequest, story_id: int) -> HttpResponse:
    editing = is_editor(request)
    seen = editing and Decision.objects.latest_id()
    card = find_card(story_id, hidden_too=editing)
    if card is None:
        raise Http404
    if card.story.pk != story_id:
        return redirect(card.story)
    timeline = StoryTimeline(card.story)
    card.parts = timeline.parts(card.parts)
    keys = card.story.reports.order_by("pk").values_list("pk", flat=True)
    page = Paginator(keys, _TIMELINE_PAGE).get_page(request.GET.get("page"))
    conflicting = timeline.conflicting()
    context = {
        "card": card,
        "story": card.story,
        "page": page,
        "entries": timeline.entries(list(page), current_user(request) if editing else None),
        "sources": timeline.sources(),
        "conflicting": conflicting,
        "related": [other for other in timeline.related() if other.story not in [c.story for c in conflicting]],
        "editing": editing,
        "seen": seen,
        "editable": card.story if editing else None,
        "fact_checks": FactCheck.choices,
        "ratings": RATINGS,
        "decisions": editing and history.latest_on(Scope.STORY, story_id),
    }
    return render(request, "news/story.html", context)
