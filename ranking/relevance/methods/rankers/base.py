"""What every ranker offers."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from ranking.relevance.methods.signals import Signals


class Saved(NamedTuple):
    parameters: dict[str, Any]
    arrays: dict[str, np.ndarray]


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


def best_first(scores: np.ndarray) -> np.ndarray:
    """Ties keep their order, which for a query's candidates is newest first."""
    return np.argsort(-scores, kind="stable")


def sigmoid(values: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(values / 2)
