"""The admin's page for reopening stale grades. It says what would happen before anything does."""

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from judging.desk import reopening
from judging.desk.forms import ReopenForm
from judging.desk.models import Reopening
from judging.projects.models import Project
from judging.projects.selection import chosen_project, project_parameter
from judging.queries.models import Query
from twitrank.jobs.started import show_on
from twitrank.people.access import Role, current_user, requires

_LISTED = 20


@requires(Role.ADMIN)
def reopen(request: HttpRequest) -> HttpResponse:
    wanted = request.GET.get("queries", "")
    query = get_object_or_404(Query, pk=wanted) if wanted.isdecimal() and len(wanted) < 19 else None
    project = query.project if query else chosen_project(request)
    form = ReopenForm(project, request.POST if request.method == "POST" else None, [query] if query else [])
    earlier = project.reopenings.select_related("by").annotate(query_count=Count("queries")).order_by("-pk")
    context = {"project": project, "form": form, "reopenings": earlier[:_LISTED]}
    if form.is_valid():
        queries, before = form.chosen_queries(), form.before()
        if "confirmed" in request.POST:
            return show_on(_page(project), reopening.start_reopening(project, queries, before, current_user(request)))
        grades = reopening.stale_answers(queries, before).exclude(grade=None)
        context["found"] = grades.aggregate(
            grades=Count("pk"),
            posts=Count("candidate", distinct=True),
            queries=Count("candidate__query", distinct=True),
        )
    return render(request, "desk/reopen.html", context)


@requires(Role.ADMIN)
@require_POST
def undo_reopening(request: HttpRequest, pk: int) -> HttpResponse:
    undone = get_object_or_404(Reopening, pk=pk)
    return show_on(_page(undone.project), reopening.start_undo(undone, current_user(request)))


def _page(project: Project) -> str:
    return reverse("desk:reopen") + project_parameter(project)
