from twitrank.core.progress import Progress
from twitrank.jobs.registry import SLOW, task


@task("evaluation.evaluate", queue=SLOW)
def evaluate(
    progress: Progress, project: int, method: str | None = None, ungraded: str = "skip", upload: int | None = None
) -> str:
    from ranking.evaluation.results import evaluate_and_keep

    return evaluate_and_keep(progress, project, method, ungraded, upload)
