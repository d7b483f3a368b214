"""A news model's report: the paper's comparisons beside the default."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from ranking.news.tables import detection_table, sorting_exhibits
from ranking.registry.gate import measurements_table
from ranking.registry.kinds import NEWS
from ranking.registry.models import ModelVersion
from twitrank.core.translation import gettext_lazy
from twitrank.people.access import Role, requires
from twitrank.reports.downloads import render_report
from twitrank.text.languages import LANGUAGES

_DETECTIONS = {
    "detection_marked": gettext_lazy("Detection, on editors’ marks"),
    "detection_later": gettext_lazy("Detection, on later posts"),
}
_SORTINGS = {
    "sorting_later": gettext_lazy("Importance, on later posts"),
    "sorting_rated": gettext_lazy("Importance, on editors’ ratings"),
}


def news_versions() -> QuerySet[ModelVersion]:
    return ModelVersion.objects.filter(kind=NEWS.key).defer("arrays")


def language_context(request: HttpRequest, version: ModelVersion | None) -> dict[str, Any]:
    """The part of a version's report for the language asked for, or else for its first."""
    if version is None:
        return {}
    reports = version.report["languages"]
    language = asked if (asked := request.GET.get("language", "")) in reports else min(reports)
    return {
        "version": version,
        "language": language,
        "language_name": LANGUAGES[language],
        "languages": [(code, LANGUAGES[code]) for code in sorted(reports)],
        "lacking": [(LANGUAGES[code], lack, code in reports) for code, lack in version.report["lacking"].items()],
        "report": reports[language],
        "trained_at": datetime.fromisoformat(reports[language]["trained_at"]),
    }


@requires(Role.ADMIN)
def report_page(request: HttpRequest, version_id: int | None = None) -> HttpResponseBase:
    if version_id is None:
        version = news_versions().filter(live=True).first()
    else:
        version = get_object_or_404(news_versions(), pk=version_id)
    context = language_context(request, version)
    report = context.get("report", {})
    for titles, exhibit in ((_DETECTIONS, detection_table), (_SORTINGS, sorting_exhibits)):
        context |= {key: exhibit(key.replace("_", "-"), titles[key], report[key]) for key in titles if key in report}
    context["against_live"] = version and measurements_table(version)
    return render_report(request, "news/experts/report.html", context)
