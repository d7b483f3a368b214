from twitrank.core.progress import Progress
from twitrank.jobs.registry import SLOW, task


@task("setup.go_live", queue=SLOW)
def go_live(progress: Progress) -> str:
    from ranking.front.golive import steps

    return steps.go_live(progress)
