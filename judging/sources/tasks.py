import threading

from twitrank.core.progress import Progress
from twitrank.jobs.registry import QUICK, SLOW, stream, task


@task("sources.fetch", queue=QUICK)
def fetch(progress: Progress, platform: str) -> str:
    from judging.sources.poller import work

    return work(progress, platform)


@task("sources.collect_accounts", queue=SLOW)
def collect_accounts(progress: Progress, platform: str, text: str, most: int, posts_each: int, follow: bool) -> str:
    from judging.sources import accounts

    return accounts.collect_accounts(progress, platform, text, most, posts_each, follow)


@task("sources.recheck", queue=SLOW)
def recheck(progress: Progress, platform: str) -> str:
    from judging.sources.rechecks import recheck_everything

    return recheck_everything(progress, platform)


@stream
def follow_bluesky(stop: threading.Event) -> None:
    from judging.sources.stream import run

    run(stop)
