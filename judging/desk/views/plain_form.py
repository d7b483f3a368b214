"""Answers that come as a plain form, from a browser without scripts."""

import time
from functools import wraps
from urllib.parse import quote

import msgspec
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from judging.desk.answering import Given
from judging.desk.models import Editor
from judging.desk.views.sync import MOST_AT_ONCE, take_answers
from judging.queries.models import Query
from twitrank.errors import UserError
from twitrank.people.access import View, current_user

_LONGEST_CARRIED = 4000  # characters of an address, which proxies limit


def through_sign_in(view: View) -> View:
    """Carry a form whose sign-in has expired to the list, in the address, where its editor can send it again."""

    @wraps(view)
    def carrying(request: HttpRequest, pk: int) -> HttpResponseBase:
        if request.user.is_authenticated or not (rows := changed_rows(request.POST)):
            return view(request, pk)
        carried = QueryDict(mutable=True)
        for key, (answer, _) in rows.items():
            carried.update({"candidate": str(key), f"answer-{key}": answer})
        for key, (_, note) in rows.items():
            if note and len(carried.urlencode()) + len(quote(note)) < _LONGEST_CARRIED:
                carried[f"note-{key}"] = note
        return redirect_to_login(f"{reverse('desk:list', args=[pk])}?{carried.urlencode()}")

    return carrying


def changed_rows(form: QueryDict) -> dict[int, tuple[str, str]]:
    """Answer and note by candidate. Rows that were left alone are left out, so an old page undoes nothing newer."""
    changed = {}
    for key in form.getlist("candidate")[:MOST_AT_ONCE]:
        if not (key.isdecimal() and len(key) < 19):
            raise UserError("Nothing was saved, since the form names no candidate.")
        # A button that was pressed comes before the drop-down.
        answer = next(filter(None, form.getlist(f"answer-{key}")), "")
        note, note_before = (form.get(f"{name}-{key}", "").replace("\r\n", "\n") for name in ("note", "note-was"))
        if (answer, note) != (form.get(f"was-{key}", ""), note_before):
            changed[int(key)] = answer, note
    return changed


def save_form(request: HttpRequest, pk: int) -> HttpResponse:
    user, query = current_user(request), get_object_or_404(Query.everything, pk=pk)
    causes = take_answers(user, Editor.named(user.username), query, _answers(request.POST))
    for cause in dict.fromkeys(filter(None, causes)):
        messages.error(request, f"Not saved: {cause}")
    if saved := causes.count(None):
        messages.success(request, "Saved." if saved == 1 else f"Saved {saved} answers.")
    if query.deleted_at:
        return redirect("desk:start")
    return redirect(request.path if "candidate" in request.GET else request.get_full_path())


def _answers(form: QueryDict) -> list[Given]:
    rows = changed_rows(form)
    try:
        # The time that a list was on screen is shared among its answers.
        seconds = (
            round(max(0, time.time() - float(form.get("shown_at", ""))) / len(rows), 1)
            if rows and "shown_at" in form
            else None
        )
        answers = [
            {"candidate": key, "note": note, "seconds": seconds}
            | ({"grade": answer} if answer.isdigit() else {"kind": answer or "clear"})
            for key, (answer, note) in rows.items()
        ]
        return msgspec.convert(answers, list[Given], strict=False)
    except (ValueError, msgspec.ValidationError) as error:
        raise UserError(f"Nothing was saved, since the form is malformed: {error}.") from None
