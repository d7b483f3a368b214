"""The admin's view of the team: how far it agrees, and how each editor works."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from judging.desk.agreement import LONGEST_LOOK, measure_agreement
from judging.desk.final_grades import open_disagreements
from judging.projects.selection import chosen_project
from judging.projects.wording import ANY_NEWS
from twitrank.people.access import Role, requires

_MOST_ROWS = 100


@requires(Role.ADMIN)
def agreement(request: HttpRequest) -> HttpResponse:
    project = chosen_project(request)
    # Labels are compared twice: on whether a post is news, and on the whole scale where importance was asked.
    news_or_not = project.labels_news and request.GET.get("on") != "importance"
    queries = project.queries.all() if news_or_not else project.queries.filter(rates_importance=True)
    scale = (project.scale[0], ANY_NEWS) if news_or_not else project.scale
    measured = measure_agreement(queries, highest=scale[-1].grade)
    alphas = {
        query: alpha
        for query in queries.only("words", "project")
        if (alpha := measured.by_query.get(query.pk)) and alpha.posts
    }
    values = {query: 1 if alpha.value is None else alpha.value for query, alpha in alphas.items()}
    by_query = [(query, alphas[query]) for query in sorted(values, key=values.__getitem__)]
    context = {
        "project": project,
        "news_or_not": news_or_not,
        "agreement": measured,
        "grades": sum(work.grades for work in measured.editors),
        "model_labelled": any(work.editor.model_labelled for work in measured.editors),
        "editors": measured.editors[:_MOST_ROWS],
        "pairs": measured.pairs[:_MOST_ROWS],
        "page": Paginator(by_query, _MOST_ROWS).get_page(request.GET.get("page")),
        "confusion": [
            (level, [None] * level.grade + row[level.grade : len(scale)])
            for level, row in zip(scale, measured.confusion, strict=False)
        ],
        "scale": scale,
        "longest_look": LONGEST_LOOK,
        "disagreements": open_disagreements(project.queries.all()),
    }
    return render(request, "desk/agreement.html", context)
