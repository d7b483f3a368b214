"""Which project an admin's page is about."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from judging.projects.models import Project

_REMEMBERED = "project"


def chosen_project(request: HttpRequest) -> Project:
    """The one that the form or the address names, or else the one that the admin looked at last.

    A form never goes by the last one, which another tab may have changed. If it names none, its page was made while
    the site had only its first project.
    """
    if named := request.POST.get("project") or request.GET.get("project"):
        project = get_object_or_404(Project, pk=named if named.isdecimal() and len(named) < 19 else 0)
        remember(request, project)
        return project
    last = request.session.get(_REMEMBERED) if request.method != "POST" else None
    return (last and Project.objects.filter(pk=last).first()) or Project.first()


def remember(request: HttpRequest, project: Project) -> None:
    if request.session.get(_REMEMBERED) != project.pk:
        request.session[_REMEMBERED] = project.pk


def several_projects() -> bool:
    """Until there are, no page speaks of projects."""
    return Project.objects.all()[1:].exists()


def project_parameter(project: Project) -> str:
    """What to put after an address, so that it leads to this project."""
    return f"?project={project.pk}" if several_projects() else ""
