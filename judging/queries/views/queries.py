from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from judging.feeds.headlines import store_news
from judging.feeds.item import Item
from judging.projects.models import Project
from judging.projects.selection import chosen_project, project_parameter, remember
from judging.queries import draws, edits, samples
from judging.queries.forms import PastedHeadlinesForm, PastedQueriesForm, QueryForm
from judging.queries.models import Candidate, Query
from judging.queries.suggestions.review import recent_suggestions
from judging.queries.views.suggestions import report_added
from twitrank.core.plurals import counted
from twitrank.core.translation import gettext
from twitrank.people.access import Role, current_user, requires
from twitrank.posts.keys import time_of
from twitrank.posts.models import StoreState
from twitrank.text.tokens import query_terms
from twitrank.text.unicode import clean_text

DRAWN_A_CLICK = 100

_GRADE_FILTERS = {"waiting": Q(needed__gt=0), **{str(grade): Q(grade=grade) for grade in (3, 2, 1, 0)}}


@requires(Role.ADMIN)
def query_list(request: HttpRequest) -> HttpResponse:
    search = clean_text(request.GET.get("q", "")).strip()[:200]
    project = chosen_project(request)
    queries = project.queries.filter(
        Q(words__icontains=search) | Q(place__icontains=search) | Q(code__icontains=search)
    )
    page = Paginator(queries.order_by("-pk"), 50).get_page(request.GET.get("page"))
    shown = Candidate.objects.filter(query__in=[query.pk for query in page], leads=True).values("query")
    wanted = Q(grade__gte=_lowest_wanted(project))
    counted = shown.annotate(
        posts=Count("*"), done=Count("pk", filter=Q(needed=0)), relevant=Count("pk", filter=wanted)
    )
    by_query = {counts["query"]: counts for counts in counted}
    rows = [(query, by_query.get(query.pk)) for query in page]
    context = {
        "project": project,
        "page": page,
        "rows": rows,
        "search": search,
        "suggested": recent_suggestions().count(),
    }
    return render(request, "queries/list.html", context)


def _lowest_wanted(project: Project) -> int:
    """The grade from which a post is news, or relevant."""
    return 1 if project.labels_news else 2


@requires(Role.ADMIN)
def new_query(request: HttpRequest) -> HttpResponse:
    project, words = chosen_project(request), clean_text(request.GET.get("words", ""))[:500]
    if project.labels_news and request.method == "GET":
        return redirect(reverse("queries:sample") + project_parameter(project))
    initial = {"words": words, "place": edits.place_in(words)}
    form = QueryForm(
        request.POST if request.method == "POST" else None, initial=initial, instance=Query(project=project)
    )
    if not form.is_valid():
        return render(request, "queries/form.html", {"form": form, "project": project})
    query = edits.create_query(**form.cleaned_data, project=project, created_by=current_user(request))
    messages.success(request, gettext("The query is saved."))
    return redirect(query)


@requires(Role.ADMIN)
def edit_query(request: HttpRequest, pk: int) -> HttpResponse:
    query = get_object_or_404(Query, pk=pk)
    edits.refuse_event_queries(query.project)
    form = QueryForm(request.POST if request.method == "POST" else None, instance=query)
    if not form.is_valid():
        graded = query.candidates.filter(grade__isnull=False).exists()
        return render(request, "queries/form.html", {"form": form, "query": query, "graded": graded})
    added, removed = edits.update_query(query, form.changed_data)
    changes = (
        gettext(" Posts added: {added:,}. Ungraded posts removed: {removed:,}.", added=added, removed=removed)
        if added or removed
        else ""
    )
    messages.success(request, gettext("The query is saved.{changes}", changes=changes))
    return redirect(query)


@requires(Role.ADMIN)
def query_page(request: HttpRequest, pk: int) -> HttpResponse:
    query = get_object_or_404(Query, pk=pk)
    remember(request, query.project)
    show = request.GET.get("show", "")
    candidates = query.candidates.filter(_GRADE_FILTERS.get(show, Q()), leads=True)
    listed = candidates.select_related("post__account", "known").order_by("-post")
    page = Paginator(listed, 25).get_page(request.GET.get("page"))
    context: dict[str, Any] = {
        "query": query,
        "project": query.project,
        "editable": not (query.project.labels_news or query.project.archived_at),
        "drawn": query.project.labels_news and query.candidates.filter(source=samples.SOURCE).exists(),
        "lowest_wanted": _lowest_wanted(query.project),
        "page": page,
        "show": show if show in _GRADE_FILTERS else "",
        "filters": _GRADE_FILTERS,
        "terms": () if query.project.labels_news else query_terms(query.words),
        "drawn_a_click": DRAWN_A_CLICK,
    }
    if not (page or context["show"] or query.project.labels_news):
        keys = draws.matches_at_other_times(query)
        context |= {"other_times": keys and (time_of(keys[0]), time_of(keys[-1])), "stored": StoreState.current().posts}
    return render(request, "queries/detail.html", context)


@requires(Role.ADMIN)
@require_POST
def draw_more(request: HttpRequest, pk: int) -> HttpResponse:
    query = get_object_or_404(Query, pk=pk)
    edits.refuse_event_queries(query.project)
    if added := draws.draw_candidates(query, more=DRAWN_A_CLICK):
        messages.success(request, gettext("Added {posts}.", posts=counted(added, "post")))
    else:
        messages.info(request, gettext("No other stored post matches."))
    return redirect(query)


@requires(Role.ADMIN)
def paste(request: HttpRequest) -> HttpResponse:
    project = chosen_project(request)
    form_class = PastedHeadlinesForm if request.POST.get("as") == "headlines" else PastedQueriesForm
    form = form_class(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "queries/paste.html", {"form": form, "project": project})
    if isinstance(form, PastedHeadlinesForm):
        added = store_news(Item(title, outlet="Pasted", site="pasted") for title in form.titles)
        messages.success(request, gettext("Read {headlines}.", headlines=counted(added, "new headline")))
        return redirect("queries:suggested")
    queries = edits.create_queries(form.drafts, project, current_user(request))
    new = sum(query is draft for query, draft in zip(queries, form.drafts, strict=True))
    report_added(request, new, len(queries) - new)
    return redirect("queries:list")
