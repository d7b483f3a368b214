"""Saving what an editor said. An answer is saved once however often it is sent, and is never turned away as late."""

import secrets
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
from twitrank.sql import execute, insert_rows, select, stamp, update_rows
from twitrank.text.unicode import clean_text

LONGEST_NOTE = 2000
ANSWER_COLUMNS = ("candidate", "editor", "kind", "grade", "note", "decides", "stands", "at", "seconds", "token")

Key = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Token = Annotated[str, Meta(pattern=r"^[\w.:-]{1,64}\Z")]
Seconds = Annotated[float, Meta(ge=0, le=10**9)]

# Requests are delayed by different amounts, so only a clearly older answer counts as overtaken.
_CLOCK_SLACK = timedelta(minutes=1)

_CANDIDATE = """
    SELECT copy_key, EXISTS (SELECT 1 FROM desk_answer WHERE token = %s)
    FROM queries_candidate WHERE id = %s AND query_id = %s
"""
# An editor has one answer that stands, and review has one decision, whichever admin made it.
_STANDING = """
    SELECT id, at > %s, kind, grade, note FROM desk_answer
    WHERE candidate_id = %s AND stands AND decides = %s AND (decides OR editor_id = %s)
"""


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
    with transaction.atomic(savepoint=False):
        query.lock()
        found = select(_CANDIDATE, [given.token, given.candidate, query.pk])
        if found:
            copy_key, sent_before = found[0]
            if sent_before or not _append(editor, given, decides):
                return False
            if given.kind != "clear" and not decides:
                execute(
                    "DELETE FROM desk_claim WHERE candidate_id = %s AND editor_id = %s", [given.candidate, editor.pk]
                )
            settle(query, [copy_key])
            announce_grades(query.pk)
            return True
    raise UserError("The post has been removed since it was shown.")


def _append(editor: Editor, given: Given, decides: bool) -> bool:
    at = timezone.now().replace(microsecond=0) - timedelta(seconds=int(given.age))
    said = (given.kind, given.grade if given.kind == "grade" else None, clean_text(given.note).strip())
    stands = True
    for pk, later, *said_before in select(_STANDING, [stamp(at + _CLOCK_SLACK), given.candidate, decides, editor.pk]):
        if given.token is None and tuple(said_before) == said:
            return False  # a form that was sent twice
        if later and given.age > _CLOCK_SLACK.total_seconds():
            stands = False  # it waited on a sleeping laptop, and goes into the history behind what was said since
        else:
            update_rows(Answer, ("stands",), [(False, pk)])
    token = given.token or secrets.token_hex(16)
    row = (given.candidate, editor.pk, *said, decides, stands, stamp(at), given.seconds, token)
    insert_rows(Answer, ANSWER_COLUMNS, [row])
    return True
