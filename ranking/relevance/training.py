"""Training a ranker and making it live. `train` and `retrain` are also jobs."""

from collections.abc import Callable
from typing import Any

from ranking.registry.kinds import RANKER
from ranking.registry.models import ModelVersion
from ranking.registry.versions import lock_live, make_live, save_version
from ranking.relevance.evaluation import Experiment
from ranking.relevance.live_ranker import live_model
from ranking.relevance.promotion import compare_with_live, save_grades
from ranking.relevance.summary import summary_lines
from twitrank.core.progress import Progress


def train(progress: Progress, method: str = "logistic") -> str:
    """Somebody asked for this model, so it goes live whatever its report says."""
    experiment = Experiment(method, progress)
    version = _save(experiment, experiment.report(), make_live)
    return f"{version} ({method}) is live, trained on {version.data_summary}."


def retrain(progress: Progress) -> str:
    """By the live model's method. The result goes live only if it does at least as well on held-out queries."""
    live = live_model()
    experiment = Experiment(live.ranker.method, progress)
    if not experiment.examples:
        return "No query has posts with different grades yet, so the ranker stays as it is."
    report = experiment.report()
    report["held_out"] = verdict = compare_with_live(experiment, live)

    def go_live_if_passed(version: ModelVersion) -> None:
        if verdict["passed"] and lock_live(RANKER.key) != live.version:
            verdict.update(passed=False, reason="Another model went live while this one was being trained.")
            version.save(update_fields=["report"])
        if verdict["passed"]:
            make_live(version)

    version = _save(experiment, report, go_live_if_passed, automatic=True)
    return f"{version} {'is live' if verdict['passed'] else 'was saved, and is not live'}. {verdict['reason']}"


def _save(
    experiment: Experiment, report: dict[str, Any], go_live: Callable[[ModelVersion], None], *, automatic: bool = False
) -> ModelVersion:
    def finish(version: ModelVersion) -> None:
        experiment.progress.forbid_cancel()
        go_live(version)

    for line in summary_lines(report):
        experiment.progress.log(line)
    experiment.progress.report(1, 1, "Saving the model")
    examples = experiment.examples
    inherited = frozenset() if experiment.method == "published" else experiment.starter.seen
    parameters = {
        "encoder": experiment.encoder,
        "query_ids": [example.query_id for example in examples],
        "seen": sorted(inherited | {example.query.fingerprint for example in examples}),
    }
    return save_version(
        RANKER.key,
        experiment.method,
        model={"ranker": experiment.ranker.save(), "trained_on": save_grades(examples)},
        parameters=parameters,
        trained_on={name: report["data"][name] for name in ("grades", "queries")},
        report=report,
        automatic=automatic,
        finish=finish,
    )
