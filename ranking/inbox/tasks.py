from twitrank.core.progress import Progress
from twitrank.jobs.registry import QUICK, task


@task("inbox.deliver", queue=QUICK)
def deliver(progress: Progress, destination_id: int) -> str:
    from ranking.inbox.delivery import deliver_waiting

    return deliver_waiting(progress, destination_id)
