from twitrank.core.progress import Progress
from twitrank.jobs.registry import SLOW, task


@task("posts.expire", queue=SLOW)
def expire(progress: Progress, days: int, daily: bool = False) -> str:
    from twitrank.ops import expiry

    return expiry.expire(progress, days, daily)
