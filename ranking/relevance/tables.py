"""A ranker's report as tables, for its pages, its files and the terminal."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from itertools import product
from typing import Any

from django.urls import reverse

from ranking.learning.significance import holm
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.reports.tables import SIGNIFICANT, Figure, Row, Table, count, p_text, share

RankerReport = dict[str, Any]
System = dict[str, Any]

# The paper's comparison: each measure, with the orders that it is given for.
PUBLISHED_COLUMNS = {
    "ndcg10": ("model", "newest"),
    "dcg10": ("model", "newest", "ideal"),
    "dcg_all": ("model", "newest", "ideal"),
}
_SHORT_NAMES = {"model": gettext_lazy("model"), "newest": gettext_lazy("newest first"), "ideal": gettext_lazy("ideal")}


def systems_by_key(report: RankerReport) -> dict[str, System]:
    return {system["key"]: system for system in report["systems"]}


def corrected_p_values(report: RankerReport, measure: str, against: str) -> dict[str, float]:
    """By system. The tests of one measure against one system are a family. The ideal order is no rival."""
    rivals = (system for system in report["systems"] if system["key"] != "ideal")
    return holm({system["key"]: system["measures"][measure].get(f"p_{against}") for system in rivals})


def with_corrections(report: RankerReport) -> RankerReport:
    """Beside each `p_KEY`, the corrected `holm_KEY`. For programs that read the report."""
    corrected = deepcopy(report)
    rivals = [key for key in systems_by_key(report) if key != "ideal"]
    for measure, against in product((measure["key"] for measure in report["measures"]), rivals):
        p_values = corrected_p_values(report, measure, against)
        for system in corrected["systems"]:
            system["measures"][measure][f"holm_{against}"] = p_values.get(system["key"])
    return corrected


def _spec(measure: str) -> str:
    return ".1f" if measure.startswith("dcg") else ".3f"


def measures_table(report: RankerReport, against: str) -> Table:
    """A row a system, tested against the one whose key is `against`."""
    corrected = {measure["key"]: corrected_p_values(report, measure["key"], against) for measure in report["measures"]}
    rows = []
    for system in report["systems"]:
        figures = []
        for key, p_values in corrected.items():
            found, p = system["measures"][key], p_values.get(system["key"])
            uncorrected = None if p is None else found[f"p_{against}"]
            figures.append(Figure(found["mean"], found["low"], found["high"], p, uncorrected, _spec(key)))
        judged = [share(system["judged10"]), share(system.get("judged"))]
        rows.append(Row(system["label"], figures + judged, stands_out=system["key"] == "model"))
    note = gettext(
        # xgettext:no-python-format
        "Means over {count:,} queries, with 95% intervals. Each p-value is of a paired t-test against"
        " “{label}”, with Holm’s correction for the tests in its column.",
        count=len(report["by_query"]),
        label=systems_by_key(report)[against]["label"],
    )
    columns = [
        gettext("Ranker"),
        *(measure["label"] for measure in report["measures"]),
        gettext("Top ten judged"),
        gettext("All judged"),
    ]
    return Table("measures", gettext("Rankers compared"), columns, rows, note)


def published_table(report: RankerReport) -> Table:
    labels = {measure["key"]: measure["label"] for measure in report["measures"]}
    columns = {
        f"{labels[measure]}, {_SHORT_NAMES[system]}": (measure, system)
        for measure, systems in PUBLISHED_COLUMNS.items()
        for system in systems
    }
    by_loss = sorted(report["by_query"], key=lambda query: query["ndcg10"]["model"] - query["ndcg10"]["newest"])
    note = gettext("The queries on which the model does worst against newest first come first.")
    return _by_query("by-query", gettext("The model and newest first, by query"), by_loss, columns, note)


def by_query_table(report: RankerReport, measure: Mapping[str, str]) -> Table:
    """One measure, with a column for each system."""
    columns = {system["label"]: (measure["key"], system["key"]) for system in report["systems"]}
    return _by_query(
        f"{measure['key']}-by-query", gettext("{label} by query", label=measure["label"]), report["by_query"], columns
    )


def _by_query(
    name: str, title: str, queries: Sequence[dict[str, Any]], columns: Mapping[str, tuple[str, str]], note: str = ""
) -> Table:
    rows = [
        Row(
            f"{query['words']} ({query['project']})" if "project" in query else query["words"],
            [
                count(query["grades"]),
                count(query["relevant"]),
                *(Figure(query[measure][system], spec=_spec(measure)) for measure, system in columns.values()),
            ],
            reverse("queries:detail", args=[query["query_id"]]),
            code="/".join(query[part] for part in ("project", "code") if part in query),
        )
        for query in queries
    ]
    return Table(name, title, [gettext("Query"), gettext("Grades"), gettext("Relevant"), *columns], rows, note)


def verdict(report: RankerReport, against: str) -> str:
    """The model and newest first, by the test that the table shows: `against` is one of the two."""
    measure = report["measures"][0]
    means = {system["key"]: system["measures"][measure["key"]]["mean"] for system in report["systems"]}
    p = corrected_p_values(report, measure["key"], against).get("newest" if against == "model" else "model")
    if p is None or p >= SIGNIFICANT:
        finding = gettext("cannot yet be told apart from")
    else:
        finding = gettext("ranks better than") if means["model"] > means["newest"] else gettext("ranks worse than")
    figures = gettext(
        "{label} {model:.3f} against {newest:.3f}", label=measure["label"], model=means["model"], newest=means["newest"]
    )
    evidence = ", ".join(filter(None, [figures, p_text(p)]))
    sentence = gettext(
        "On queries that it did not learn from, this model {finding} newest first ({evidence}).",
        finding=finding,
        evidence=evidence,
    )
    if "search" not in means:  # a report from before search was measured
        return sentence
    return gettext(
        "{sentence} A reader who types only the query’s words gets {search:.3f}.",
        sentence=sentence,
        search=means["search"],
    )
