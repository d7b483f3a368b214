"""Our rankers and outside runs on one project's grades."""

from collections.abc import Mapping
from typing import Any

from judging.projects.models import Project
from ranking.evaluation.models import RankedIds
from ranking.evaluation.runs import Grading, refuse_too_many
from ranking.relevance.evaluation import Experiment
from ranking.relevance.folds import Folds, splits_of
from ranking.relevance.live_ranker import live_model
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext_lazy

_GIVEN_FOLDS = gettext_lazy("Each query was ranked by a model trained on the other folds of the given split.")
_OUTSIDE_RUNS = gettext_lazy("Our rankers order each query’s candidates, while an outside run may return any post.")


def evaluate_rankers(
    project: Project,
    progress: Progress,
    runs: Mapping[str, RankedIds],
    *,
    method: str | None = None,
    folds: Folds | None = None,
    skip_ungraded: bool = True,
) -> tuple[dict[str, Any], Experiment]:
    """The report, and the experiment that has its orders. The method is by default the live ranker's."""
    refuse_too_many(len(runs))
    experiment = Experiment(method or live_model().ranker.method, progress, project)
    experiment.skip_ungraded, notes = skip_ungraded, []
    if folds and not experiment.too_few:
        experiment.splits, experiment.protocol = splits_of(folds, experiment.examples), _GIVEN_FOLDS
    if runs and not experiment.too_few:
        grading = Grading(experiment.examples)
        experiment.outside = [grading.graded(name, run) for name, run in runs.items()]
        experiment.protocol, notes = f"{experiment.protocol} {_OUTSIDE_RUNS}", grading.notes
    report = experiment.figures()
    return report | {"notes": report["notes"] + notes, "ungraded": "skip" if skip_ungraded else "zero"}, experiment
