import threading
from functools import partial

from twitrank.core.progress import Progress
from twitrank.jobs.registry import QUICK, SLOW, stream, task
from twitrank.platforms.registry import STREAM_APIS


@task("sources.fetch", queue=QUICK)
def fetch(progress: Progress, platform: str) -> str:
    from judging.sources.poller import poll

    return poll(progress, platform)


@task("sources.collect_accounts", queue=SLOW)
def collect_accounts(progress: Progress, platform: str, text: str, most: int, posts_each: int, follow: bool) -> str:
    from judging.sources import accounts

    return accounts.collect_accounts(progress, platform, text, most, posts_each, follow)


@task("sources.recheck", queue=SLOW)
def recheck(progress: Progress, platform: str) -> str:
    from judging.sources.rechecks import recheck_everything

    return recheck_everything(progress, platform)


def _follow_stream(platform: str, stop: threading.Event) -> None:
    from judging.sources.stream import run

    run(platform, stop)


for _platform in STREAM_APIS:
    stream(partial(_follow_stream, _platform))
