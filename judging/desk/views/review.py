"""The admin's review of the posts on which editors differ, or which nobody could tell."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from judging.desk.answers import POST_IS_GONE, SubmittedAnswer
from judging.desk.decisions import decide
from judging.desk.final_grades import candidates_of
from judging.desk.forms import DecisionForm
from judging.desk.models import Answer, Editor
from judging.desk.views.cards import CandidateCard
from judging.projects.selection import chosen_project
from judging.queries.models import Candidate, Query
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.access import Role, current_user, requires
from twitrank.posts.quoted_posts import attach_quoted_posts


@requires(Role.ADMIN)
def review(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _decide(request)
        return redirect(request.get_full_path())
    shown, wanted = request.GET.get("show", ""), request.GET.get("query", "")
    query = get_object_or_404(Query, pk=wanted) if wanted.isdecimal() and len(wanted) < 19 else None
    project = query.project if query else chosen_project(request)
    candidates = candidates_of([query] if query else project.queries.all())
    keys: QuerySet[Any, int]
    if shown == "decided":
        keys = (
            Answer.objects.filter(decides=True, stands=True, candidate__in=candidates)
            .exclude(kind=Answer.Kind.CLEAR)
            .order_by("-pk")
            .values_list("candidate", flat=True)
        )
    else:
        why = Candidate.Review.NOBODY_COULD_TELL if shown == "unsure" else Candidate.Review.DISAGREEMENT
        keys = candidates.filter(review__gt=0, review=why).order_by("query", "pk").values_list("pk", flat=True)
    page = Paginator(keys, 10).get_page(request.GET.get("page"))
    answers = Answer.objects.filter(stands=True).select_related("editor").order_by("decides", "pk")
    found = (
        Candidate.objects.select_related("query__project", "post__account", "known")
        .prefetch_related(Prefetch("answers", answers))
        .in_bulk(list(page))
    )
    attach_quoted_posts([candidate.post for candidate in found.values()])
    cards = [CandidateCard(found[key]) for key in page if key in found]
    return render(
        request, "desk/review.html", {"page": page, "cards": cards, "shown": shown, "project": project, "query": query}
    )


def _decide(request: HttpRequest) -> None:
    form = DecisionForm(request.POST)
    if not form.is_valid():
        raise UserError(gettext("Choose a grade from 0 to 3, or “can’t tell”."))
    submitted = form.decision()
    candidate = candidates_of().select_related("query", "post").filter(pk=submitted.candidate).first()
    try:
        if candidate is None:
            raise UserError(POST_IS_GONE)
        decide(Editor.named(current_user(request).username), candidate.query, submitted, form.cleaned_data["replaces"])
    except UserError as error:
        messages.error(request, gettext("Not saved: {error}", error=error))
    else:
        messages.success(request, f"“{str(candidate.post)[:50]}…” {_outcome(submitted)}")


def _outcome(submitted: SubmittedAnswer) -> str:
    if submitted.kind == "clear":
        return gettext("has no decision now, so the editors’ grades stand.")
    decision = (
        gettext("set aside without a grade")
        if submitted.grade is None
        else gettext("graded {grade}", grade=submitted.grade)
    )
    return gettext("is {decision}. You can change or withdraw that under Decided.", decision=decision)
