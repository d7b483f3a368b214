"""Training a ranker, which then goes through the gate. `train` and `retrain` are also jobs."""

from ranking.learning.model_format import UnreadableModel
from ranking.registry.gate import REPLACES_UNREADABLE, decide, outcome, why_asked
from ranking.registry.kinds import RANKER
from ranking.registry.models import ModelVersion
from ranking.registry.training_projects import withdrawn_projects
from ranking.registry.versions import save_version
from ranking.relevance.evaluation import Experiment
from ranking.relevance.live_ranker import LiveModel, live_model
from ranking.relevance.promotion import compare_with_live, save_grades
from ranking.relevance.starters import current_starter
from ranking.relevance.summary import summary_lines
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext


def train(progress: Progress, method: str | None = None, force: bool = False) -> str:
    """By hand. `method` is None unless somebody named one."""
    try:
        asked, live = why_asked(RANKER.key, method, force=force), live_model()
    except UnreadableModel:
        asked, live = REPLACES_UNREADABLE, LiveModel(*current_starter())
    experiment = Experiment(method or RANKER.default_method, progress, thinned=True)
    version = _compare_and_save(experiment, live, asked=asked)
    return outcome(version, gettext("It was trained on {data_summary}.", data_summary=version.data_summary))


def retrain(progress: Progress) -> str:
    """By itself, and by the live model's method."""
    live = live_model()
    experiment = Experiment(live.ranker.method, progress, thinned=True)
    if not experiment.examples:
        return gettext("No query has posts with different grades yet, so the ranker stays as it is.")
    return outcome(_compare_and_save(experiment, live, automatic=True))


def _compare_and_save(
    experiment: Experiment, live: LiveModel, *, asked: str = "", automatic: bool = False
) -> ModelVersion:
    report = experiment.report()
    verdict = compare_with_live(experiment, live)
    if not asked and withdrawn_projects(live.query_ids):
        asked = gettext("It went live because the live ranker learned from a project that no longer trains it.")

    def finish(version: ModelVersion) -> None:
        experiment.progress.forbid_cancel()
        decide(version, verdict, asked)

    for line in summary_lines(report):
        experiment.progress.log(line)
    experiment.progress.report(1, 1, gettext("Saving the model"))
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
