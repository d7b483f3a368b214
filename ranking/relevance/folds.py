"""Splits for cross-validation that are read from a table, so that figures compare with someone else's."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from judging.projects.models import Project
from judging.queries.models import Query
from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.validation import Split
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.files.tables import TableRow, read_table

Folds = dict[str, dict[str, str]]  # split -> query code -> fold


def read_folds(path: Path, project: Project) -> Folds:
    """Columns `query_id` and `fold`, and `split` where the file has several ways of dealing the queries."""
    folds: Folds = defaultdict(dict)
    known = set(Query.objects.filter(project=project).values_list("code", flat=True))
    for row in read_table(path, {"split": [], "fold": [], "query_id": ["qid", "query"]}, required=["fold", "query_id"]):
        if not isinstance(row, TableRow):
            raise UserError(f"{path.name}: {row}")
        code, fold = row["query_id"], row["fold"]
        if code not in known:
            raise UserError(
                gettext(
                    "{name}, line {line}: there is no query with the id {code!r}.",
                    name=path.name,
                    line=row.line,
                    code=code,
                )
            )
        if not fold or folds[row["split"]].setdefault(code, fold) != fold:
            raise UserError(
                gettext(
                    "{name}, line {line}: {code} must be in exactly one fold of each split.",
                    name=path.name,
                    line=row.line,
                    code=code,
                )
            )
    if not folds:
        raise UserError(gettext("{name} has no rows.", name=path.name))
    return dict(folds)


def splits_of(folds: Folds, examples: Sequence[Example]) -> list[Split]:
    splits = []
    for name, fold_of in folds.items():
        which = gettext("Split {name}", name=name) if name else gettext("The folds file")
        rounds = defaultdict(list)
        for index, example in enumerate(examples):
            if example.code not in fold_of:
                raise UserError(
                    gettext("{which} has no fold for the graded query {code}.", which=which, code=example.code)
                )
            rounds[fold_of[example.code]].append(index)
        if len(rounds) < 2:
            raise UserError(
                gettext(
                    "{which} has all the graded queries in one fold, which leaves nothing to train on.", which=which
                )
            )
        splits.append(list(rounds.values()))
    return splits
