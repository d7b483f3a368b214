"""The news paper's tables and its figure, from the results of `methods.measures`."""

from dataclasses import replace
from typing import Any

from ranking.learning.significance import holm
from twitrank.core.charts import Chart, Series, line_chart
from twitrank.reports.tables import Figure, Row, Table, count

Results = dict[str, Any]

_DETECTORS = {
    "single": "Single classifier",
    "majority": "Majority vote",
    "pa": "PA vote",
    "default": "Default",
    "taught": "Default, taught by labels",
}
_SORTERS = {
    "default": "Default",
    "bav": "BAV + VTC",
    "words": "All words + VTC",
    "random": "Random",
    "confidence": "Confidence of the PA vote",
    "priority": "Default with urgency",
    "taught": "Default, from labels",
    "bav_taught": "BAV + VTC, from labels",
    "words_taught": "All words + VTC, from labels",
    "priority_taught": "Default with urgency from labels",
}
_DETECTION = {
    "f1": "F1",
    "news_precision": "Precision on news",
    "news_recall": "Recall on news",
    "other_precision": "Precision on the rest",
    "other_recall": "Recall on the rest",
    "accuracy": "Accuracy",
}
_SORTING = {"within": "Within an account", "overall": "Over all accounts"}
_PLOTTED = ("default", "bav", "words", "random", "taught")


def _rows(results: Results, labels: dict[str, str], measures: dict[str, str], tested: str) -> list[Row]:
    systems = results["systems"]
    corrected = holm({key: system.get("p") for key, system in systems.items()})

    def figure(key: str, measure: str) -> Figure:
        system = systems[key]
        low, high = system.get("intervals", {}).get(measure, (None, None))
        p_values = (corrected.get(key), system.get("p")) if measure == tested else (None, None)
        return Figure(system[measure], low, high, *p_values)

    return [
        Row(label, [figure(key, measure) for measure in measures], stands_out=key == results.get("against"))
        for key, label in labels.items()
        if key in systems
    ]


def detection_table(name: str, title: str, results: Results) -> Table:
    note = f"On {results['posts']:,} posts, of which {results['news']:,} count as news."
    if against := results.get("against"):
        note += (
            f" The intervals are Wilson’s, at 95%. Each p-value is of McNemar’s test against “{_DETECTORS[against]}”,"
            " with Holm’s correction."
        )
    rows = _rows(results, _DETECTORS, _DETECTION, tested="accuracy")
    return Table(name, title, ["Method", *_DETECTION.values()], rows, note)


def sorting_table(name: str, title: str, results: Results) -> Table:
    note = f"Spearman’s correlation on {results['posts']:,} posts: 1 is the real order, and 0 is chance."
    if against := results.get("against"):
        note += (
            f" The intervals are at 95%. Each p-value is of Williams’s test against “{_SORTERS[against]}”,"
            " with Holm’s correction."
        )
    has_accounts = results["systems"]["random"]["within"] is not None
    measures = _SORTING if has_accounts else {"overall": _SORTING["overall"]}
    return Table(name, title, ["Method", *measures.values()], _rows(results, _SORTERS, measures, "overall"), note)


def rank_chart(name: str, results: Results) -> Chart:
    real, systems = results["real_ranks"], results["systems"]
    series = [Series(_SORTERS[key], real, systems[key]["ranks"]) for key in _PLOTTED if key in systems]
    series.append(Series("Perfect", real, results.get("perfect_ranks") or real))
    return replace(line_chart("Predicted against real rank", series, "Real rank", "Mean predicted rank"), name=name)


def sorting_exhibits(name: str, title: str, results: Results) -> dict[str, Table | Chart]:
    """For news/experts/_sorting.html."""
    return {"table": sorting_table(name, title, results), "chart": rank_chart(name, results)}


def candidates_table(name: str, language: str, candidates: list[dict[str, Any]]) -> Table:
    rows = [
        Row(
            each["name"],
            [
                *(count(each["rank"]), Figure(each["pa"]), count(each["labelled"])),
                *(Figure(*each["news"]), Figure(each["hours"], spec=",.1f")),
            ],
        )
        for each in candidates
    ]
    columns = ["Account", "Rank", "PA", "Test posts", "Share that is news", "Hours for its latest ten posts"]
    note = "The first five and the last five by PA score. The shares have Wilson’s 95% intervals."
    return Table(name, f"Candidates for expert in {language}", columns, rows, note)
