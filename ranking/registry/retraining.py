"""When the ranker trains again by itself. Whether the result goes live is decided by its training."""

from collections.abc import Callable
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from judging.desk.models import Answer
from ranking.registry.hooks import RETRAINERS
from ranking.registry.kinds import RANKER
from ranking.registry.models import Retraining
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.sql import select
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.jobs.models import Job
from twitrank.jobs.queue import enqueue, is_queued

JOB_KEY = "retrain-ranker"
_PAUSE = timedelta(minutes=2)  # lets an import of grades end, or be followed by a training of its own
_MOST_RECOUNTED = 1000  # answers
_NEW_GRADES = """
    SELECT count(*) FROM desk_answer AS answer
    WHERE id > %s AND id <= %s AND stands AND kind = %s AND (
        SELECT project.trains_ranker FROM queries_candidate AS candidate
        JOIN queries_query AS query ON query.id = candidate.query_id
        JOIN projects_project AS project ON project.id = query.project_id
        WHERE candidate.id = answer.candidate_id
    )
"""
_POLICY = "SELECT enabled, after_grades, last_answer, earlier_grades FROM registry_retraining"


def new_grades(policy: Retraining) -> int:
    """Since the last training, in the projects that train the ranker.

    A long stretch of answers is counted once and its sum kept, or every grade would wait for other projects' answers
    to be read again.
    """
    last = _last_answer()
    [(count,)] = select(_NEW_GRADES, [policy.last_answer, last, Answer.Kind.GRADE.value])
    if last - policy.last_answer > _MOST_RECOUNTED:
        Retraining.objects.get_or_create(pk=1)
        unchanged = Retraining.objects.filter(last_answer=policy.last_answer)
        unchanged.update(last_answer=last, earlier_grades=F("earlier_grades") + count)
    return policy.earlier_grades + count


def is_due() -> bool:
    """Plain SQL, since an editor waits for this after every grade."""
    policy = Retraining()
    for row in select(_POLICY):
        policy.enabled, policy.after_grades, policy.last_answer, policy.earlier_grades = row
    return policy.enabled and new_grades(policy) >= policy.after_grades


def _last_answer() -> int:
    [(last,)] = select("SELECT max(id) FROM desk_answer")
    return last or 0


def _count_from(answer: int) -> None:
    Retraining.objects.update_or_create(pk=1, defaults={"last_answer": answer, "earlier_grades": 0})


def schedule_if_due() -> None:
    if not is_queued(JOB_KEY) and is_due() and not Job.objects.active().filter(key=JOB_KEY).exists():
        when = timezone.now() + _PAUSE
        enqueue(RETRAINERS[RANKER], title=gettext_lazy("Retrain the ranker"), key=JOB_KEY, at=when)


def count_from_now() -> None:
    _count_from(_last_answer())


def retrain_if_due(progress: Progress, retrain: Callable[[Progress], str]) -> str:
    if not is_due():
        return gettext("Skipped: the ranker was trained in the meantime, or the settings changed.")
    last = _last_answer()
    try:
        outcome = retrain(progress)
    except UserError as error:  # such as grades that are all alike: more of them will mend it
        outcome = gettext("Not retrained. {error}", error=error)
    _count_from(last)
    return outcome
