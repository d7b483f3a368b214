"""How far the team agrees, and how each editor works. Only editors' own grades count: no decision, and no copy."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from judging.desk.agreement_measures import confusion, ordinal_alpha, weighted_kappa
from judging.desk.models import Editor
from judging.desk.scale import GRADES
from twitrank.core.sql import select

# A post that was on screen for longer was a break, not slow work.
LONGEST_LOOK = 120

_COUNTS = """
    a.stands AND NOT a.decides AND a.candidate_id NOT IN (
        SELECT id FROM queries_candidate WHERE query_id IN (SELECT id FROM queries_query WHERE deleted_at IS NOT NULL))
"""
_SHARED_GRADES = f"""
    SELECT a.candidate_id, c.query_id, a.editor_id, a.grade
    FROM desk_answer a JOIN queries_candidate c ON c.id = a.candidate_id
    WHERE a.grade IS NOT NULL AND {_COUNTS} AND a.candidate_id IN (
        SELECT candidate_id FROM desk_answer WHERE stands GROUP BY candidate_id HAVING COUNT(*) > 1)
"""
_WORK = f"""
    SELECT editor_id, COUNT(grade), COUNT(*) FILTER (WHERE kind = 'cant_tell'), AVG(grade),
        AVG(seconds) FILTER (WHERE seconds <= {LONGEST_LOOK} AND grade IS NOT NULL)
    FROM desk_answer a WHERE {_COUNTS} GROUP BY editor_id
"""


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
class Work:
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
    editors: list[Work]
    by_query: dict[int, Alpha] = field(default_factory=dict)
    pairs: list[EditorPair] = field(default_factory=list)


def measure_agreement() -> Agreement:
    rows = np.array(select(_SHARED_GRADES), dtype=np.int64).reshape(-1, 4)
    candidates, queries, graders, grades = rows[np.lexsort((rows[:, 2], rows[:, 0]))].T
    _, starts, posts = np.unique(candidates, return_index=True, return_inverse=True)
    counts = np.bincount(posts * len(GRADES) + grades, minlength=len(starts) * len(GRADES)).reshape(-1, len(GRADES))

    work_rows = select(_WORK)
    editors = Editor.objects.in_bulk()
    work = {
        pk: Work(editors[pk], graded, cant_tell, None if mean is None else float(mean), seconds)
        for pk, graded, cant_tell, mean, seconds in work_rows
        if graded or cant_tell
    }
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
                editors[first], editors[second], int(table.sum()), table.trace() / table.sum(), weighted_kappa(table)
            )
            for (first, second), table in _pair_tables(posts, graders, grades).items()
        ],
    )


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
