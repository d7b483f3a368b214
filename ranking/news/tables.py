"""The news paper's tables and its figure, from the results of `methods.measures`."""

from dataclasses import replace
from typing import Any

from ranking.learning.significance import holm
from twitrank.core.charts import Chart, Series, line_chart
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.reports.tables import Figure, Row, Table, count

Results = dict[str, Any]

_DETECTORS = {
    "single": gettext_lazy("Single classifier"),
    "majority": gettext_lazy("Majority vote"),
    "pa": gettext_lazy("PA vote"),
    "default": gettext_lazy("Default"),
    "taught": gettext_lazy("Default, taught by labels"),
}
_SORTERS = {
    "default": gettext_lazy("Default"),
    "bav": "BAV + VTC",
    "words": gettext_lazy("All words + VTC"),
    "random": gettext_lazy("Random"),
    "confidence": gettext_lazy("Confidence of the PA vote"),
    "priority": gettext_lazy("Default with urgency"),
    "taught": gettext_lazy("Default, from labels"),
    "bav_taught": gettext_lazy("BAV + VTC, from labels"),
    "words_taught": gettext_lazy("All words + VTC, from labels"),
    "priority_taught": gettext_lazy("Default with urgency from labels"),
}
_DETECTION = {
    "f1": "F1",
    "news_precision": gettext_lazy("Precision on news"),
    "news_recall": gettext_lazy("Recall on news"),
    "other_precision": gettext_lazy("Precision on the rest"),
    "other_recall": gettext_lazy("Recall on the rest"),
    "accuracy": gettext_lazy("Accuracy"),
}
_SORTING = {"within": gettext_lazy("Within an account"), "overall": gettext_lazy("Over all accounts")}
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
    note = gettext("On {posts:,} posts, of which {news:,} count as news.", posts=results["posts"], news=results["news"])
    if against := results.get("against"):
        note += gettext(
            " The intervals are Wilson’s, at 95%. Each p-value is of McNemar’s test against “{detectors}”,"
            " with Holm’s correction.",
            detectors=_DETECTORS[against],
        )
    rows = _rows(results, _DETECTORS, _DETECTION, tested="accuracy")
    return Table(name, title, [gettext("Method"), *_DETECTION.values()], rows, note)


def sorting_table(name: str, title: str, results: Results) -> Table:
    note = gettext(
        "Spearman’s correlation on {posts:,} posts: 1 is the real order, and 0 is chance.", posts=results["posts"]
    )
    if against := results.get("against"):
        note += gettext(
            " The intervals are at 95%. Each p-value is of Williams’s test against “{sorters}”, with Holm’s"
            " correction.",
            sorters=_SORTERS[against],
        )
    has_accounts = results["systems"]["random"]["within"] is not None
    measures = _SORTING if has_accounts else {"overall": _SORTING["overall"]}
    return Table(
        name, title, [gettext("Method"), *measures.values()], _rows(results, _SORTERS, measures, "overall"), note
    )


def rank_chart(name: str, results: Results) -> Chart:
    real, systems = results["real_ranks"], results["systems"]
    series = [Series(_SORTERS[key], real, systems[key]["ranks"]) for key in _PLOTTED if key in systems]
    series.append(Series(gettext("Perfect"), real, results.get("perfect_ranks") or real))
    return replace(
        line_chart(
            gettext("Predicted against real rank"), series, gettext("Real rank"), gettext("Mean predicted rank")
        ),
        name=name,
    )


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
    columns = [
        gettext("Account"),
        gettext("Rank"),
        "PA",
        gettext("Test posts"),
        gettext("Share that is news"),
        gettext("Hours for its latest ten posts"),
    ]
    # xgettext:no-python-format
    note = gettext("The first five and the last five by PA score. The shares have Wilson’s 95% intervals.")
    return Table(name, gettext("Candidates for expert in {language}", language=language), columns, rows, note)
