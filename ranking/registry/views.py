from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from judging.projects.models import Project
from ranking.registry import retraining, training_projects
from ranking.registry.forms import ProjectsForm, RetrainingForm
from ranking.registry.hooks import TRAINERS
from ranking.registry.kinds import KINDS, RANKER, Kind
from ranking.registry.models import ModelVersion, Retraining
from ranking.registry.versions import make_live, previous_live, versions_of, withdraw_live
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.jobs.models import Job
from twitrank.jobs.queue import enqueue
from twitrank.jobs.started import page_of, show_on
from twitrank.people.access import Role, current_user, requires

_VERSIONS_A_PAGE = 12
_versions = ModelVersion.objects.only("kind", "live")


def _section(request: HttpRequest, kind: Kind) -> dict[str, Any]:
    versions = versions_of(kind.key)
    listed = versions.annotate(held_out=F("report__held_out"))
    return {
        "kind": kind,
        "live": versions.filter(live=True).first(),
        "previous": previous_live(kind.key),
        "page": Paginator(listed, _VERSIONS_A_PAGE).get_page(request.GET.get(kind.key)),
        "job": Job.objects.active().filter(task=TRAINERS[kind].name).defer("log", "checkpoint").first(),
    }


def _projects() -> dict[str, Any] | None:
    """None on a site that has one project, unless even that does not train the ranker."""
    if list(Project.objects.values_list("trains_ranker", flat=True)[:2]) in ([], [True]):
        return None
    context = {"all": list(training_projects.relevance_projects())}
    for learned in ModelVersion.objects.filter(kind=RANKER.key, live=True).values_list("parameters", flat=True):
        query_ids = learned.get("query_ids", [])
        context["withdrawn"] = training_projects.withdrawn_projects(query_ids)
        context["unused"] = training_projects.unused_projects(query_ids)
    return context


@requires(Role.ADMIN)
def models_page(request: HttpRequest) -> HttpResponse:
    policy = Retraining.current()
    form = RetrainingForm(request.POST if request.method == "POST" else None, instance=policy)
    if form.is_valid():
        Retraining.objects.update_or_create(pk=1, defaults=form.cleaned_data)
        retraining.schedule_if_due()
        messages.success(request, gettext("Saved."))
        return redirect("registry:models")
    job = Job.objects.filter(key=retraining.JOB_KEY).defer("log", "checkpoint").order_by("pk").last()
    if job and job.is_scheduled and not retraining.is_due():
        job = None  # it will find nothing to do
    context = {
        "sections": [_section(request, kind) for kind in KINDS.values()],
        "form": form,
        "new_grades": retraining.new_grades(Retraining.current()),
        "projects": _projects(),
        "retraining_job": job,
    }
    return render(request, "registry/models.html", context)


@requires(Role.ADMIN)
@require_POST
def choose_projects(request: HttpRequest) -> HttpResponse:
    form = ProjectsForm(request.POST)
    if form.is_valid():
        training_projects.choose(form.cleaned_data["projects"])
        messages.success(request, gettext("Saved. The choice holds from the next training on."))
    else:
        messages.error(request, gettext("One of those projects is gone. Choose again."))
    return redirect("registry:models")


@requires(Role.ADMIN)
@require_POST
def train(request: HttpRequest) -> HttpResponse:
    kind, method = KINDS.get(request.POST.get("kind", "")), request.POST.get("method", "")
    if kind is None or method not in kind.method_names:
        raise UserError(gettext("There is no such kind of model, or no such method for it."))
    job = enqueue(
        TRAINERS[kind],
        title=gettext("Train the {name} ({method})", name=str(kind.name).lower(), method=method),
        key=f"train-{kind.key}-{method}",
        user=current_user(request),
        arguments={"method": method},
    )
    return show_on(page_of(request, "registry:models"), job)


@requires(Role.ADMIN)
@require_POST
def go_live(request: HttpRequest, pk: int) -> HttpResponse:
    """A rollback names its version too, so that a second click goes no further back."""
    version = get_object_or_404(_versions, pk=pk)
    try:
        if not version.live:
            make_live(version)
    except UserError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, gettext("{version} is live.", version=version))
    return redirect("registry:models")


@requires(Role.ADMIN)
@require_POST
def use_starter(request: HttpRequest) -> HttpResponse:
    kind = KINDS.get(request.POST.get("kind", RANKER.key))
    if kind is None:
        raise UserError(gettext("There is no such kind of model."))
    withdraw_live(kind.key)
    messages.success(request, gettext("The site now uses {fallback}.", fallback=kind.fallback))
    return redirect("registry:models")


@requires(Role.ADMIN)
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(_versions, pk=pk)
    if not _versions.filter(pk=pk, live=False).delete()[0]:
        raise UserError(gettext("{version} is live. Make another version live before you delete it.", version=version))
    messages.success(request, gettext("{version} is deleted.", version=version))
    return redirect("registry:models")
