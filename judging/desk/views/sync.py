"""The one call that the desk's scripts make: send answers, and get the next posts."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from django.db import transaction
from django.db.models import BigIntegerField
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.http import require_POST

from judging.desk.answers import QUERY_IS_GONE, Key, SubmittedAnswer, Time, Token, save_answer
from judging.desk.assignments import may_grade
from judging.desk.claims import deal, give_back
from judging.desk.late_answers import late_refusal
from judging.desk.models import Editor
from judging.desk.views.cards import cards_for
from judging.desk.workload import Workload, workload
from judging.projects.models import Project
from judging.queries.models import Query
from twitrank.core.errors import UserError
from twitrank.core.instances import by_key
from twitrank.core.lanes import Lane, lane
from twitrank.core.translation import gettext
from twitrank.people.access import Role, current_user, requires
from twitrank.people.models import User

MOST_AT_ONCE = 50


class Sync(msgspec.Struct, kw_only=True):
    page: Token
    editor: str | int | None = None  # the name or key of the answers' editor, in case somebody else has signed in since
    query_created_at: Time | None = None  # after a restore, the key in the address may be another query's
    answers: Annotated[list[SubmittedAnswer], msgspec.Meta(max_length=MOST_AT_ONCE)] = []
    want: Annotated[int, msgspec.Meta(ge=0, le=MOST_AT_ONCE)] = 0
    holding: Annotated[list[Key], msgspec.Meta(max_length=MOST_AT_ONCE)] = []
    progress: bool = False
    leaving: bool = False


class Receipt(msgspec.Struct):
    """What became of some answers."""

    saved: list[str | None] = []  # their tokens
    refused: list[dict[str, str | None]] = []  # the token and the cause of each
    overtaken: bool = False  # whether a saved one lies behind an answer that was given later


@requires(Role.EDITOR)
@require_POST
@lane(Lane.GRADES)
def sync(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        asked = msgspec.json.decode(request.body, type=Sync)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UserError(gettext("Nothing was saved, since the request is malformed: {error}.", error=error)) from None
    user = current_user(request)
    editor, query = Editor.named(user.username), query_for_answers(pk)
    if asked.editor not in (None, editor.name, editor.pk):
        return JsonResponse({"error": gettext("Somebody else is signed in.")}, status=409)
    if query is None or asked.query_created_at not in (None, query.created_at):
        # Each answer names its own candidate, so those that were given on this query's own pages are still saved.
        return _reply(
            take_answers(user, editor, query, asked.answers, bool(query and may_grade(user, query))), gone=True
        )

    allowed = may_grade(user, query)
    with transaction.atomic():
        receipt = take_answers(user, editor, query, asked.answers, allowed)
        if asked.leaving:
            give_back(editor, asked.page, keeping=asked.holding)
        dealing = allowed and not asked.leaving and (asked.want or asked.holding)
        dealt = deal(editor, query, asked.page, asked.want, asked.holding) if dealing else []
    if query.deleted_at or not allowed:
        return _reply(receipt, gone=True)
    cards = cards_for(editor, query, [key for key in dealt if key not in asked.holding])
    counting = asked.progress or (asked.want and not dealt)
    return _reply(
        receipt,
        next=dealt,
        cards={card.candidate.pk: card.html for card in cards},
        progress=progress_of(workload(query, editor)) if counting else None,
    )


def query_for_answers(pk: int) -> Query | None:
    """A deleted one too, since it takes the answers that were given before."""
    query = by_key(Query, [pk]).get(pk) if pk <= BigIntegerField.MAX_BIGINT else None
    if query is None or not (project := by_key(Project, [query.project_id]).get(query.project_id)):
        return None
    query.project = project
    return query


def take_answers(
    user: User, editor: Editor, query: Query | None, answers: Sequence[SubmittedAnswer], allowed: bool
) -> Receipt:
    """Save the answers in order. `allowed` is whether the editor may grade this query."""
    receipt = Receipt()
    for submitted in answers:
        try:
            if query is None:
                raise UserError(QUERY_IS_GONE)
            if not allowed and (cause := late_refusal(user, editor, query, submitted)):
                raise UserError(cause)
            if not save_answer(editor, query, submitted):
                receipt.overtaken = True
            receipt.saved.append(submitted.token)
        except UserError as error:
            receipt.refused.append({"token": submitted.token, "cause": str(error)})
    return receipt


def server_time() -> float:
    """In milliseconds. Pages time their answers by it, since a browser's own clock may be wrong."""
    return timezone.now().timestamp() * 1000


def progress_of(load: Workload) -> dict[str, Any]:
    return {
        **{name: getattr(load, name) for name in ("posts", "done", "left", "ending")},
        "exhausted": load.query.probably_exhausted,
    }


def _reply(receipt: Receipt, **rest: Any) -> JsonResponse:
    """`gone` tells the page that its query is no longer there for this editor."""
    reply = msgspec.structs.asdict(receipt) | {"next": [], "cards": {}, "gone": False, "now": server_time()} | rest
    return JsonResponse(reply, json_dumps_params={"ensure_ascii": False})
