"""Groups headlines that report the same event."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from twitrank.text.clustering import SinglePassClustering
from twitrank.text.likeness import Likeness, Neighbour, terms_of
from twitrank.text.tokens import STOP_WORDS

EVENT_SPAN = timedelta(days=3)

_ALIKE = 0.26
_NEIGHBOURS = 20
_SUMMARY_OPENING = 250
_GAP_COST = 0.01  # times ln(1 + hours apart)


class FeedReport(NamedTuple):
    title: str
    summary: str
    time: datetime


def _terms(text: str) -> bytes:
    return terms_of(" ".join(word for word in text.split() if word.lower() not in STOP_WORDS))


def assign_groups(reports: Sequence[FeedReport], known_groups: Sequence[int] = ()) -> list[int]:
    """For each report, the index of its group's first report. The first ones keep their `known_groups`."""
    if len(reports) == len(known_groups):
        return list(known_groups)
    hours = np.array([report.time.timestamp() / 3600 for report in reports])

    def nearest(texts: Iterable[str]) -> Iterator[list[Neighbour]]:
        return Likeness(list(map(_terms, texts))).nearest_earlier(len(known_groups), _NEIGHBOURS, hours, _GAP_COST)

    # Outlets word headlines differently, and summaries supply the shared names. But sitemaps have no summaries.
    by_title = nearest(report.title for report in reports)
    by_summary = nearest(f"{report.title} {report.summary[:_SUMMARY_OPENING]}" for report in reports)
    clustering = _HeadlineClustering(reports, known_groups)
    clustering.extend(map(_best_of_both, by_title, by_summary))
    return clustering.labels


def _best_of_both(first: list[Neighbour], second: list[Neighbour]) -> list[Neighbour]:
    """Each neighbour once, with the higher of its cosines, which sorts last."""
    return list(dict(sorted(first + second)).items())


class _HeadlineClustering(SinglePassClustering):
    def __init__(self, reports: Sequence[FeedReport], known_groups: Sequence[int]) -> None:
        super().__init__(known_groups)
        self.times = [report.time for report in reports]

    def fitting(self, row: int, neighbours: list[Neighbour]) -> list[int]:
        """A report must be like one member and not unlike the rest, which keeps a long topic from chaining."""
        cosines = defaultdict(list)
        for other, cosine in neighbours:
            if abs(self.times[row] - self.times[other]) <= EVENT_SPAN:
                cosines[self.labels[other]].append(cosine)
        nearest = {}
        for group, found in cosines.items():
            average = sum(found) / min(len(self.members[group]), _NEIGHBOURS)
            if max(found) >= _ALIKE and average >= _ALIKE / 2:
                nearest[group] = max(found)
        return sorted(nearest, key=lambda group: -nearest[group])
