"""Saving what an editor said. An answer is saved once however often it is sent, and is never turned away as late."""

from datetime import timedelta
from typing import Annotated, Literal

from django.db import transaction
from django.utils import timezone
from msgspec import Meta, Struct

from judging.desk.models import Answer, Editor
from judging.desk.scale import GRADES
from judging.desk.settling import announce_grades, settle
from judging.queries.models import Query
from twitrank.errors import UserError
from twitrank.posts.record import clean_text
from twitrank.sql import execute, insert_rows, select, stamp

LONGEST_NOTE = 2000
ANSWER_COLUMNS = ("candidate", "editor", "kind", "grade", "note", "decides", "stands", "at", "seconds", "token")

Key = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Token = Annotated[str, Meta(pattern=r"^[\w.:-]{1,64}\Z")]
Seconds = Annotated[float, Meta(ge=0, le=10**9)]

# Requests are delayed by different amounts, so only a clearly older answer counts as overtaken.
_CLOCK_SLACK = timedelta(minutes=1)


class Given(Struct, kw_only=True):
    """An answer as a page sends it."""

    candidate: Key
    kind: Literal["grade", "cant_tell", "skip", "clear"] = "grade"
    grade: int | None = None
    note: str = ""
    token: Token | None = None
    seconds: Seconds | None = None  # how long the post was on screen
    age: Seconds = 0  # how long ago the key was pressed: a browser's own clock may be wrong


def save_answer(editor: Editor, query: Query, given: Given, *, decides: bool = False) -> bool:
    """Save an answer to one of the query's candidates. False means that it had been saved before."""
    if given.kind == "grade" and given.grade not in GRADES:
        raise UserError(f"A grade is 0, 1, 2 or 3, not {given.grade}.")
    if len(given.note) > LONGEST_NOTE:
        raise UserError(f"A note can have {LONGEST_NOTE:,} characters at most.")
    at = timezone.now().replace(microsecond=0) - timedelta(seconds=int(given.age))
    with transaction.atomic(savepoint=False):
        query.lock()
        found = select(
            "SELECT copy_key, EXISTS (SELECT 1 FROM desk_answer WHERE token = %s)"
            " FROM queries_candidate WHERE id = %s AND query_id = %s",
            [given.token, given.candidate, query.pk],
        )
        if found and not found[0][1]:
            # Review has one standing decision, whichever admin made it.
            whose = "decides" if decides else f"NOT decides AND editor_id = {editor.pk:d}"
            standing = f"candidate_id = %s AND stands AND {whose}"
            # An answer that waited on a sleeping laptop goes into the history, behind what was said since.
            overtaken = given.age > _CLOCK_SLACK.total_seconds() and bool(
                select(
                    f"SELECT 1 FROM desk_answer WHERE {standing} AND at > %s",
                    [given.candidate, stamp(at + _CLOCK_SLACK)],
                )
            )
            if not overtaken:
                execute(f"UPDATE desk_answer SET stands = FALSE WHERE {standing}", [given.candidate])
            grade = given.grade if given.kind == "grade" else None
            said = (given.kind, grade, clean_text(given.note).strip(), decides, not overtaken)
            insert_rows(
                Answer, ANSWER_COLUMNS, [(given.candidate, editor.pk, *said, stamp(at), given.seconds, given.token)]
            )
            if given.kind != "clear" and not decides:
                execute(
                    "DELETE FROM desk_claim WHERE candidate_id = %s AND editor_id = %s", [given.candidate, editor.pk]
                )
            settle(query, [found[0][0]])
            announce_grades(query.pk)
            return True
    if not found:
        raise UserError("The post has been removed since it was shown.")
    return False
