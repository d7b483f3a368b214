"""The order in which answers were given, which is not always that of their arrival, and what undo goes back to."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from itertools import pairwise, takewhile
from typing import NamedTuple

from django.utils import timezone

from judging.desk.models import Answer, Editor
from judging.queries.models import Query

_LATEST_ANSWERS = 100  # how far back undo reaches after a page load


class UndoStep(NamedTuple):
    """An answer that can be undone, by its token, and what its candidate had before."""

    token: str
    candidate: int
    answer: str
    note: str


def overtakes(saved_at: datetime | None, arriving_at: datetime | None) -> bool:
    """Whether a saved answer was given after one that arrives. A time in the future is a wrong clock's, and void."""
    return bool(saved_at and arriving_at and arriving_at < saved_at <= timezone.now())


def in_order_given(answers: Iterable[Answer]) -> list[Answer]:
    """One editor's answers to a candidate, or its decisions, oldest first."""
    ordered: list[Answer] = []
    for answer in sorted(answers, key=lambda answer: answer.pk):
        index = len(ordered)
        while index and overtakes(ordered[index - 1].at, answer.at):
            index -= 1
        ordered.insert(index, answer)
    return ordered


def undo_steps(editor: Editor, query: Query, count: int) -> list[UndoStep]:
    """The editor's last answers at the desk that are not undone, oldest first."""
    if not query.is_open:
        return []
    own = editor.answers.filter(candidate__query=query, decides=False)
    newest_first = own.exclude(token=None).order_by("-pk")[:_LATEST_ANSWERS]
    latest = list(takewhile(lambda answer: not answer.reopening_id, newest_first))  # or undo would revive a stale grade
    undone = {answer.undoes for answer in latest}
    undoable = in_order_given(answer for answer in latest if not answer.undoes and answer.token not in undone)[-count:]

    histories = defaultdict(list)
    for answer in own.filter(candidate__in={answer.candidate_id for answer in undoable}):
        histories[answer.candidate_id].append(answer)
    before = {
        answer.pk: earlier
        for history in histories.values()
        for earlier, answer in pairwise([Answer(kind=Answer.Kind.CLEAR), *in_order_given(history)])
    }
    return [
        UndoStep(str(answer.token), answer.candidate_id, before[answer.pk].choice, before[answer.pk].note)
        for answer in undoable
        if answer.pk in before
    ]
