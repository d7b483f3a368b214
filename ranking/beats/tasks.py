from django.utils import timezone

from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.jobs.queue import RunAgain
from twitrank.jobs.registry import QUICK, task


@task("beats.alert", queue=QUICK)
def alert(progress: Progress) -> str:
    from ranking.beats.alerts.job import raise_and_send

    return raise_and_send()


@task("beats.brief", queue=QUICK)
def brief(progress: Progress) -> str:
    from ranking.beats.briefings.daily import send_due_briefings

    if due_at := send_due_briefings(timezone.now()):
        raise RunAgain(due_at, gettext("Waiting for the next."))
    return gettext("No beat has a daily briefing.")
