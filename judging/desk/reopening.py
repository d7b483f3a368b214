"""Sends stale grades back to the editors. Each stays as history behind a row that says "no answer"."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from judging.desk import tasks
from judging.desk.candidate_states import GROUPS_A_TRANSACTION, announce_grades, update_states
from judging.desk.history import in_order_given
from judging.desk.models import Answer, Reopening
from judging.projects.models import Project
from judging.queries.models import Query
from twitrank.core.progress import Progress
from twitrank.core.sql import chunks, db_time, insert_rows, update_rows
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.jobs.models import Job
from twitrank.jobs.queue import enqueue
from twitrank.people.models import User

_COLUMNS = ("candidate", "editor", "decides", "reopens", "token", "kind", "note", "stands", "at", "reopening")


def stale_answers(queries: Iterable[Query], before: datetime) -> QuerySet[Answer]:
    """An answer without a time is as old as its import. Posts of known grade, and erased ones, are left as they are."""
    standing = Answer.objects.filter(
        stands=True, candidate__query__in=queries, candidate__erased=False, candidate__known=None
    )
    timed = standing.exclude(kind=Answer.Kind.CLEAR).alias(given=Coalesce("at", "source__created_at"))
    return timed.filter(Q(given__lt=before) | Q(given=None))


@transaction.atomic
def start_reopening(project: Project, queries: Iterable[Query], before: datetime, admin: User) -> Job:
    project.refuse_if_archived()
    reopening = Reopening.objects.create(project=project, before=min(before, timezone.now()), by=admin)
    reopening.queries.set(queries)
    return enqueue(
        tasks.reopen, title=gettext_lazy("Reopen grades"), user=admin, arguments={"reopening_id": reopening.pk}
    )


def start_undo(reopening: Reopening, admin: User) -> Job:
    reopening.project.refuse_if_archived()
    Reopening.objects.filter(pk=reopening.pk, undone_at=None).update(undone_at=timezone.now())
    key, arguments = f"undo-reopening-{reopening.pk}", {"reopening_id": reopening.pk}
    return enqueue(
        tasks.undo_reopening, title=gettext_lazy("Put reopened grades back"), key=key, user=admin, arguments=arguments
    )


def reopen(progress: Progress, reopening_id: int) -> str:
    reopening = Reopening.objects.get(pk=reopening_id)
    wanted = Reopening.objects.filter(pk=reopening_id, undone_at=None, project__archived_at=None)
    for query in _each_query(reopening, progress):
        stale = stale_answers([query], reopening.before)
        for copy_keys in _groups(stale):
            with _changing(query, copy_keys):
                if not wanted.exists():
                    return gettext("It was undone, or its project was archived, before it had finished.")
                grades = _clear(stale.filter(candidate__copy_key__in=copy_keys), reopening)
                wanted.update(grades=F("grades") + grades)
                Query.objects.filter(pk=query.pk).update(closed_at=None)  # or nobody could grade them again
    reopening.refresh_from_db()
    return gettext("Grades reopened: {grades:,}.", grades=reopening.grades)


def _clear(answers: QuerySet[Answer], reopening: Reopening) -> int:
    """The new rows bear the time up to which answers are stale, so a later one that is still on its way will stand."""
    found = list(answers.values_list("pk", "candidate", "editor", "decides", "grade"))
    update_rows(Answer, ("stands",), [(False, pk) for pk, *_ in found])
    shared = (Answer.Kind.CLEAR.value, "", True, db_time(reopening.before), reopening.pk)
    insert_rows(Answer, _COLUMNS, [(*slot, pk, secrets.token_hex(16), *shared) for pk, *slot, _ in found])
    return sum(grade is not None for *_, grade in found)


def undo(progress: Progress, reopening_id: int) -> str:
    """The old answers stand again, but for those that their editors have replaced since."""
    reopening, restored = Reopening.objects.get(pk=reopening_id), 0
    for query in _each_query(reopening, progress):
        cleared = reopening.answers.filter(stands=True, candidate__query=query)
        for copy_keys in _groups(cleared):
            with _changing(query, copy_keys):
                restored += _restore(list(cleared.filter(candidate__copy_key__in=copy_keys)))
    return gettext("Grades that stand again: {restored:,}.", restored=restored)


def _restore(cleared: list[Answer]) -> int:
    on_these_posts = Answer.objects.filter(candidate__in={row.candidate_id for row in cleared})
    by_slot = dict[tuple[int, int | None], list[Answer]]()
    for answer in on_these_posts.filter(reopening=None):
        by_slot.setdefault(_slot(answer), []).append(answer)
    risen = []
    for row in cleared:
        # The reopened one may have gone with its import, and one from the desk may have arrived late.
        possible = [
            answer
            for answer in by_slot.get(_slot(row), ())
            if answer.pk == row.reopens or (answer.pk > row.pk and answer.token)
        ]
        risen += in_order_given(possible)[-1:]
    Answer.objects.filter(pk__in=[row.pk for row in cleared]).delete()
    update_rows(Answer, ("stands",), [(True, answer.pk) for answer in risen])
    return sum(answer.grade is not None for answer in risen)


def _slot(answer: Answer) -> tuple[int, int | None]:
    return answer.candidate_id, None if answer.decides else answer.editor_id


def _each_query(reopening: Reopening, progress: Progress) -> Iterator[Query]:
    queries = list(reopening.queries.order_by("pk"))
    for done, query in enumerate(queries):
        progress.report(done, len(queries), query.words)
        yield query
        announce_grades(query.pk)


def _groups(answers: QuerySet[Answer]) -> Iterable[list[int]]:
    return chunks(sorted(set(answers.values_list("candidate__copy_key", flat=True))), GROUPS_A_TRANSACTION)


@contextmanager
def _changing(query: Query, copy_keys: list[int]) -> Iterator[None]:
    with transaction.atomic():
        query.lock()
        yield
        update_states(query, copy_keys)
