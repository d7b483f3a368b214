from ranking.registry.kinds import RANKER
from ranking.registry.trainers import RETRAINERS, TRAINERS
from twitrank.core.progress import Progress
from twitrank.jobs.registry import QUICK, SLOW, task


@task("relevance.train", queue=SLOW)
def train(progress: Progress, method: str = "logistic") -> str:
    from ranking.relevance import training

    return training.train(progress, method)


@task("relevance.retrain", queue=SLOW)
def retrain(progress: Progress) -> str:
    from ranking.registry.retraining import retrain_if_due
    from ranking.relevance import training

    return retrain_if_due(progress, training.retrain)


@task("relevance.reorder_query", queue=QUICK)
def reorder_query(progress: Progress, query_id: int) -> None:
    from ranking.relevance.ordering import reorder

    reorder(progress, query_id)


@task("relevance.reorder_all", queue=QUICK)
def reorder_all(progress: Progress) -> None:
    from ranking.relevance import ordering

    ordering.reorder_all(progress)


@task("relevance.compute_vectors", queue=SLOW)
def compute_vectors(progress: Progress) -> str:
    from ranking.relevance.vector_job import compute_missing

    return compute_missing(progress)


TRAINERS[RANKER] = train
RETRAINERS[RANKER] = retrain
