"""A report as lines of text, for a terminal or a job's log."""

from typing import Any


def summary_lines(report: dict[str, Any]) -> list[str]:
    if report["message"]:
        return [report["message"], *report["notes"]]
    measures, systems = report["measures"], report["systems"]
    headline = measures[0]
    rows = [["", *(measure["label"] for measure in measures), f"{headline['label']}, 95% interval", "Top 10 judged"]]
    for system in systems:
        figures = system["measures"]
        interval = "{low:.3f} to {high:.3f}".format(**figures[headline["key"]])
        means = [f"{figures[measure['key']]['mean']:.3f}" for measure in measures]
        rows.append([system["label"], *means, interval, f"{system['judged10']:.0%}"])
    for system in systems:
        if system["key"] not in ("model", "search", "ideal"):
            p_values = [_p_value(system["measures"][measure["key"]]["p_model"]) for measure in measures]
            rows.append([f"p-value, model vs {system['label']}", *p_values, "", ""])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows]
    return [report["protocol"], *table, *report["notes"]]


def _p_value(p: float | None) -> str:
    return "n/a" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"
