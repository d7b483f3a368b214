"""The pages on which editors merge and split events, and the route that makes a query of one."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from ranking.news import event_queries
from ranking.news.decisions import choices
from ranking.news.display.cards import load_cards
from ranking.news.display.event_cards import load_event_cards
from ranking.news.events import current_ids
from ranking.news.models import Decision
from twitrank.core.translation import gettext
from twitrank.people.access import Role, current_user, requires
from twitrank.text.unicode import clean_text

_LONGEST_WORDS = 200
_STORIES_A_PAGE = 300


@requires(Role.EDITOR)
@require_safe
def merge_page(request: HttpRequest, event_id: int) -> HttpResponse:
    context = _context(request, event_id)
    event, words = context["event"], context["words"]
    others = choices.events_with(words, but=event) if words else choices.likely_merges(event)
    cards = load_event_cards(others, hidden_too=True)
    return render(request, "news/tools/merge.html", context | {"others": cards})


@requires(Role.EDITOR)
@require_safe
def split_page(request: HttpRequest, event_id: int) -> HttpResponse:
    context = _context(request, event_id)
    story_ids = choices.stories_with(context["words"], context["event"]).values_list("pk", flat=True)
    page = Paginator(story_ids, _STORIES_A_PAGE).get_page(request.GET.get("page"))
    cards = load_cards(page, hidden_too=True)
    return render(request, "news/tools/split.html", context | {"page": page, "cards": cards})


def _context(request: HttpRequest, event_id: int) -> dict[str, Any]:
    seen = Decision.objects.latest_id()
    cards = load_event_cards(current_ids([event_id]).values(), hidden_too=True)
    if not cards:
        raise Http404
    words = clean_text(request.GET.get("q", "")).strip()[:_LONGEST_WORDS]
    return {"seen": seen, "card": cards[0], "event": cards[0].event, "words": words}


@requires(Role.ADMIN)
@require_POST
def make_query(request: HttpRequest, event_id: int) -> HttpResponse:
    query, is_new = event_queries.make_query(event_id, current_user(request))
    messages.success(
        request, gettext("The query is saved.") if is_new else gettext("This event has a query already. Here it is.")
    )
    return redirect(query)
