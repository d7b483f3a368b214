"""Groups headlines that report the same event."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from twitrank.text.likeness import Likeness, terms_of
from twitrank.text.tokens import STOP_WORDS

EVENT_SPAN = timedelta(days=3)

_ALIKE = 0.26
_NEIGHBOURS = 20
_SUMMARY_OPENING = 250


class Report(NamedTuple):
    title: str
    summary: str
    time: datetime


def _terms(text: str) -> bytes:
    return terms_of(" ".join(word for word in text.split() if word.lower() not in STOP_WORDS))


def assign_groups(reports: Sequence[Report], settled: Sequence[int] = ()) -> list[int]:
    """For each report, the position of its group's first report. The first ones keep their `settled` groups.

    A report joins a group if it is like one member and not unlike the rest, which keeps a long topic from chaining.
    """
    groups = list(settled)
    if len(reports) == len(groups):
        return groups
    sizes = Counter(groups)
    hours = np.array([report.time.timestamp() / 3600 for report in reports])
    # Outlets word headlines differently, and summaries supply the shared names. But sitemaps have no summaries.
    readings = (
        [report.title for report in reports],
        [f"{report.title} {report.summary[:_SUMMARY_OPENING]}" for report in reports],
    )
    searches = [
        Likeness([_terms(text) for text in texts]).nearest_earlier(len(groups), _NEIGHBOURS, hours, 0.01)
        for texts in readings
    ]
    for position, (by_title, by_summary) in enumerate(zip(*searches, strict=True), len(groups)):
        cosines: dict[int, list[float]] = defaultdict(list)
        for other, cosine in dict(sorted(by_title + by_summary)).items():  # sorted, so the higher of the two stays
            if abs(reports[position].time - reports[other].time) <= EVENT_SPAN:
                cosines[groups[other]].append(cosine)
        fitting = {
            group: max(found)
            for group, found in cosines.items()
            if max(found) >= _ALIKE and sum(found) / min(sizes[group], _NEIGHBOURS) >= _ALIKE / 2
        }
        groups.append(max(fitting, key=fitting.__getitem__, default=position))
        sizes[groups[-1]] += 1
    return groups
