"""The pages on which editors find what to decide on, and what they have decided."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from ranking.news import review_queue
from ranking.news.decisions import history
from ranking.news.display.cards import load_cards
from ranking.news.display.event_cards import load_event_cards
from ranking.news.forms import whole_number
from ranking.news.models import Decision, Event, Scope
from ranking.news.models.decisions import ANSWERS
from twitrank.people.access import Role, current_user, requires

_LONGEST_WORDS = 200
_PAGE_SIZE = 30
_LATEST_ANSWERS = 10


@requires(Role.EDITOR)
@require_safe
def doubtful_posts(request: HttpRequest) -> HttpResponse:
    words = request.GET.get("q", "").strip()[:_LONGEST_WORDS]
    before = whole_number("before", request.GET["before"]) if request.GET.get("before") else None
    answers = history.of_editor(current_user(request)).filter(action__in=ANSWERS)
    context = {
        "seen": Decision.objects.latest_id(),
        "words": words,
        "queue": review_queue.matching(words, before) if words else review_queue.waiting(before),
        "entries": history.with_posts(answers[:_LATEST_ANSWERS]),
    }
    return render(request, "news/review_queue.html", context)


@requires(Role.EDITOR)
@require_safe
def hidden_stories(request: HttpRequest) -> HttpResponse:
    seen = Decision.objects.latest_id()
    page = Paginator(history.hidden(), _PAGE_SIZE).get_page(request.GET.get("page"))
    numbers = {scope: [number for its_scope, number, _ in page if its_scope == scope] for scope in Scope}
    context = {
        "seen": seen,
        "page": page,
        "event_cards": load_event_cards(numbers[Scope.EVENT], hidden_too=True),
        "cards": load_cards(numbers[Scope.STORY], hidden_too=True),
    }
    return render(request, "news/hidden.html", context)


@requires(Role.EDITOR)
@require_safe
def own_decisions(request: HttpRequest) -> HttpResponse:
    page = Paginator(history.of_editor(current_user(request)), _PAGE_SIZE).get_page(request.GET.get("page"))
    entries = history.with_posts(page)
    # An event is known by its headline, and not by its first post.
    cards = load_event_cards({each.subject.pk for each in entries if isinstance(each.subject, Event)}, hidden_too=True)
    headlines: dict[object, str] = {card.event: card.headline for card in cards}
    entries = [each._replace(headline=headlines.get(each.subject, "")) for each in entries]
    return render(request, "news/decisions.html", {"page": page, "entries": entries})
