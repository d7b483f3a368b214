from twitrank.core.progress import Progress
from twitrank.jobs.registry import QUICK, task


@task("queries.poll_feed", queue=QUICK)
def poll_feed(progress: Progress, feed_id: int) -> str:
    from judging.feeds.polling import poll

    return poll(progress, feed_id)


@task("queries.suggest", queue=QUICK)
def suggest(progress: Progress) -> str:
    from judging.queries.suggesting import job

    return job.suggest(progress)


@task("queries.gather", queue=QUICK)
def gather(progress: Progress, query_ids: list[int]) -> str:
    from judging.queries.gathering import gather_each

    return gather_each(progress, query_ids)


@task("queries.top_up", queue=QUICK)
def top_up(progress: Progress) -> str:
    from judging.queries import gathering

    return gathering.top_up(progress)
