from django.conf import settings

from twitrank.core.progress import Progress
from twitrank.jobs.registry import QUICK, SLOW, task


@task("setup.go_live", queue=SLOW)
def go_live(progress: Progress) -> str:
    from ranking.front.golive import steps

    return steps.go_live(progress)


@task("demo.release", queue=QUICK)
def release_demo_post(progress: Progress) -> None:
    from ranking.front.demo.live import release_next

    if settings.DEMO:  # and not a real site, to which a backup of the demo has brought this job
        release_next(progress)
