"""The admin's view of the team: agreement, and the review of posts on which editors differ."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from judging.desk.agreement import LONGEST_LOOK, measure_agreement
from judging.desk.answering import Given, save_answer
from judging.desk.grades import candidates_of, open_disagreements
from judging.desk.models import Answer, Editor
from judging.desk.scale import GRADES, SCALE
from judging.desk.views.cards import Card
from judging.queries.models import Candidate, Query
from twitrank.errors import UserError
from twitrank.people.access import Role, current_user, requires

_MOST_ROWS = 100


@requires(Role.ADMIN)
def agreement(request: HttpRequest) -> HttpResponse:
    measured = measure_agreement()
    by_query = [
        (query, alpha)
        for query in Query.objects.only("words")
        if (alpha := measured.by_query.get(query.pk)) and alpha.posts
    ]
    by_query.sort(key=lambda row: 1 if row[1].value is None else row[1].value)
    context = {
        "agreement": measured,
        "grades": sum(work.grades for work in measured.editors),
        "model_labelled": any(work.editor.model_labelled for work in measured.editors),
        "editors": measured.editors[:_MOST_ROWS],
        "pairs": measured.pairs[:_MOST_ROWS],
        "page": Paginator(by_query, _MOST_ROWS).get_page(request.GET.get("page")),
        "confusion": [
            (level, [None] * level.grade + row[level.grade :])
            for level, row in zip(SCALE, measured.confusion, strict=True)
        ],
        "scale": SCALE,
        "longest_look": LONGEST_LOOK,
        "disagreements": open_disagreements(),
    }
    return render(request, "desk/agreement.html", context)


@requires(Role.ADMIN)
def review(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _decide(request)
        return redirect(request.get_full_path())
    shown, wanted = request.GET.get("show", ""), request.GET.get("query", "")
    query = get_object_or_404(Query, pk=wanted) if wanted.isdecimal() and len(wanted) < 19 else None
    candidates = candidates_of([query] if query else None)
    keys: QuerySet[Any, int]
    if shown == "decided":
        keys = (
            Answer.objects.filter(decides=True, stands=True, candidate__in=candidates)
            .order_by("-pk")
            .values_list("candidate", flat=True)
        )
    else:
        why = Candidate.Review.NOBODY_COULD_TELL if shown == "unsure" else Candidate.Review.DISAGREEMENT
        keys = candidates.filter(review__gt=0, review=why).order_by("query", "pk").values_list("pk", flat=True)
    page = Paginator(keys, 10).get_page(request.GET.get("page"))
    answers = (
        Answer.objects.filter(stands=True)
        .exclude(kind="clear", note="")
        .select_related("editor")
        .order_by("decides", "pk")
    )
    found = (
        Candidate.objects.select_related("query", "post__account")
        .prefetch_related(Prefetch("answers", answers))
        .in_bulk(list(page))
    )
    cards = [Card(found[key]) for key in page if key in found]
    return render(
        request, "desk/review.html", {"page": page, "cards": cards, "shown": shown, "scale": SCALE, "query": query}
    )


def _decide(request: HttpRequest) -> None:
    key, choice = request.POST.get("candidate", ""), request.POST.get("answer", "")
    if not (key.isdecimal() and len(key) < 19) or choice not in ("cant_tell", *map(str, GRADES)):
        raise UserError("Choose a grade from 0 to 3, or “can’t tell”.")
    candidate = get_object_or_404(candidates_of(), pk=key)
    given = (
        Given(candidate=candidate.pk, kind="cant_tell")
        if choice == "cant_tell"
        else Given(candidate=candidate.pk, grade=int(choice))
    )
    given.note = request.POST.get("note", "")
    save_answer(Editor.named(current_user(request).username), candidate.query, given, decides=True)
    decision = "set aside without a grade" if given.grade is None else f"graded {given.grade}"
    messages.success(request, f"“{str(candidate.post)[:50]}…” is {decision}. You can change that under Decided.")
