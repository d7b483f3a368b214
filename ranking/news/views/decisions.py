"""The routes that take editors' decisions. Each answers a form with a message, and a script with JSON."""

import re
from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from ranking.news.decisions import actions, handover
from ranking.news.decisions.log import StalePage
from ranking.news.decisions.scopes import EDITABLE
from ranking.news.forms import whole_number
from ranking.news.models import RATINGS, Action, Decision, FactCheck, Scope
from ranking.news.models.decisions import ANSWERS, HANDOVERS
from ranking.news.views import tools
from twitrank.core.errors import UserError
from twitrank.core.responses import wants_json
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.people.access import Role, current_user, requires
from twitrank.text.unicode import clean_text

_ADDRESSES = {Scope.STORY: re.compile(r"/news/(\d{1,18})/"), Scope.EVENT: re.compile(r"/news/events/(\d{1,18})/")}
_PART = {Scope.STORY: "post", Scope.EVENT: "story"}  # the field that names what a split takes out
_GROUNDS = ("reason", "evidence")  # of a mark
_OWN_LATEST = "clear"  # as a post's `mark`: undo the answer that this editor gave last
_RESULTS: dict[str, str] = {
    Action.PIN: gettext_lazy("Pinned to the top."),
    Action.UNPIN: gettext_lazy("No longer pinned."),
    Action.HIDE: gettext_lazy("Hidden from readers. It is listed under “Hidden”."),
    Action.SHOW: gettext_lazy("Readers can see it again."),
    Action.CONFIRMED: gettext_lazy("Marked as confirmed."),
    Action.DISPUTED: gettext_lazy("Marked as disputed."),
    Action.FALSE: gettext_lazy("Marked as false."),
    Action.UNMARK: gettext_lazy("The mark is gone."),
    Action.RETITLE: gettext_lazy("The headline is changed."),
    Action.MERGE: gettext_lazy("The two stories are now one."),
    Action.SPLIT: gettext_lazy("These posts are now a story of their own."),
    Action.NOTE: gettext_lazy("Your note is added. Only editors see it."),
    Action.ASSIGN: gettext_lazy("Assigned. They will find it in their inbox."),
    Action.UNASSIGN: gettext_lazy("The assignment is over."),
    Action.NEWS: gettext_lazy("Marked as news. It will be in a story in a moment."),
    Action.NOT_NEWS: gettext_lazy("Marked as not news. You can undo that under “Your decisions”."),
    Action.RATE: gettext_lazy("Your rating is changed."),
    Action.UNDO: gettext_lazy("Undone. Every other decision stands."),
}
_RESULTS_ON_EVENTS = _RESULTS | {
    Action.CONFIRMED: gettext_lazy(
        "Marked as confirmed, with the stories that it has now. Those with their own mark keep it."
    ),
    Action.MERGE: gettext_lazy("The two events are now one."),
    Action.SPLIT: gettext_lazy("These stories are now an event of their own."),
}


@requires(Role.EDITOR)
@require_POST
def edit(request: HttpRequest, scope: Scope, number: int) -> HttpResponse:
    return _respond(request, lambda: _edit(request, scope, number))


def _edit(request: HttpRequest, scope: Scope, number: int) -> Decision:
    action, other = request.POST.get("action", ""), request.POST.get("other", "")
    editor, seen = current_user(request), _seen(request)
    if action in actions.SWITCHES:
        title = " ".join(clean_text(request.POST.get("title", "")).split()) if action == Action.RETITLE else ""
        grounds = {name: request.POST.get(name, "") for name in _GROUNDS if action in FactCheck.values}
        return actions.decide(number, editor, Action(action), seen, scope=scope, title=title, **grounds)
    if action in HANDOVERS and scope == Scope.EVENT:
        return _hand_over(request, Action(action), number)
    if action == Action.SPLIT:
        parts = [whole_number(_PART[scope], part) for part in request.POST.getlist(_PART[scope])]
        return actions.split(number, parts, editor, seen, scope=scope)
    if other:
        address = _ADDRESSES[scope].search(other)
        other_id = whole_number(
            gettext("The other {scope}'s number", scope=scope.noun), address[1] if address else other.strip()
        )
        return actions.merge(number, other_id, editor, seen, scope=scope)
    raise UserError(gettext("Choose what to do with the {scope}.", scope=scope.noun))


def _hand_over(request: HttpRequest, action: Action, event_id: int) -> Decision:
    editor, seen = current_user(request), _seen(request)
    if action == Action.NOTE:
        return handover.add_note(event_id, editor, request.POST.get("note", ""), seen)
    if not request.POST.get("assignee"):
        raise UserError(gettext("Choose a colleague."))
    assignee = whole_number("assignee", request.POST["assignee"])
    if action == Action.ASSIGN:
        return handover.assign(event_id, editor, assignee, request.POST.get("request", ""), seen)
    return handover.end_assignment(event_id, editor, assignee, seen)


@requires(Role.EDITOR)
@require_POST
def answer_post(request: HttpRequest, key: int) -> HttpResponse:
    """Takes `mark`, `rating` (alone and empty, to take it away), or both."""
    answer, rating, editor = request.POST.get("mark"), request.POST.get("rating"), current_user(request)
    if answer == _OWN_LATEST:
        return _respond(request, lambda: actions.undo_answer(key, editor, _seen(request)))
    only_rating = answer is None and rating is not None
    if answer not in ANSWERS and not only_rating:
        raise UserError(gettext("mark must be one of: {given}.", given=", ".join([*ANSWERS, _OWN_LATEST])))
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
            tools.keep_draft(request)
            return _back(request)
        if isinstance(error, StalePage):
            return JsonResponse({"error": str(error), "seen": latest}, status=409)
        raise
    if wants_json(request):
        return JsonResponse({"saved": True, "decision": decision.pk, "seen": decision.pk})
    messages.success(request, (_RESULTS_ON_EVENTS if decision.scope == Scope.EVENT else _RESULTS)[decision.action])
    if decision.action == Action.SPLIT:
        return redirect(EDITABLE[decision.scope].rows(pk=decision.other))
    return _back(request)


def _back(request: HttpRequest) -> HttpResponse:
    """To the page that the form was on, unless that was of a story or an event that is no more."""
    address = request.POST.get("next", "")
    is_ours = address.startswith("/") and url_has_allowed_host_and_scheme(address, None)
    subjects = [(scope, int(found[1])) for scope, pattern in _ADDRESSES.items() if (found := pattern.match(address))]
    if is_ours and all(EDITABLE[scope].current(number) for scope, number in subjects):
        return redirect(address)
    return redirect("news:page")
