"""Queries with their signals and grades: what rankers learn from and are measured on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ranking.relevance.methods.records import QueryContext
from ranking.relevance.methods.search.matches import Matches
from ranking.relevance.methods.signals import Signals
from ranking.relevance.methods.signals.candidates import CandidateSet

UNGRADED = -1


class Searched(NamedTuple):
    """What a reader's search for a query's words finds among its candidates."""

    matches: Matches
    rows: np.ndarray  # of each match among the candidates
    signals_of: Callable[[CandidateSet], Signals]


@dataclass(frozen=True)
class Example:
    """One query's candidates, newest first. Signals are computed over all of them, graded or not."""

    query_id: int
    code: str
    query: QueryContext
    signals: Signals
    grades: np.ndarray
    candidate_ids: np.ndarray
    copy_keys: np.ndarray
    searched: Searched | None = None  # only where it is to be measured

    @property
    def graded(self) -> np.ndarray:
        return np.flatnonzero(self.grades != UNGRADED)

    @property
    def has_varied_grades(self) -> bool:
        """Only grades that differ say which post should come first."""
        return len(np.unique(self.grades[self.graded])) > 1

    @property
    def weights(self) -> np.ndarray:
        """For the graded posts. Copies share one weight, so that a much-repeated post cannot outvote the rest."""
        _, group, sizes = np.unique(self.copy_keys[self.graded], return_inverse=True, return_counts=True)
        return 1 / sizes[group]

    def with_grades_of(self, kept: np.ndarray) -> "Example":
        """With only the grades that a mask keeps."""
        return replace(self, grades=np.where(kept, self.grades, UNGRADED))
