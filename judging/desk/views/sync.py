"""The one call that the desk's scripts make: hand in answers, and get the next posts."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from judging.desk.answering import Given, Key, Token, save_answer
from judging.desk.dealing import deal, give_back, may_grade, was_dealt
from judging.desk.models import Editor
from judging.desk.views.cards import cards_for
from judging.desk.workload import Workload, workload
from judging.queries.models import Query
from twitrank.errors import UserError
from twitrank.people.access import Role, current_user, requires
from twitrank.people.models import User

MOST_AT_ONCE = 50


class Sync(msgspec.Struct, kw_only=True):
    page: Token
    editor: int | None = None  # whose answers these are, in case somebody else has signed in since
    answers: Annotated[list[Given], msgspec.Meta(max_length=MOST_AT_ONCE)] = []
    want: Annotated[int, msgspec.Meta(ge=0, le=MOST_AT_ONCE)] = 0
    holding: Annotated[list[Key], msgspec.Meta(max_length=MOST_AT_ONCE)] = []
    progress: bool = False
    leaving: bool = False


@requires(Role.EDITOR)
@require_POST
def sync(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        asked = msgspec.json.decode(request.body, type=Sync)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UserError(f"Nothing was saved, since the request is malformed: {error}.") from None
    user = current_user(request)
    editor, query = Editor.named(user.username), Query.everything.filter(pk=pk).first()
    if asked.editor not in (None, editor.pk):
        return JsonResponse({"error": "Somebody else is signed in."}, status=409)
    if query is None:
        return JsonResponse(
            _receipt(asked.answers, ["The query has been purged."] * len(asked.answers)) | {"next": [], "cards": {}}
        )

    allowed = may_grade(user, query)
    with transaction.atomic():
        causes = take_answers(user, editor, query, asked.answers, allowed)
        if asked.leaving:
            give_back(editor, asked.page, keeping=asked.holding)
        dealing = allowed and not asked.leaving and (asked.want or asked.holding)
        hand = deal(editor, query, asked.page, asked.want, asked.holding) if dealing else []
    cards = cards_for(editor, query, [key for key in hand if key not in asked.holding])
    reply = _receipt(asked.answers, causes) | {"next": hand, "cards": {card.candidate.pk: card.html for card in cards}}
    if allowed and (asked.progress or (asked.want and not hand)):
        reply["progress"] = progress_of(workload(query, editor))
    return JsonResponse(reply, json_dumps_params={"ensure_ascii": False})


def take_answers(
    user: User, editor: Editor, query: Query, answers: Sequence[Given], allowed: bool | None = None
) -> list[str | None]:
    """Save the answers in order. For each, None if it is safe, or else why it was refused."""
    allowed = may_grade(user, query) if allowed is None else allowed
    causes: list[str | None] = []
    for given in answers:
        try:
            if not (allowed or was_dealt(editor, given.candidate)):
                raise UserError("This query is assigned to other editors.")
            save_answer(editor, query, given)
            causes.append(None)
        except UserError as error:
            causes.append(str(error))
    return causes


def progress_of(load: Workload) -> dict[str, Any]:
    return {
        **{name: getattr(load, name) for name in ("posts", "done", "left", "ending")},
        "exhausted": load.query.probably_exhausted,
    }


def _receipt(answers: Sequence[Given], causes: Sequence[str | None]) -> dict[str, Any]:
    outcomes = list(zip(answers, causes, strict=True))
    return {
        "saved": [given.token for given, cause in outcomes if cause is None],
        "refused": [{"token": given.token, "cause": cause} for given, cause in outcomes if cause],
    }
