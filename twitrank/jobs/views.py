from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.jobs import queue
from twitrank.jobs.models import Job, JobState
from twitrank.jobs.started import page_of
from twitrank.people.access import Role, requires


@requires(Role.ADMIN)
def job_list(request: HttpRequest) -> HttpResponse:
    jobs = Job.objects.select_related("created_by").defer("log", "checkpoint", "arguments").order_by("-pk")
    state = request.GET.get("state", "")
    if state in JobState.values:
        jobs = jobs.filter(state=state)
    page = Paginator(jobs, 50).get_page(request.GET.get("page"))
    return render(request, "jobs/list.html", {"page": page, "state": state, "states": JobState.choices})


@requires(Role.ADMIN)
def job_page(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "jobs/job.html", {"job": get_object_or_404(Job, pk=pk)})


@requires(Role.ADMIN)
@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    if not queue.cancel(job) and job.state != JobState.CANCELLED:
        messages.error(request, gettext("It is too late to cancel this job."))
    return redirect(page_of(request, job.get_absolute_url()))


@requires(Role.ADMIN)
@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    try:
        queue.retry(job)
    except UserError as error:
        messages.error(request, str(error))
    return redirect(page_of(request, job.get_absolute_url()))
