from collections.abc import Sequence

from ranking.news.training.pins_and_bans import refuse_banned_experts
from ranking.registry.hooks import GO_LIVE_CHECKS, TRAINERS
from ranking.registry.kinds import NEWS
from twitrank.core.progress import Progress
from twitrank.jobs.registry import QUICK, SLOW, task


@task("news.train", queue=SLOW)
def train(progress: Progress, method: str = "default", experts: Sequence[str] = ()) -> str:
    from ranking.news.training import trainer

    return trainer.train(progress, method, experts)


@task("news.update_experts", queue=QUICK)
def update_experts(progress: Progress) -> str:
    from ranking.news.training import expert_updates

    return expert_updates.update_experts(progress)


@task("news.score_posts", queue=QUICK)
def score_posts(progress: Progress) -> str:
    from ranking.news.pipeline.steps import score_new_posts

    return score_new_posts(progress)


TRAINERS[NEWS] = train
GO_LIVE_CHECKS[NEWS] = refuse_banned_experts
