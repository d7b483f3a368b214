"""When the ranker trains again by itself. Whether the result goes live is decided by its training."""

from collections.abc import Callable
from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from judging.desk.models import Answer
from ranking.registry.hooks import RETRAINERS
from ranking.registry.kinds import RANKER
from ranking.registry.models import Retraining
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.sql import select
from twitrank.jobs.models import Job
from twitrank.jobs.queue import enqueue

JOB_KEY = "retrain-ranker"
_PAUSE = timedelta(minutes=2)  # lets an import of grades end, or be followed by a training of its own


def new_grades(last_answer: int, most: int = 2**31) -> int:
    later = "SELECT 1 FROM desk_answer WHERE id > %s AND stands AND kind = %s LIMIT %s"
    [(count,)] = select(f"SELECT count(*) FROM ({later}) AS later", [last_answer, Answer.Kind.GRADE.value, most])
    return count


def is_due() -> bool:
    """Plain SQL, since an editor waits for this after every grade."""
    policy = Retraining()
    for row in select("SELECT enabled, after_grades, last_answer FROM registry_retraining"):
        policy.enabled, policy.after_grades, policy.last_answer = row
    return policy.enabled and new_grades(policy.last_answer, policy.after_grades) >= policy.after_grades


def _last_answer() -> int:
    return Answer.objects.aggregate(last=Max("pk"))["last"] or 0


def _count_from(answer: int) -> None:
    Retraining.objects.update_or_create(pk=1, defaults={"last_answer": answer})


def schedule_if_due() -> None:
    if is_due() and not Job.objects.active().filter(key=JOB_KEY).exists():
        when = timezone.now() + _PAUSE
        enqueue(RETRAINERS[RANKER], title="Retrain the ranker", key=JOB_KEY, at=when)


def count_from_now() -> None:
    _count_from(_last_answer())


def retrain_if_due(progress: Progress, retrain: Callable[[Progress], str]) -> str:
    if not is_due():
        return "Skipped: the ranker was trained in the meantime, or the settings changed."
    last = _last_answer()
    try:
        outcome = retrain(progress)
    except UserError as error:  # such as grades that are all alike: more of them will mend it
        outcome = f"Not retrained. {error}"
    _count_from(last)
    return outcome
