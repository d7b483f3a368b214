"""Single-pass clustering: texts arrive in order, and each joins a cluster of earlier ones or starts its own.

scikit-learn's clusterers start afresh on every call, where these must keep the clusters that readers have seen.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping

from twitrank.text.likeness import Neighbour


def successor(label: int, merged: Mapping[int, int]) -> int:
    """The cluster that has this one's members, given each that was merged away with the one that took it in."""
    while label in merged:
        label = merged[label]
    return label


class SinglePassClustering(ABC):
    """Texts are known by their row, and clusters by a label. A subclass gives the rule for joining."""

    def __init__(self, known_labels: Iterable[int]) -> None:
        """The first rows have their clusters already."""
        self.labels: list[int] = []
        self.members: defaultdict[int, list[int]] = defaultdict(list)
        self.merged: dict[int, int] = {}  # each cluster that was merged away, with the one that has its members
        for label in known_labels:
            self._add(label)

    @abstractmethod
    def fitting(self, row: int, neighbours: list[Neighbour]) -> list[int]:
        """The clusters that the text could join, best first."""

    def new_label(self, row: int) -> int:
        return row

    def joined(self, row: int, runners_up: list[int]) -> None:  # noqa: B027
        """Called once a text has joined a cluster, with the others that it would have fitted."""

    def extend(self, neighbours_by_row: Iterable[list[Neighbour]]) -> None:
        """Cluster the remaining rows, given each one's nearest earlier rows."""
        for row, neighbours in enumerate(neighbours_by_row, len(self.labels)):
            if fitting := self.fitting(row, neighbours):
                self._add(fitting[0])
                self.joined(row, fitting[1:])
            else:
                self._add(self.new_label(row))
        self.merged = {gone: successor(gone, self.merged) for gone in self.merged}

    def merge(self, gone: int, kept: int) -> None:
        for row in self.members[gone]:
            self.labels[row] = kept
        self.members[kept] += self.members.pop(gone)
        self.merged[gone] = kept

    def _add(self, label: int) -> None:
        self.members[label].append(len(self.labels))
        self.labels.append(label)
