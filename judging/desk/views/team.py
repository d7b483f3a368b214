"""The admin's view of the team: how far it agrees, and how each editor works."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from judging.desk.agreement import LONGEST_LOOK, measure_agreement
from judging.desk.final_grades import open_disagreements
from judging.desk.scale import SCALE
from judging.queries.models import Query
from twitrank.people.access import Role, requires

_MOST_ROWS = 100


@requires(Role.ADMIN)
def agreement(request: HttpRequest) -> HttpResponse:
    measured = measure_agreement()
    alphas = {
        query: alpha
        for query in Query.objects.only("words")
        if (alpha := measured.by_query.get(query.pk)) and alpha.posts
    }
    values = {query: 1 if alpha.value is None else alpha.value for query, alpha in alphas.items()}
    by_query = [(query, alphas[query]) for query in sorted(values, key=values.__getitem__)]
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
