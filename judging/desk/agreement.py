"""How far the team agrees, and how each editor works. Only editors' own grades count: no decision, and no copy."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from django.db.models import Avg, Count, Q, QuerySet
from django.db.models.functions import Least
from numpy.typing import NDArray

from judging.desk.agreement_measures import confusion, ordinal_alpha, weighted_kappa
from judging.desk.final_grades import Queries, live_queries
from judging.desk.models import Answer, Editor
from judging.desk.scale import GRADES

# A post that was on screen for longer was a break, not slow work.
LONGEST_LOOK = 120


@dataclass
class Alpha:
    value: float | None
    posts: int  # with two grades or more


@dataclass
class EditorPair:
    first: Editor
    second: Editor
    posts: int
    same: float
    kappa: float | None


@dataclass
class EditorWork:
    editor: Editor
    grades: int
    cant_tell: int
    mean: float | None
    seconds: float | None
    lean: float | None = None  # how far above the others, on average, on the posts that they graded too


@dataclass
class Agreement:
    overall: Alpha
    confusion: list[list[int]]
    editors: list[EditorWork]
    by_query: dict[int, Alpha] = field(default_factory=dict)
    pairs: list[EditorPair] = field(default_factory=list)


def measure_agreement(among: Queries = None, *, highest: int = GRADES[-1]) -> Agreement:
    """Grades above `highest` count as that. With 1, this is agreement on whether a post is news."""
    answers = Answer.objects.filter(stands=True, decides=False, candidate__query__in=live_queries(among))
    candidates, queries, graders, grades = _shared_grades(answers)
    grades = np.minimum(grades, highest)
    _, starts, posts = np.unique(candidates, return_index=True, return_inverse=True)
    counts = np.bincount(posts * len(GRADES) + grades, minlength=len(starts) * len(GRADES)).reshape(-1, len(GRADES))

    work = _work_by_editor(answers, highest)
    others = counts.sum(axis=1)[posts] - 1
    above_others = grades - ((counts @ np.array(GRADES))[posts] - grades) / np.maximum(others, 1)
    for pk in work.keys() & set(np.unique(graders[others > 0]).tolist()):
        work[pk].lean = float(above_others[(graders == pk) & (others > 0)].mean())

    query_of_post = queries[starts]
    return Agreement(
        overall=_alpha(counts),
        confusion=confusion(counts).tolist(),
        editors=sorted(work.values(), key=lambda one: -one.grades),
        by_query={pk: _alpha(counts[query_of_post == pk]) for pk in np.unique(query_of_post).tolist()},
        pairs=[
            EditorPair(
                work[first].editor,
                work[second].editor,
                int(table.sum()),
                table.trace() / table.sum(),
                weighted_kappa(table),
            )
            for (first, second), table in _pair_tables(posts, graders, grades).items()
        ],
    )


def _shared_grades(answers: QuerySet[Answer]) -> NDArray[np.int64]:
    """The candidates, queries, editors and grades where a post has several answers, in order of post and editor."""
    shared = answers.values("candidate").annotate(count=Count("*")).filter(count__gt=1)
    grades = answers.filter(grade__isnull=False, candidate__in=shared.values("candidate"))
    fields = ("candidate", "candidate__query", "editor", "grade")
    return np.array(sorted(grades.values_list(*fields)), dtype=np.int64).reshape(-1, len(fields)).T


def _work_by_editor(answers: QuerySet[Answer], highest: int) -> dict[int, EditorWork]:
    rows = list(
        answers.values("editor").annotate(
            grades=Count("grade"),
            cant_tell=Count("pk", filter=Q(kind=Answer.Kind.CANT_TELL)),
            mean=Avg(Least("grade", highest), filter=Q(grade__isnull=False)),
            mean_seconds=Avg("seconds", filter=Q(seconds__lte=LONGEST_LOOK, grade__isnull=False)),
        )
    )
    editors = Editor.objects.in_bulk()
    return {
        row["editor"]: EditorWork(
            editors[row["editor"]], row["grades"], row["cant_tell"], row["mean"], row["mean_seconds"]
        )
        for row in rows
        if row["grades"] or row["cant_tell"]
    }


def _alpha(counts: NDArray[np.int64]) -> Alpha:
    return Alpha(ordinal_alpha(counts), int((counts.sum(axis=1) > 1).sum()))


def _pair_tables(
    posts: NDArray[np.int64], graders: NDArray[np.int64], grades: NDArray[np.int64]
) -> dict[tuple[int, int], NDArray[np.int64]]:
    """The rows are in order of post and editor, so each pair of grades on a post lies a few rows apart."""
    levels = len(GRADES)
    shape = (int(graders.max(initial=0)) + 1,) * 2 + (levels, levels)
    tables = defaultdict[tuple[int, int], NDArray[np.int64]](lambda: np.zeros((levels, levels), dtype=np.int64))
    apart = 1
    while len(first := np.flatnonzero(posts[apart:] == posts[:-apart])):
        cells = np.ravel_multi_index(
            (graders[first], graders[first + apart], grades[first], grades[first + apart]), shape
        )
        cells, times = np.unique(cells, return_counts=True)
        for one, other, row, column, count in np.column_stack((*np.unravel_index(cells, shape), times)).tolist():
            tables[one, other][row, column] += count
        apart += 1
    return dict(sorted(tables.items(), key=lambda pair: -pair[1].sum()))
