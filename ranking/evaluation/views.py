from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from judging.projects.models import Project
from judging.projects.selection import chosen_project, several_projects
from ranking.evaluation import tasks
from ranking.evaluation.exhibits import baselines, exhibits_of
from ranking.evaluation.forms import EvaluationForm
from ranking.evaluation.models import Evaluation, Run
from ranking.registry.kinds import RANKER
from ranking.registry.versions import versions_of
from ranking.relevance.views.report import QUERIES_A_PAGE
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.jobs.models import Job, JobQuerySet
from twitrank.jobs.queue import enqueue
from twitrank.jobs.uploads import save_upload
from twitrank.people.access import Role, current_user, requires
from twitrank.reports.downloads import render_report
from twitrank.reports.stored import in_readers_language

_RESULTS_OFFERED = 100


def _job_key(project: Project) -> str:
    return f"evaluate-{project.pk}"


def _jobs(project: Project) -> JobQuerySet:
    return Job.objects.filter(key=_job_key(project)).defer("checkpoint")


def _back_to(project_id: int) -> HttpResponse:
    return redirect(reverse("evaluation:page", query={"project": project_id}))


@requires(Role.ADMIN)
def evaluation_page(request: HttpRequest) -> HttpResponseBase:
    """The result asked for, else the job while it runs, else the latest result."""
    project = chosen_project(request)
    results = Evaluation.objects.filter(project=project).order_by("-pk")
    job = None if "result" in request.GET else _jobs(project).order_by("pk").last()
    context: dict[str, Any] = {"project": project, "several": several_projects(), "job": job}
    if not (job and job.is_active):
        context |= _result(request, results) | {
            "results": results.defer("report")[:_RESULTS_OFFERED],
            "runs": Run.objects.filter(project=project).defer("packed").order_by("pk"),
        }
        context["form"] = EvaluationForm(initial=context.get("report") or _live_method())
    shown = {"result": context["result"].pk} if "result" in context else {}
    return render_report(request, "evaluation/page.html", context, project=project.pk, **shown)


def _live_method() -> dict[str, str]:
    live = versions_of(RANKER.key).filter(live=True).only("method").first()
    return {"method": live.method} if live else {}


def _result(request: HttpRequest, results: QuerySet[Evaluation]) -> dict[str, Any]:
    asked = request.GET.get("result", "")
    result = get_object_or_404(results, pk=asked) if asked.isdecimal() and len(asked) < 19 else results.first()
    if result is None:
        return {}
    report = in_readers_language(result.report)
    offered = baselines(report)
    against = request.GET["against"] if request.GET.get("against") in offered else "model"
    context = {"result": result, "report": report, "baselines": offered.items(), "against": against}
    context |= exhibits_of(report, against)
    if by_query := context.get("by_query"):
        context["query_page"] = Paginator(by_query[0].rows, QUERIES_A_PAGE).get_page(request.GET.get("page"))
    return context


@requires(Role.ADMIN)
@require_POST
def start(request: HttpRequest, project_id: int) -> HttpResponse:
    project = get_object_or_404(Project, pk=project_id)
    arguments: dict[str, Any] = {"project": project.pk}
    try:
        if _jobs(project).active().exists():
            raise UserError(gettext("An evaluation is already under way. Start another when it has ended."))
        if not project.labels_news:
            arguments |= _choices(request)
    except UserError as error:
        messages.error(request, str(error))
    else:
        title = (
            gettext("Evaluate “{project}”", project=project) if several_projects() else gettext("Evaluate the rankers")
        )
        enqueue(tasks.evaluate, title=title, key=_job_key(project), user=current_user(request), arguments=arguments)
    return _back_to(project.pk)


def _choices(request: HttpRequest) -> dict[str, Any]:
    form, files = EvaluationForm(request.POST), request.FILES.getlist("runs")
    if not form.is_valid():
        raise UserError(gettext("Choose a ranker, and what becomes of posts without a grade."))
    return form.cleaned_data | {"upload": save_upload((file.name or "", file) for file in files).pk if files else None}


@requires(Role.ADMIN)
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    result = get_object_or_404(Evaluation.objects.defer("report"), pk=pk)
    messages.success(request, gettext("{result} is deleted.", result=result))
    result.delete()
    return _back_to(result.project_id)


@requires(Role.ADMIN)
@require_POST
def remove_run(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run.objects.defer("packed"), pk=pk)
    run.delete()
    messages.success(request, gettext("The run “{run}” is removed. Earlier results still show it.", run=run))
    return _back_to(run.project_id)
