from collections.abc import Sequence

from ranking.registry.kinds import NEWS
from ranking.registry.trainers import TRAINERS
from twitrank.core.progress import Progress
from twitrank.jobs.registry import QUICK, SLOW, task


@task("news.train", queue=SLOW)
def train(progress: Progress, method: str = "default", experts: Sequence[str] = ()) -> str:
    from ranking.news import training

    return training.train(progress, method, experts)


@task("news.update_experts", queue=QUICK)
def update_experts(progress: Progress) -> str:
    from ranking.news.training import updates

    return updates.update_experts(progress)


@task("news.score_posts", queue=QUICK)
def score_posts(progress: Progress) -> str:
    from ranking.news.pipeline.run import score_new_posts

    return score_new_posts(progress)


TRAINERS[NEWS] = train
