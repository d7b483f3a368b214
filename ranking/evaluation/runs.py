"""Outside runs: named, and set beside a project's grades."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from judging.exchange.runs import Rankings, read_runs
from judging.exchange.trec import qrels_code
from judging.queries.models import Candidate
from ranking.evaluation.models import RankedIds
from ranking.relevance.methods.comparison import OutsideRanking
from ranking.relevance.methods.examples import UNGRADED, Example
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.files.problems import quoted
from twitrank.platforms.registry import id_spellings
from twitrank.reports.tables import one_line

MOST_RUNS = 50
_LONGEST_NAME = 90
_SUFFIXES = {".gz", ".bz2", ".xz", ".zst", ".txt", ".run", ".res", ".trec", ".csv", ".tsv", ".json", ".jsonl", ".xlsx"}


def read_named_runs(paths: Iterable[Path]) -> dict[str, RankedIds]:
    """Of these files and folders. A run has its file's name, since tools give every run the same tag."""
    runs: dict[str, RankedIds] = {}
    for path in _files(paths):
        by_tag = read_runs(path)
        codes = [code for run in by_tag.values() for code in run]
        if len(codes) == len(set(codes)):  # one run, even if its tag changes from query to query
            by_tag = {_stem(path): {code: ranking for run in by_tag.values() for code, ranking in run.items()}}
        for name, rankings in by_tag.items():
            runs[_free_name(one_line(name)[:_LONGEST_NAME] or "Run", runs)] = _ids(rankings)
        refuse_too_many(len(runs))
    return runs


def refuse_too_many(runs: int) -> None:
    if runs > MOST_RUNS:
        raise UserError(
            gettext("That makes {runs:,} runs. One evaluation compares up to {limit}.", runs=runs, limit=MOST_RUNS)
        )


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
        elif files := sorted(file for file in path.iterdir() if file.is_file() and not file.name.startswith(".")):
            yield from files
        else:
            raise UserError(gettext("The folder {path} has no files.", path=path))


def _stem(path: Path) -> str:
    while path.suffix.lower() in _SUFFIXES:
        path = path.with_suffix("")
    return path.name


def _free_name(name: str, taken: Mapping[str, object]) -> str:
    return next(free for n in count(1) if (free := name if n == 1 else f"{name} ({n})") not in taken)


def _ids(rankings: Rankings) -> RankedIds:
    return {code: [each.post_id for each in ranking] for code, ranking in rankings.items()}


class Grading:
    """Looks up the grades of the posts that runs return for the measured queries."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._codes = [example.code for example in examples]
        self._grades = list(map(_grades_by_id, examples))
        self.notes: list[str] = []

    def graded(self, name: str, run: RankedIds) -> OutsideRanking:
        """A query that the run lacks has no posts, and so scores 0."""
        others = {_loosely(code): ids for code, ids in run.items() if code not in self._codes}
        listed = [run.get(code) or others.get(_loosely(code), []) for code in self._codes]
        if not any(listed):
            raise UserError(
                gettext(
                    "The run “{name}” has none of the project’s graded queries. Its ids are like {theirs}, and the"
                    " project’s like {codes}.",
                    name=name,
                    theirs=quoted(next(iter(run))),
                    codes=quoted(self._codes[0]),
                )
            )
        ranked = list(map(_ranked_grades, listed, self._grades))
        answered, repeats = sum(map(bool, listed)), sum(map(len, listed)) - sum(map(len, ranked))
        notes = {
            gettext(
                "“{name}” lacks {count:,} of the {total:,} queries, and scores 0 on those.",
                name=name,
                count=len(listed) - answered,
                total=len(listed),
            ): (answered < len(listed)),
            gettext(
                "Not measured here, and so passed over: {count:,} of the queries of “{name}”.",
                count=len(run) - answered,
                name=name,
            ): (answered < len(run)),
            gettext(
                "“{name}” repeats posts within a query. Only the best rank counts; lines left out: {repeats:,}.",
                name=name,
                repeats=repeats,
            ): repeats,
            gettext(
                "No post of “{name}” has a grade. Check that it names posts by the ids that they were imported with.",
                name=name,
            ): all((grades == UNGRADED).all() for grades in ranked),
        }
        self.notes += [note for note, applies in notes.items() if applies]
        return OutsideRanking(name, ranked)


def _loosely(code: str) -> str:
    """MB001, 001 and 1 are one topic in TREC's files."""
    return qrels_code(code).lstrip("0")


def _grades_by_id(example: Example) -> dict[str, int]:
    grades = dict(zip(example.candidate_ids.tolist(), example.grades.tolist(), strict=True))
    rows = Candidate.objects.filter(query=example.query_id).values_list("pk", "post__source_id")
    return {post_id: grades[key] for key, post_id in rows if grades.get(key, UNGRADED) != UNGRADED}


def _ranked_grades(post_ids: Sequence[str], grades: Mapping[str, int]) -> np.ndarray:
    stored_ids = (
        post_id if post_id in grades else min(grades.keys() & id_spellings(post_id), default=post_id)
        for post_id in post_ids
    )
    return np.array([grades.get(post_id, UNGRADED) for post_id in dict.fromkeys(stored_ids)], int)
