from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from ranking.news.display.cards import find_card
from ranking.news.display.event_cards import load_event_cards
from ranking.news.display.notices import is_editor
from ranking.news.display.timeline import StoryTimeline
from ranking.news.models import RATINGS
from ranking.news.views import tools
from twitrank.people.access import current_user, reader_page

_TIMELINE_PAGE = 40


@reader_page
@require_safe
def story_page(request: HttpRequest, story_id: int) -> HttpResponse:
    editing = is_editor(request)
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
        "event_card": next(iter(load_event_cards([card.story.event_id], hidden_too=editing)), None),
        "page": page,
        "entries": timeline.entries(list(page), current_user(request) if editing else None),
        "sources": timeline.sources(),
        "conflicting": conflicting,
        "related": [other for other in timeline.related() if other.story not in [c.story for c in conflicting]],
        "editable": card.story if editing else None,
        "ratings": RATINGS,
        **tools.context(request, card.story),
    }
    return render(request, "news/story.html", context)
