"""How far the grading of queries has come. Copies count as one post."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from judging.desk.models import Editor
from judging.queries.models import Query
from twitrank.core.sql import placeholders, select

_POSTS = """
    SELECT query_id, leads, erased, grade, needed, COUNT(*) FROM queries_candidate WHERE query_id IN ({})
    GROUP BY query_id, leads, erased, grade, needed
"""
_ANSWERED = """
    SELECT c.query_id, COUNT(*), COUNT(*) FILTER (WHERE a.kind <> 'grade')
    FROM desk_answer a JOIN queries_candidate c ON c.id = a.candidate_id
    WHERE a.editor_id = %s AND a.stands AND NOT a.decides AND a.kind <> 'clear' AND c.needed > 0 AND c.query_id IN ({})
    GROUP BY c.query_id
"""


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
    if found:
        for pk, leads, erased, grade, needed, count in select(_POSTS.format(placeholders(found)), list(found)):
            if leads and not (erased and grade is None):
                found[pk].posts += count
                found[pk].unfinished += count if needed else 0
                if grade is not None:
                    found[pk].by_grade[grade] += count
    if found and editor:
        for pk, answered, passed in select(_ANSWERED.format(placeholders(found)), [editor.pk, *found]):
            found[pk].answered, found[pk].passed = answered, passed
    return list(found.values())


def workload(query: Query, editor: Editor | None = None) -> Workload:
    return workloads([query], editor)[0]


def recent_seconds(editor: Editor) -> list[float]:
    """How long the editor's latest answers took, oldest first."""
    latest = editor.answers.order_by("-pk").values_list("seconds", flat=True)[:30]
    return [seconds for seconds in reversed(list(latest)) if seconds]
