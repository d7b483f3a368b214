from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from judging.projects import lifecycle
from judging.projects.forms import NewProjectForm, SettingsForm
from judging.projects.membership import set_members, site_editors
from judging.projects.models import Project
from judging.projects.selection import chosen_project
from twitrank.core.translation import gettext
from twitrank.people.access import Role, requires


@requires(Role.ADMIN)
def project_list(request: HttpRequest) -> HttpResponse:
    Project.first()
    editors = site_editors().filter(role=Role.EDITOR)
    counted = Project.objects.annotate(query_count=Count("queries", filter=Q(queries__deleted_at=None)))
    projects = list(counted.prefetch_related(Prefetch("members", editors)).order_by("pk"))
    projects.sort(key=lambda project: bool(project.archived_at))
    running = [project for project in projects if not project.archived_at]
    idle = [] if any(project.open_to_all for project in running) else editors.exclude(projects__in=running)
    return render(request, "projects/list.html", {"projects": projects, "idle": idle})


@requires(Role.ADMIN)
def new_project(request: HttpRequest) -> HttpResponse:
    form = NewProjectForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "projects/new.html", {"form": form})
    with transaction.atomic():
        if form.cleaned_data.pop("close_first", False):
            set_members(Project.first(), site_editors(), open_to_all=False)
        project = lifecycle.add_project(**form.cleaned_data)
    messages.success(
        request,
        gettext(
            "The project “{project}” is ready. Its guidelines and rules are under Grades, Settings.", project=project
        ),
    )
    return redirect(reverse("queries:list", query={"project": project.pk}))


@requires(Role.ADMIN)
def settings(request: HttpRequest) -> HttpResponse:
    project = chosen_project(request)
    form = SettingsForm(project, request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.save()
        messages.success(request, gettext("The settings are saved."))
        return redirect(project)
    context = {"project": project, "form": form, "can_be_deleted": lifecycle.can_be_deleted(project)}
    return render(request, "projects/settings.html", context)


@requires(Role.ADMIN)
@require_POST
def archive(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project, pk=pk)
    if "back" in request.POST:
        lifecycle.bring_back(project)
        messages.success(request, gettext("“{project}” is running again.", project=project))
    else:
        lifecycle.archive(project)
        messages.success(
            request, gettext("“{project}” is archived. Its grades stay in use, and can be exported.", project=project)
        )
    return redirect(project)


@requires(Role.ADMIN)
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project, pk=pk)
    lifecycle.delete_project(project)
    messages.success(request, gettext("“{project}” is deleted.", project=project))
    return redirect("projects:list")
