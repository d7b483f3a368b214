from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ranking.registry.kinds import RANKER
from ranking.registry.models import ModelVersion
from ranking.registry.versions import versions_of
from ranking.relevance.views import plots
from twitrank.people.access import Role, requires

_SIGNIFICANT = 0.05
_QUERIES_A_PAGE = 50
_VERSIONS_OFFERED = 50
_PER_QUERY = {"dcg10": "DCG@10", "dcg_all": "DCG over all positions", "ndcg10": "nDCG@10"}
_rankers = ModelVersion.objects.filter(kind=RANKER.key).defer("arrays", "parameters")


def _p_value(p: float | None) -> str:
    return "" if p is None else "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _table(report: plots.RankerReport, against: str) -> list[dict[str, Any]]:
    """A row a ranker, with the p-value named by `against` in each cell."""
    rows = []
    for system in report["systems"]:
        figures = [system["measures"][measure["key"]] for measure in report["measures"]]
        cells = [each | {"p": _p_value(each[against]), "digits": 3 if each["mean"] <= 1 else 1} for each in figures]
        rows.append({"system": system, "cells": cells})
    return rows


def _verdict(report: plots.RankerReport) -> str:
    measure = report["measures"][0]
    figures = {system["key"]: system["measures"][measure["key"]] for system in report["systems"]}
    model, newest, p = figures["model"]["mean"], figures["newest"]["mean"], figures["model"]["p_newest"]
    if p is None or p >= _SIGNIFICANT:
        finding = "cannot yet be told apart from"
    else:
        finding = "ranks better than" if model > newest else "ranks worse than"
    evidence = ", ".join(filter(None, [f"{measure['label']} {model:.3f} against {newest:.3f}", _p_value(p)]))
    verdict = f"On queries that it did not learn from, this model {finding} newest first ({evidence})."
    if "search" not in figures:  # a report from before search was measured
        return verdict
    return f"{verdict} A reader who types only the query’s words gets {figures['search']['mean']:.3f}."


@requires(Role.ADMIN)
def report_page(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(_rankers, pk=pk)
    report = version.report
    context = {"version": version, "report": report, "weights_chart": plots.weights_chart(report)}
    if not report["message"]:
        context |= {
            "verdict": _verdict(report),
            "rows": _table(report, "p_model"),
            "overview": [plots.headline_chart(report), plots.learning_chart(report)],
            "by_rank": plots.charts_by_rank(report),
            "by_query": plots.charts_against_others(report),
        }
    return render(request, "relevance/report.html", context)


@requires(Role.ADMIN)
def comparison_page(request: HttpRequest) -> HttpResponse:
    """The cross-validation of the version asked for, else of the live one, else of the newest."""
    asked = request.GET.get("version", "")
    if asked.isdecimal() and len(asked) < 19:
        version: ModelVersion | None = get_object_or_404(_rankers, pk=asked)
    else:
        version = _rankers.order_by("live", "pk").last()
    context: dict[str, Any] = {"version": version, "versions": versions_of(RANKER.key)[:_VERSIONS_OFFERED]}
    if version and not (report := version.report)["message"]:
        by_loss = sorted(report["by_query"], key=lambda query: query["ndcg10"]["model"] - query["ndcg10"]["newest"])
        context |= {
            "report": report,
            "verdict": _verdict(report),
            "rows": _table(report, "p_newest"),
            "charts": [plots.chart_by_query(report, key, label) for key, label in _PER_QUERY.items()],
            "page": Paginator(by_loss, _QUERIES_A_PAGE).get_page(request.GET.get("page")),
        }
    return render(request, "relevance/comparison.html", context)
