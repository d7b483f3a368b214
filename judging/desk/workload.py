"""How far the grading of queries has come. Copies count as one post."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Count, Q

from judging.desk.models import Answer, Editor
from judging.queries.models import Candidate, Query

_RECENT_ANSWERS = 30


@dataclass
class Workload:
    query: Query
    posts: int = 0
    unfinished: int = 0  # posts that need more grades
    by_grade: Counter[int] = field(default_factory=Counter)
    # Of the unfinished posts, those that one editor has answered, and those among them that got no grade.
    answered: int = 0
    passed: int = 0

    @property
    def relevant(self) -> int:
        return self.by_grade[2] + self.by_grade[3]

    @property
    def finished(self) -> int:
        return self.posts - self.unfinished

    @property
    def left(self) -> int:
        """What the editor can still grade."""
        return self.unfinished - self.answered if self.query.is_open else 0

    @property
    def done(self) -> int:
        return self.finished + self.answered

    @property
    def ending(self) -> str:
        """Why the editor is dealt no post, if they are not."""
        if not self.query.is_open:
            return "closed"
        if not self.unfinished:
            return "finished" if self.posts else "empty"
        return "held" if self.left else "yours"


def workloads(queries: Iterable[Query], editor: Editor | None = None) -> list[Workload]:
    found = {query.pk: Workload(query) for query in queries}
    _count_posts(found)
    if editor:
        _count_answers(found, editor)
    return list(found.values())


def _count_posts(loads: dict[int, Workload]) -> None:
    # Grouped by every column of the index "candidate_progress", which then answers alone and needs no sorting.
    groups = Candidate.objects.filter(query__in=loads).values_list("query", "leads", "erased", "grade", "needed")
    for query, leads, erased, grade, needed, count in groups.annotate(count=Count("*")):
        if not leads or (erased and grade is None):
            continue
        loads[query].posts += count
        if needed:
            loads[query].unfinished += count
        if grade is not None:
            loads[query].by_grade[grade] += count


def _count_answers(loads: dict[int, Workload], editor: Editor) -> None:
    own = editor.answers.filter(stands=True, decides=False).exclude(kind=Answer.Kind.CLEAR)
    by_query = own.filter(candidate__needed__gt=0, candidate__query__in=loads).values_list("candidate__query")
    for query, answered, passed in by_query.annotate(answered=Count("*"), passed=Count("pk", filter=Q(grade=None))):
        loads[query].answered, loads[query].passed = answered, passed


def workload(query: Query, editor: Editor | None = None) -> Workload:
    return workloads([query], editor)[0]


def recent_seconds(editor: Editor) -> list[float]:
    """How long the editor's latest answers took, oldest first."""
    latest = editor.answers.order_by("-pk").values_list("seconds", flat=True)[:_RECENT_ANSWERS]
    return [seconds for seconds in reversed(list(latest)) if seconds]
