"""An evaluation's tables and charts, which its page, its files and the terminal all show."""

from typing import Any

from ranking.news import tables as news_tables
from ranking.relevance import plots, tables
from ranking.relevance.summary import summary_lines
from twitrank.core.translation import gettext
from twitrank.reports.tables import as_text
from twitrank.text.languages import LANGUAGES

Report = dict[str, Any]


def is_of_labels(report: Report) -> bool:
    return "languages" in report


def baselines(report: Report) -> dict[str, str]:
    """The systems that the others can be tested against: their labels, by key."""
    return {system["key"]: system["label"] for system in report.get("systems", []) if system["key"] != "ideal"}


def exhibits_of(report: Report, against: str = "model") -> dict[str, Any]:
    if report["message"]:
        return {}
    if is_of_labels(report):
        return {"languages": [_of_language(code, report["languages"][code]) for code in sorted(report["languages"])]}
    return {
        "measures": tables.measures_table(report, against),
        "charts": [plots.headline_chart(report), *plots.charts_by_rank(report)],
        "query_charts": [*plots.charts_against_others(report), *plots.charts_by_query(report)],
        "by_query": [tables.by_query_table(report, measure) for measure in report["measures"]],
    }


def _of_language(code: str, results: Report) -> dict[str, Any]:
    name, sorting, candidates = LANGUAGES[code], results["sorting"], results["candidates"]
    return {
        "name": name,
        "notes": results["notes"],
        "taught_by": results["taught_by"],
        "detection": news_tables.detection_table(
            f"detection-{code}", gettext("Detection in {name}", name=name), results["detection"]
        ),
        "sorting": sorting
        and news_tables.sorting_exhibits(f"importance-{code}", gettext("Importance in {name}", name=name), sorting),
        "candidates": candidates and news_tables.candidates_table(f"candidates-{code}", name, candidates),
    }


def as_lines(report: Report, against: str = "model") -> list[str]:
    if not is_of_labels(report):
        return summary_lines(report, against)
    lines = [report["message"]] if report["message"] else []
    for language in exhibits_of(report).get("languages", []):
        shown = [language["detection"], (language["sorting"] or {}).get("table"), language["candidates"]]
        lines += [line for table in shown if table for line in (*as_text(table), "")] + language["notes"]
    return lines + report["notes"]
