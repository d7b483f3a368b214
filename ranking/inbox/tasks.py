from twitrank.core.progress import Progress
from twitrank.jobs.registry import OUTGOING, task


@task("inbox.deliver", queue=OUTGOING)
def deliver(progress: Progress, destination_id: int) -> str:
    from ranking.inbox.delivery import deliver_waiting

    return deliver_waiting(progress, destination_id)
