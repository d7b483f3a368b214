"""The editor's pages. They work as plain forms, and their scripts take over to make each grade one key."""

import secrets
import time
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from judging.desk.answers import LONGEST_NOTE
from judging.desk.assignments import may_grade, queries_for
from judging.desk.claims import deal, next_query
from judging.desk.history import undo_steps
from judging.desk.models import Answer, Editor
from judging.desk.practice import must_practise
from judging.desk.scale import scale_of
from judging.desk.views.cards import cards_for
from judging.desk.views.plain_form import carried_cards, save_form, through_sign_in
from judging.desk.views.sync import progress_of, server_time
from judging.desk.workload import recent_seconds, workload, workloads
from judging.projects.membership import is_member, projects_of
from judging.projects.models import Project
from judging.queries.models import Query
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.people.access import Role, current_user, requires

_LIST_ROWS = 20
_TRAIL = 5  # earlier posts that "back" and "undo" still reach after a reload
_OTHER_CHOICES = (("cant_tell", gettext_lazy("Can’t tell")), ("skip", gettext_lazy("Skip")))


@requires(Role.EDITOR)
def start(request: HttpRequest) -> HttpResponse:
    query = next_query(current_user(request), _editor(request))
    return redirect("desk:one", query.pk) if query else _queries_page(request)


@requires(Role.EDITOR)
def queries(request: HttpRequest) -> HttpResponse:
    return _queries_page(request)


def _queries_page(request: HttpRequest) -> HttpResponse:
    user, editor = current_user(request), _editor(request)
    state = _outbox_state(editor)
    projects = projects_of(user).count()
    loads = workloads(queries_for(user).annotate(project_name=F("project__name")).order_by("-pk"), editor)
    own = set(user.assigned_queries.values_list("pk", flat=True))
    loads.sort(key=lambda load: (not load.left, load.query.pk not in own))
    page = Paginator(loads, 50).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "own": own,
        "left": sum(load.left for load in loads),
        "state": state,
        "in_several": projects > 1,
        "in_none": not projects and Project.objects.exists(),
    }
    return render(request, "desk/queries.html", context)


@through_sign_in
@requires(Role.EDITOR)
def one_at_a_time(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        return save_form(request, pk)
    editor, query = _editor(request), _query(request, pk)
    if must_practise(current_user(request), editor, query.project):
        return _to_practice(query)
    context, steps = _context(editor, query), undo_steps(editor, query, _TRAIL)
    # The script claims several at once, under the name of its own page.
    dealt = deal(editor, query, "form", 1)
    latest = _own_answers(editor, query).values_list("candidate", flat=True)[:_TRAIL]
    trail = list(latest)[::-1] if query.is_open else []
    keys = list({*dealt, *trail, *(step.candidate for step in steps)})
    cards = {card.candidate.pk: card for card in cards_for(editor, query, keys)}
    context["state"] |= {
        "queue": dealt,
        "trail": trail,
        "undoable": [step._asdict() for step in steps],
        "cards": {key: card.html for key, card in cards.items()},
    }
    return render(request, "desk/one.html", context | {"card": cards.get(dealt[0]) if dealt else None})


@through_sign_in
@requires(Role.EDITOR)
def as_list(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        return save_form(request, pk)
    editor, query, shown = _editor(request), _query(request, pk), request.GET.get("show", "")
    context = _context(editor, query)
    context["state"]["undoable"] = [step._asdict() for step in undo_steps(editor, query, _LIST_ROWS)]
    if cards := carried_cards(request, editor, query):
        return render(request, "desk/list.html", context | {"cards": cards, "listing": True, "unsaved": True})
    if must_practise(current_user(request), editor, query.project):
        return _to_practice(query)
    if shown in ("graded", "passed"):
        answers = _own_answers(editor, query).filter(grade__isnull=shown == "passed")
        page = Paginator(answers.values_list("candidate", flat=True), _LIST_ROWS).get_page(request.GET.get("page"))
        keys = list(page)
        context |= {"page": page, "shown": shown, "read_only": not query.is_open}
    else:
        keys = deal(editor, query, "form", _LIST_ROWS)
    return render(request, "desk/list.html", context | {"cards": cards_for(editor, query, keys), "listing": True})


def _editor(request: HttpRequest) -> Editor:
    return Editor.named(current_user(request).username)


def _query(request: HttpRequest, pk: int) -> Query:
    user, query = current_user(request), Query.objects.select_related("project").filter(pk=pk).first()
    if query is None or not is_member(user, query.project):
        raise Http404
    if not may_grade(user, query):
        raise PermissionDenied(gettext("This query is assigned to other editors."))
    return query


def _to_practice(query: Query) -> HttpResponse:
    return redirect(reverse("desk:practice", args=[query.project_id], query={"then": query.pk}))


def _own_answers(editor: Editor, query: Query) -> QuerySet[Answer]:
    standing = editor.answers.filter(candidate__query=query, stands=True, decides=False)
    return standing.exclude(kind=Answer.Kind.CLEAR).order_by(F("at").desc(nulls_last=True), "-pk")


def _outbox_state(editor: Editor) -> dict[str, Any]:
    """Call it before reading any answer: the page takes those saved before `now` to be in it."""
    return {"editor": editor.name, "editorId": editor.pk, "now": server_time()}


def _context(editor: Editor, query: Query) -> dict[str, Any]:
    state = _outbox_state(editor)
    load = workload(query, editor)
    state |= {
        "queryCreatedAt": query.created_at.isoformat(),
        "page": secrets.token_hex(8),
        "progress": progress_of(load),
        "seconds": recent_seconds(editor),
    }
    scale = scale_of(query)
    choices = [*((str(level.grade), f"{level.grade} {level.name}") for level in scale), *_OTHER_CHOICES]
    constants = {"scale": scale, "choices": choices, "longest_note": LONGEST_NOTE}
    return {"query": query, "load": load, "state": state, "shown_at": f"{time.time():.1f}", **constants}
