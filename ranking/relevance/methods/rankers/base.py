"""What every ranker offers."""

from typing import NamedTuple, Protocol

import numpy as np

from ranking.learning.model_format import Saved
from ranking.relevance.methods.signals import Signals


class Explanation(NamedTuple):
    """For some posts and each named signal: its value against the average post's, and what that adds to the score."""

    signals: tuple[str, ...]
    values: np.ndarray
    contributions: np.ndarray


class Ranker(Protocol):
    method: str

    def scores(self, signals: Signals) -> np.ndarray:
        """One a post; higher is better. Scores compare only within a query."""

    def explain(self, signals: Signals) -> Explanation: ...

    def save(self) -> Saved: ...
