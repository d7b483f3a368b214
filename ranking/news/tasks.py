import threading
from collections.abc import Sequence

from django.db import connection

from ranking.news.training.pins_and_bans import refuse_banned_experts
from ranking.registry.hooks import GO_LIVE_CHECKS, TRAINERS
from ranking.registry.kinds import NEWS
from twitrank.core.progress import Progress
from twitrank.jobs.registry import QUICK, SLOW, stream, task

_SECONDS_BETWEEN_CHECKS = 60


@task("news.train", queue=SLOW)
def train(progress: Progress, method: str | None = None, experts: Sequence[str] = (), force: bool = False) -> str:
    from ranking.news.training import trainer

    return trainer.train(progress, method, experts, force)


@task("news.update_experts", queue=QUICK)
def update_experts(progress: Progress) -> str:
    from ranking.news.training import expert_updates

    return expert_updates.update_experts(progress)


@task("news.score_posts", queue=QUICK)
def score_posts(progress: Progress) -> str:
    from ranking.news.event_queries import suggest_queries
    from ranking.news.pipeline.steps import score_new_posts

    result = score_new_posts(progress)
    suggest_queries()
    return result


@task("news.score_oldest", queue=SLOW)
def score_oldest(progress: Progress) -> str:
    from ranking.news.pipeline.steps import score_oldest_posts

    return score_oldest_posts(progress)


@stream
def watch_for_a_new_starter(stop: threading.Event) -> None:
    """After an upgrade, or the restore of an older backup, the stored posts are scored without anybody asking."""
    from ranking.news.pipeline import backlog

    while not stop.is_set():
        backlog.wake_if_the_starter_is_new()
        connection.close()
        stop.wait(_SECONDS_BETWEEN_CHECKS)


TRAINERS[NEWS] = train
GO_LIVE_CHECKS[NEWS] = refuse_banned_experts
