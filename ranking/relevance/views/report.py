from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from ranking.registry.gate import measurements_table
from ranking.registry.kinds import RANKER
from ranking.registry.models import ModelVersion
from ranking.registry.versions import versions_of
from ranking.relevance import plots, tables
from twitrank.people.access import Role, requires
from twitrank.reports.downloads import render_report
from twitrank.reports.stored import in_readers_language

QUERIES_A_PAGE = 50
_VERSIONS_OFFERED = 50
_rankers = ModelVersion.objects.filter(kind=RANKER.key).defer("arrays", "parameters")


@requires(Role.ADMIN)
def report_page(request: HttpRequest, pk: int) -> HttpResponseBase:
    version = get_object_or_404(_rankers, pk=pk)
    report = in_readers_language(version.report)
    context = {
        "version": version,
        "report": report,
        "against_live": measurements_table(version),
        "weights_chart": plots.weights_chart(report),
    }
    if not report["message"]:
        context |= {
            "verdict": tables.verdict(report, "model"),
            "measures": tables.measures_table(report, "model"),
            "overview": [plots.headline_chart(report), *plots.learning_charts(report)],
            "by_rank": plots.charts_by_rank(report),
            "by_query": plots.charts_against_others(report),
        }
    return render_report(request, "relevance/report.html", context)


@requires(Role.ADMIN)
def comparison_page(request: HttpRequest) -> HttpResponseBase:
    """The cross-validation of the version asked for, else of the live one, else of the newest."""
    asked = request.GET.get("version", "")
    if asked.isdecimal() and len(asked) < 19:
        version: ModelVersion | None = get_object_or_404(_rankers, pk=asked)
    else:
        version = _rankers.order_by("live", "pk").last()
    context: dict[str, Any] = {"version": version, "versions": versions_of(RANKER.key)[:_VERSIONS_OFFERED]}
    if version and not (report := in_readers_language(version.report))["message"]:
        by_query = tables.published_table(report)
        context |= {
            "report": report,
            "verdict": tables.verdict(report, "newest"),
            "measures": tables.measures_table(report, "newest"),
            "charts": plots.charts_by_query(report),
            "by_query": by_query,
            "query_page": Paginator(by_query.rows, QUERIES_A_PAGE).get_page(request.GET.get("page")),
        }
    return render_report(request, "relevance/comparison.html", context)
