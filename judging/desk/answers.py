"""Saving what an editor said. An answer is saved once however often it is sent, or refused with its cause."""

import secrets
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal, NamedTuple

from django.db import transaction
from django.utils import timezone
from msgspec import Meta, Struct

from judging.desk.candidate_states import announce_grades, update_states
from judging.desk.history import overtakes
from judging.desk.models import Answer, Editor
from judging.desk.scale import GRADES
from judging.queries.models import Query
from twitrank.core.errors import UserError
from twitrank.core.sql import db_time, execute, insert_rows, select, update_rows
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.text.unicode import clean_text

LONGEST_NOTE = 2000
ANSWER_COLUMNS = ("candidate", "editor", "kind", "grade", "note", "decides", "stands", "at", "seconds", "token")
POST_IS_GONE = gettext_lazy("The post has been removed since it was shown, or a backup without it has been restored.")
QUERY_IS_GONE = gettext_lazy("The query has been purged, or a backup without it has been restored.")
MOST_SECONDS = 10**9

Key = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Token = Annotated[str, Meta(pattern=r"^[\w.:-]{1,64}\Z")]
Seconds = Annotated[float, Meta(ge=0, le=MOST_SECONDS)]
Time = Annotated[datetime, Meta(tz=True)]

# Plain SQL, because this runs for every key that an editor presses and the ORM takes longer than the database.
_TARGET = """
    SELECT c.copy_key, c.added_at, q.closed_at, q.deleted_at, q.purging,
        (SELECT stands FROM desk_answer WHERE token = %s)
    FROM queries_candidate c JOIN queries_query q ON q.id = c.query_id WHERE c.id = %s AND q.id = %s
"""
# An editor has one answer that stands, and review has one decision, whichever admin made it.
_STANDING = """
    SELECT id, at, token, kind, grade, note FROM desk_answer
    WHERE candidate_id = %s AND stands AND decides = %s AND (decides OR editor_id = %s)
"""


class SubmittedAnswer(Struct, kw_only=True):
    """An answer as a page sends it."""

    candidate: Key
    # After a restore the key may be another candidate's. With the time that it was added, it names one alone.
    added_at: Time | None = None
    kind: Literal["grade", "cant_tell", "skip", "clear"] = "grade"
    grade: int | None = None
    note: str = ""
    token: Token | None = None
    undoes: Token | None = None
    seconds: Seconds | None = None  # how long the post was on screen
    # When the key was pressed: by the server's clock, or as so many seconds ago. A plain form knows neither.
    at: Time | None = None
    age: Seconds | None = None

    def time(self) -> datetime:
        now = timezone.now()
        age = (now - self.at).total_seconds() if self.at else self.age or 0
        return now - timedelta(seconds=min(max(age, 0), MOST_SECONDS))


class _Target(NamedTuple):
    """The candidate that an answer names, and its query, as they are under the query's lock."""

    copy_key: int
    added_at: datetime
    closed_at: datetime | None
    deleted_at: datetime | None
    purging: bool
    saved_copy_stands: bool | None  # None unless this answer was saved before


def save_answer(editor: Editor, query: Query, submitted: SubmittedAnswer, *, decides: bool = False) -> bool:
    """Save an answer to one of the query's candidates. False means that an answer given later stands in its place."""
    if submitted.kind == "grade" and submitted.grade not in GRADES:
        raise UserError(gettext("A grade is 0, 1, 2 or 3, not {grade}.", grade=submitted.grade))
    if submitted.kind == "grade" and (submitted.grade or 0) > 1 and not query.rates_importance:
        raise UserError(gettext("This sample asks only whether a post is news: 0 or 1."))
    if len(submitted.note) > LONGEST_NOTE:
        raise UserError(gettext("A note can have {longest_note:,} characters at most.", longest_note=LONGEST_NOTE))
    with transaction.atomic(savepoint=False):
        query.lock()
        target = _find_target(query, submitted)
        if target and target.saved_copy_stands is not None:
            return bool(target.saved_copy_stands)
        refusal = _refusal(editor, submitted, target, decides) if target else POST_IS_GONE
        if target and not refusal:
            stands = _append(editor, submitted, decides)
            if submitted.kind != "clear" and not decides:
                execute(
                    "DELETE FROM desk_claim WHERE candidate_id = %s AND editor_id = %s",
                    [submitted.candidate, editor.pk],
                )
            update_states(query, [target.copy_key])
            announce_grades(query.pk)
            return stands
    # Outside the block, so that the caller's transaction keeps its other answers.
    raise UserError(refusal)


def _find_target(query: Query, submitted: SubmittedAnswer) -> _Target | None:
    for row in select(_TARGET, [submitted.token, submitted.candidate, query.pk]):
        target = _Target._make(_aware(value) if isinstance(value, datetime) else value for value in row)
        if submitted.added_at:
            return target if target.added_at == submitted.added_at else None
        # Nobody can have answered a candidate before it was there.
        return target if submitted.time() >= target.added_at else None
    return None


def _refusal(editor: Editor, submitted: SubmittedAnswer, target: _Target, decides: bool) -> str:
    if target.purging:
        return QUERY_IS_GONE
    if target.deleted_at and not _given_before(target.deleted_at, editor, submitted):
        return gettext("The query had been deleted.")
    if target.closed_at and not decides and not _given_before(target.closed_at, editor, submitted):
        return gettext("The query had been closed.")
    return ""


def _given_before(end: datetime, editor: Editor, submitted: SubmittedAnswer) -> bool:
    if submitted.at or submitted.age is not None:
        return submitted.time() <= end
    # A form is filled in at some time before it is sent, so it counts if the editor held its post at the end.
    return editor.claims.filter(candidate=submitted.candidate, expires_at__gt=end).exists()


def _append(editor: Editor, submitted: SubmittedAnswer, decides: bool) -> bool:
    at = submitted.time()
    content = (
        submitted.kind,
        submitted.grade if submitted.kind == "grade" else None,
        clean_text(submitted.note).strip(),
    )
    stands = True
    for pk, standing_at, standing_token, *standing_content in select(
        _STANDING, [submitted.candidate, decides, editor.pk]
    ):
        # An imported answer has no token. One that agrees with it is still saved, to outlast the import's undo.
        if submitted.token is None and standing_token and tuple(standing_content) == content:
            return True  # a form that was sent twice
        stands = not overtakes(standing_at and _aware(standing_at), at)
        if stands:
            update_rows(Answer, ("stands",), [(False, pk)])
    token = submitted.token or secrets.token_hex(16)
    row = (
        submitted.candidate,
        editor.pk,
        *content,
        decides,
        stands,
        db_time(at),
        submitted.seconds,
        token,
        submitted.undoes or "",
    )
    insert_rows(Answer, (*ANSWER_COLUMNS, "undoes"), [row])
    return stands


def _aware(time: datetime) -> datetime:
    """Plain SQL on SQLite gives times without their zone."""
    return time.replace(tzinfo=time.tzinfo or UTC)
