from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ranking.front.golive import steps
from twitrank.core.errors import UserError
from twitrank.jobs.models import Job, JobState
from twitrank.people.access import Role, current_user, requires


@requires(Role.ADMIN)
def go_live(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        try:
            steps.start(current_user(request))
        except UserError as error:
            messages.error(request, str(error))
        return redirect("golive:page")
    job = Job.objects.filter(key=steps.JOB_KEY).order_by("pk").last()
    context = {"job": job, "steps": steps.STEPS, "finished": _steps_finished(job), "source": steps.LIVE_SOURCE.label}
    return render(request, "golive/page.html", context)


def _steps_finished(job: Job | None) -> int:
    if job is None:
        return 0
    return len(steps.STEPS) if job.state == JobState.DONE else job.checkpoint.get("step", 0)
