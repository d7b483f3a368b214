"""The admin's view of the team: how far it agrees, and how each editor works."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from judging.desk.agreement import LONGEST_LOOK, measure_agreement
from judging.desk.grades import open_disagreements
from judging.desk.scale import SCALE
from judging.queries.models import Query
from twitrank.people.access import Role, requires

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
