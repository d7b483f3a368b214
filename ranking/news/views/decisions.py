"""The routes that take editors' decisions. Each answers a form with a message, and a script with JSON."""

import re
from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from ranking.news.decisions import actions
from ranking.news.decisions.log import StalePage
from ranking.news.display.cards import find_card
from ranking.news.forms import whole_number
from ranking.news.models import RATINGS, Action, Decision
from ranking.news.models.decisions import ANSWERS
from twitrank.core.errors import UserError
from twitrank.core.responses import wants_json
from twitrank.people.access import Role, current_user, requires

_STORY_ADDRESS = re.compile(r"/news/(\d{1,18})/")
_OWN_LATEST = "clear"  # as a post's `mark`: undo the answer that this editor gave last
_RESULTS: dict[str, str] = {
    Action.PIN: "Pinned to the top.",
    Action.UNPIN: "No longer pinned.",
    Action.HIDE: "Hidden from readers. It is listed under “Hidden stories”.",
    Action.SHOW: "Readers can see it again.",
    Action.CONFIRMED: "Marked as confirmed.",
    Action.DISPUTED: "Marked as disputed.",
    Action.FALSE: "Marked as false.",
    Action.UNMARK: "The mark is gone.",
    Action.MERGE: "The two stories are now one.",
    Action.SPLIT: "These posts are now a story of their own.",
    Action.NEWS: "Marked as news. It will be in a story in a moment.",
    Action.NOT_NEWS: "Marked as not news. You can undo that under “Your decisions”.",
    Action.RATE: "Your rating is changed.",
    Action.UNDO: "Undone. Every other decision stands.",
}


@requires(Role.EDITOR)
@require_POST
def edit_story(request: HttpRequest, story_id: int) -> HttpResponse:
    return _respond(request, lambda: _edit(request, story_id))


def _edit(request: HttpRequest, story_id: int) -> Decision:
    action, other = request.POST.get("action", ""), request.POST.get("other", "")
    editor, seen = current_user(request), _seen(request)
    if action in actions.SWITCHES:
        return actions.decide(story_id, editor, Action(action), seen)
    if action == Action.SPLIT:
        keys = [whole_number("post", key) for key in request.POST.getlist("post")]
        return actions.split(story_id, keys, editor, seen)
    if other:
        address = _STORY_ADDRESS.search(other)
        other_id = whole_number("The other story's number", address[1] if address else other.strip())
        return actions.merge(story_id, other_id, editor, seen)
    raise UserError("Choose what to do with the story.")


@requires(Role.EDITOR)
@require_POST
def answer_post(request: HttpRequest, key: int) -> HttpResponse:
    """Takes `mark`, `rating` (alone and empty, to take it away), or both."""
    answer, rating, editor = request.POST.get("mark"), request.POST.get("rating"), current_user(request)
    if answer == _OWN_LATEST:
        return _respond(request, lambda: actions.undo_answer(key, editor, _seen(request)))
    only_rating = answer is None and rating is not None
    if answer not in ANSWERS and not only_rating:
        raise UserError(f"mark must be one of: {', '.join([*ANSWERS, _OWN_LATEST])}.")
    value = whole_number("rating", rating, max(RATINGS)) if rating else None
    return _respond(request, lambda: actions.answer(key, editor, Action(answer or Action.RATE), value, _seen(request)))


@requires(Role.EDITOR)
@require_POST
def undo_decision(request: HttpRequest, decision_id: int) -> HttpResponse:
    return _respond(request, lambda: actions.undo(decision_id, current_user(request), _seen(request)))


def _seen(request: HttpRequest) -> int | None:
    seen = request.POST.get("seen")
    if not seen:
        return None
    return 0 if seen == "0" else whole_number("seen", seen)


def _respond(request: HttpRequest, decide: Callable[[], Decision]) -> HttpResponse:
    latest = Decision.objects.latest_id()  # read first: a refusal tells of nothing later
    try:
        decision = decide()
    except UserError as error:
        if not wants_json(request):
            messages.error(request, str(error))
            return _back(request)
        if isinstance(error, StalePage):
            return JsonResponse({"error": str(error), "seen": latest}, status=409)
        raise
    if wants_json(request):
        return JsonResponse({"saved": True, "decision": decision.pk, "seen": decision.pk})
    messages.success(request, _RESULTS[decision.action])
    return redirect("news:story", decision.other_story) if decision.action == Action.SPLIT else _back(request)


def _back(request: HttpRequest) -> HttpResponse:
    """To the page that the form was on, unless that was a story that is no more."""
    address = request.POST.get("next", "")
    story = _STORY_ADDRESS.match(address)
    is_ours = address.startswith("/") and url_has_allowed_host_and_scheme(address, None)
    if not is_ours or (story and not find_card(int(story[1]), hidden_too=True)):
        return redirect("news:page")
    return redirect(address)
