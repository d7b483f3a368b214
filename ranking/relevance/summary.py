"""A report as lines of text, for a terminal or a job's log."""

from ranking.relevance.tables import RankerReport, measures_table
from twitrank.reports.tables import as_text


def summary_lines(report: RankerReport, against: str = "model") -> list[str]:
    if report["message"]:
        return [report["message"], *report["notes"]]
    return [*as_text(measures_table(report, against)), report["protocol"], *report["notes"]]
