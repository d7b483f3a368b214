from typing import Any

from django.template import Library

from judging.projects import selection
from judging.projects.models import Project

register = Library()
register.simple_tag(selection.several_projects)
register.simple_tag(selection.project_parameter)


@register.inclusion_tag("projects/_switch.html")
def project_switch(project: Project) -> dict[str, Any]:
    """Says which project a page is about, and opens the same page for another."""
    projects = list(Project.objects.only("name", "archived_at").order_by("pk"))
    projects.sort(key=lambda each: bool(each.archived_at))
    return {"project": project, "projects": projects if len(projects) > 1 else []}


@register.inclusion_tag("projects/_select.html", takes_context=True)
def project_select(context: dict[str, Any]) -> dict[str, Any]:
    """For a form that makes an event query outside any project's pages."""
    if not selection.several_projects():
        return {}
    projects = Project.objects.filter(asks=Project.Asks.RELEVANCE, archived_at=None).order_by("pk")
    return {"projects": projects, "project": selection.chosen_project(context["request"])}
