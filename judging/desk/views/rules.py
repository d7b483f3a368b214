"""The admin's pages for how queries are graded, closed, deleted and restored."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from judging.desk import query_admin
from judging.desk.forms import ManyQueriesForm, RulesForm
from judging.desk.models import Editor
from judging.desk.workload import workloads
from judging.projects.membership import editors_of
from judging.projects.selection import chosen_project, project_parameter
from judging.queries.models import Query
from twitrank.core.translation import gettext
from twitrank.jobs.models import Job
from twitrank.jobs.started import show_on
from twitrank.people.access import Role, current_user, requires


@requires(Role.ADMIN)
def assignments(request: HttpRequest) -> HttpResponse:
    project = chosen_project(request)
    form = ManyQueriesForm(project, request.POST if request.method == "POST" else None)
    if form.is_valid():
        project.refuse_if_archived()
        _say_saved(request, query_admin.change_rules(list(form.cleaned_data["queries"]), **form.changed_rules()))
        return redirect(request.get_full_path())
    queries = project.queries.order_by("-pk").prefetch_related(Prefetch("assigned", editors_of(project)))
    page = Paginator(queries, 100).get_page(request.GET.get("page"))
    deleted = Query.everything.filter(project=project).exclude(deleted_at=None).order_by("-deleted_at")
    return render(
        request,
        "desk/assignments.html",
        {"project": project, "form": form, "page": page, "loads": workloads(list(page)), "deleted": deleted},
    )


@requires(Role.ADMIN)
def rules(request: HttpRequest, pk: int) -> HttpResponse:
    query = get_object_or_404(Query, pk=pk)
    form = RulesForm(query, request.POST if request.method == "POST" else None)
    if form.is_valid():
        query.project.refuse_if_archived()
        _say_saved(request, query_admin.change_rules([query], **form.changed_rules()))
        return redirect(query)
    return render(request, "desk/rules.html", {"query": query, "form": form})


def _say_saved(request: HttpRequest, job: Job | None) -> None:
    messages.success(
        request,
        gettext("The rules are saved.") + (gettext(" A job is applying them to the candidates.") if job else ""),
    )


@requires(Role.ADMIN)
@require_POST
def close(request: HttpRequest, pk: int) -> HttpResponse:
    query = get_object_or_404(Query, pk=pk)
    query_admin.set_closed(query, "reopen" not in request.POST)
    if query.is_open:
        messages.success(request, gettext("“{query}” is open again.", query=query))
    else:
        messages.success(request, gettext("“{query}” is closed. Its grades stay in use.", query=query))
    return redirect(query)


@requires(Role.ADMIN)
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    query = get_object_or_404(Query.everything, pk=pk)
    if request.method == "POST":
        query_admin.delete_query(query)
        return redirect("desk:delete", pk)
    graders = Editor.objects.filter(answers__candidate__query=query, answers__stands=True, answers__kind="grade")
    context = {
        "query": query,
        "candidates": query.candidates.count(),
        "editors": graders.annotate(grades=Count("answers")).order_by("-grades"),
    }
    return render(request, "desk/delete.html", context)


@requires(Role.ADMIN)
@require_POST
def restore(request: HttpRequest, pk: int) -> HttpResponse:
    query = get_object_or_404(Query.everything, pk=pk)
    query_admin.restore_query(query)
    messages.success(request, gettext("“{query}” is back, with its candidates and grades.", query=query))
    return redirect(query)


@requires(Role.ADMIN)
@require_POST
def purge(request: HttpRequest, pk: int) -> HttpResponse:
    query = get_object_or_404(Query.everything, pk=pk, deleted_at__isnull=False)
    job = query_admin.start_purge(query, current_user(request))
    return show_on(reverse("desk:assignments") + project_parameter(query.project), job)
