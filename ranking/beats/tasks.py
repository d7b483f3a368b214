from twitrank.core.progress import Progress
from twitrank.jobs.registry import QUICK, task


@task("beats.alert", queue=QUICK)
def alert(progress: Progress) -> str:
    from ranking.beats.alerts.job import raise_and_send

    return raise_and_send()
