"""Answers that come as a plain form, from a browser without scripts."""

import time
from collections import Counter
from functools import wraps
from typing import NamedTuple
from urllib.parse import quote

import msgspec
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect
from django.urls import reverse

from judging.desk.answers import POST_IS_GONE, SubmittedAnswer
from judging.desk.assignments import may_grade
from judging.desk.models import Editor
from judging.desk.views.cards import CandidateCard, cards_for
from judging.desk.views.sync import MOST_AT_ONCE, query_for_answers, take_answers
from judging.queries.models import Query
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.access import View, current_user

_LONGEST_CARRIED = 4000  # characters of an address, which proxies limit


class FormRow(NamedTuple):
    answer: str
    note: str
    added_at: str  # see SubmittedAnswer.added_at


def through_sign_in(view: View) -> View:
    """Carry a form whose sign-in has expired to the list, in the address, where its editor can send it again."""

    @wraps(view)
    def carrying(request: HttpRequest, pk: int) -> HttpResponseBase:
        if request.user.is_authenticated or not (rows := changed_rows(request.POST)):
            return view(request, pk)
        carried = QueryDict(mutable=True)
        for key, row in rows.items():
            carried.update({"candidate": str(key), f"answer-{key}": row.answer, f"added-{key}": row.added_at})
        for key, row in rows.items():
            if row.note and len(carried.urlencode()) + len(quote(row.note)) < _LONGEST_CARRIED:
                carried[f"note-{key}"] = row.note
            elif row.note:
                messages.error(
                    request,
                    gettext("Not saved: a note was too long to keep through the sign-in. {note}", note=row.note[:200]),
                )
        return redirect_to_login(f"{reverse('desk:list', args=[pk])}?{carried.urlencode()}")

    return carrying


def changed_rows(form: QueryDict) -> dict[int, FormRow]:
    """The rows by candidate. Those that were left alone are left out, so an old page undoes nothing newer."""
    keys, changed = form.getlist("candidate"), {}
    if len(keys) > MOST_AT_ONCE:
        raise UserError(
            gettext("Nothing was saved, since a form can have {limit} answers at most.", limit=MOST_AT_ONCE)
        )
    for key in keys:
        if not (key.isdecimal() and len(key) < 19):
            raise UserError(gettext("Nothing was saved, since the form names no candidate."))
        # A button that was pressed comes before the drop-down.
        answer = next(filter(None, form.getlist(f"answer-{key}")), "")
        note, note_before = (form.get(f"{name}-{key}", "").replace("\r\n", "\n") for name in ("note", "note-was"))
        if (answer, note) != (form.get(f"was-{key}", ""), note_before):
            changed[int(key)] = FormRow(answer, note, form.get(f"added-{key}", ""))
    return changed


def carried_cards(request: HttpRequest, editor: Editor, query: Query) -> list[CandidateCard]:
    """The posts that `through_sign_in` carried in the address, each with its unsaved answer."""
    rows, cards = changed_rows(request.GET), []
    for card in cards_for(editor, query, list(rows)):
        row = rows[card.candidate.pk]
        if row.added_at in ("", card.candidate.added_at.isoformat()):
            cards.append(CandidateCard(card.candidate, row.answer, row.note))
    if len(cards) < len(rows):
        messages.error(request, gettext("Not saved: {cause}", cause=POST_IS_GONE))
    return cards


def save_form(request: HttpRequest, pk: int) -> HttpResponse:
    user, query = current_user(request), query_for_answers(pk)
    allowed = bool(query and may_grade(user, query))
    receipt = take_answers(user, Editor.named(user.username), query, _answers(request.POST), allowed)
    for cause, count in Counter(refusal["cause"] for refusal in receipt.refused).items():
        messages.error(
            request,
            gettext("Not saved: {cause}", cause=cause)
            if count == 1
            else gettext("{count} answers were not saved: {cause}", count=count, cause=cause),
        )
    if saved := len(receipt.saved):
        messages.success(request, gettext("Saved.") if saved == 1 else gettext("Saved {saved} answers.", saved=saved))
    if query is None or query.deleted_at or not allowed:
        return redirect("desk:queries")
    return redirect(request.path if "candidate" in request.GET else request.get_full_path())


def _answers(form: QueryDict) -> list[SubmittedAnswer]:
    rows = changed_rows(form)
    try:
        # The time that a list was on screen is shared among its answers.
        seconds = (
            round(max(0, time.time() - float(form.get("shown_at", ""))) / len(rows), 1)
            if rows and "shown_at" in form
            else None
        )
        answers = [
            {"candidate": key, "added_at": row.added_at or None, "note": row.note, "seconds": seconds}
            | ({"grade": row.answer} if row.answer.isdigit() else {"kind": row.answer or "clear"})
            for key, row in rows.items()
        ]
        return msgspec.convert(answers, list[SubmittedAnswer], strict=False)
    except (ValueError, msgspec.ValidationError) as error:
        raise UserError(gettext("Nothing was saved, since the form is malformed: {error}.", error=error)) from None
