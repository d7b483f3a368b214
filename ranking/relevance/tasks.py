from ranking.registry.hooks import RETRAINERS, TRAINERS
from ranking.registry.kinds import RANKER
from twitrank.core.progress import Progress
from twitrank.jobs.registry import QUICK, SLOW, task


@task("relevance.train", queue=SLOW)
def train(progress: Progress, method: str | None = None, force: bool = False) -> str:
    from ranking.relevance import training

    return training.train(progress, method, force)


@task("relevance.retrain", queue=SLOW)
def retrain(progress: Progress) -> str:
    from ranking.registry.retraining import retrain_if_due
    from ranking.relevance import training

    return retrain_if_due(progress, training.retrain)


@task("relevance.reorder_query", queue=QUICK)
def reorder_query(progress: Progress, query_id: int) -> None:
    from ranking.relevance.desk_order import reorder

    reorder(progress, query_id)


@task("relevance.reorder_all", queue=QUICK)
def reorder_all(progress: Progress) -> None:
    from ranking.relevance import desk_order

    desk_order.reorder_all(progress)


@task("relevance.compute_vectors", queue=SLOW)
def compute_vectors(progress: Progress) -> str:
    from ranking.relevance.live_ranker import live_model
    from ranking.relevance.vectors import compute_missing

    return compute_missing(live_model().encoder, progress)


TRAINERS[RANKER] = train
RETRAINERS[RANKER] = retrain
