from twitrank.core.progress import Progress
from twitrank.jobs.registry import QUICK, task


@task("queries.poll_feed", queue=QUICK)
def poll_feed(progress: Progress, feed_id: int) -> str:
    from judging.feeds.poller import poll

    return poll(progress, feed_id)
