"""A news model's report: the paper's comparisons beside the default."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ranking.registry.kinds import NEWS
from ranking.registry.models import ModelVersion
from twitrank.core.charts import Series, line_chart
from twitrank.people.access import Role, requires
from twitrank.text.languages import LANGUAGES

_DETECTORS = {"single": "Single classifier", "majority": "Majority vote", "pa": "PA vote", "default": "Default"}
_SORTERS = {"default": "Default", "bav": "BAV + VTC", "words": "All words + VTC", "random": "Random"}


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


def _labelled(table: dict[str, Any] | None, labels: dict[str, str]) -> dict[str, Any] | None:
    return table and table | {"rows": [table["systems"][key] | {"label": label} for key, label in labels.items()]}


def _with_plot(table: dict[str, Any] | None) -> dict[str, Any] | None:
    if not table:
        return None
    real = table["real_ranks"]
    series = [Series(row["label"], real, row["ranks"]) for row in table["rows"]] + [Series("Perfect", real, real)]
    return table | {"plot": line_chart("Predicted against real rank", series, "Real rank", "Mean predicted rank")}


@requires(Role.ADMIN)
def report_page(request: HttpRequest, version_id: int | None = None) -> HttpResponse:
    if version_id is None:
        version = news_versions().filter(live=True).first()
    else:
        version = get_object_or_404(news_versions(), pk=version_id)
    context = language_context(request, version)
    report = context.get("report", {})
    context |= {name: _labelled(report.get(name), _DETECTORS) for name in ("detection_marked", "detection_later")}
    context |= {name: _with_plot(_labelled(report.get(name), _SORTERS)) for name in ("sorting_later", "sorting_rated")}
    return render(request, "news/experts/report.html", context)
