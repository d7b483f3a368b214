from twitrank.jobs.registry import SLOW, task
from twitrank.progress import Progress


@task("posts.expire", queue=SLOW)
def expire(progress: Progress, days: int, daily: bool = False) -> str:
    from twitrank.posts import expiry

    return expiry.expire(progress, days, daily)
