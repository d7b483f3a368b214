"""Ordinal logistic regression in which every query has thresholds of its own.

One set of weights predicts "at least 1", "at least 2" and "3". The thresholds soak up how rich a query is and how
strict its editor, so the weights learn only what orders posts within a query.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.rankers.base import sigmoid
from ranking.relevance.methods.records import TOP_GRADE
from ranking.relevance.methods.signals.reasons import GROUP_OF

_LEVELS = np.arange(1, TOP_GRADE + 1)
_LEVEL_WEIGHTS = np.array([0.5, 1, 1])
# How firmly weights are held to the prior, per standard deviation of a signal. A grade pulls with about 0.3.
_STRENGTH, _STRENGTH_IF_LEARNED = 500, 2000
_SMALLEST_SPREAD = 0.02
_TOPICAL = {"match", "feedback", "burst", "time", "meaning"}
_CARRIED_OVER = 0.7
_LOOSENING, _MOST_LOOSENINGS, _FEWEST_TO_LOOSEN, _FOLDS = 4, 4, 3, 6
_CLEAR_GAIN = 0.02  # of a held-out query's loss
_STEP_SHARES = (0.5, 0.5, 0.75, *[1] * 9)  # short first steps cannot overshoot from a poor start
_CONVERGED = 1e-3


class _Slope(NamedTuple):
    loss: float
    gradient: np.ndarray
    hessian: np.ndarray

    def rise(self, step: np.ndarray) -> float:
        return self.gradient @ step + step @ self.hessian @ step / 2


class _Query:
    def __init__(self, example: Example, values: np.ndarray, prior: np.ndarray) -> None:
        self.parts = np.array([1 - example.signals.focus, example.signals.focus])
        self.values = values[example.graded]
        self.offsets = self.values @ at_focus(prior, example.signals.focus)
        reached = example.grades[example.graded] >= _LEVELS[:, None]
        varied = reached.any(axis=1) & ~reached.all(axis=1)
        self.reached, posts = reached[varied], example.weights
        shares = self.reached @ posts / posts.sum()
        # A query with four times the evidence counts twice as much, since measures average over queries.
        evidence = posts.sum() * (shares * (1 - shares)).max()
        self.weights = np.outer(_LEVEL_WEIGHTS[varied], posts) * np.sqrt(50 / (evidence + 5))
        self.thresholds = np.log(shares / (1 - shares)) - self.offsets.mean()

    def derivatives(self, change: np.ndarray) -> _Slope:
        """The loss and its derivatives in the change, with the thresholds at their best."""
        scores = self.offsets + self.values @ (self.parts @ change.reshape(2, -1)).astype(np.float32)
        for _ in range(5):
            chances = sigmoid(scores + self.thresholds[:, None])
            errors, variances = (chances - self.reached) * self.weights, chances * (1 - chances) * self.weights
            totals = variances.sum(axis=1) + 1e-9
            step = errors.sum(axis=1) / totals
            if abs(step).max() < 1e-3:
                break
            self.thresholds -= step.clip(-2, 2)
        errors -= variances * step[:, None]
        scaled = self.values * np.sqrt(variances.sum(axis=0), dtype=np.float32)[:, None]
        shared = variances @ self.values
        return _Slope(
            -(self.weights * np.log(np.where(self.reached, chances, 1 - chances) + 1e-6)).sum() + 1e-3,
            np.kron(self.parts, errors.sum(axis=0) @ self.values),
            np.kron(np.outer(self.parts, self.parts), scaled.T @ scaled - (shared.T / totals) @ shared),
        )


def at_focus(weights: np.ndarray, focus: float) -> np.ndarray:
    """`weights` has two rows: for pools that are mostly off topic, and for those mostly on it."""
    return (1 - focus) * weights[0] + focus * weights[1]


def fit_ordinal(
    examples: Sequence[Example], values: Sequence[np.ndarray], names: Sequence[str], prior: np.ndarray
) -> np.ndarray:
    """From `prior`, and held to it. `values` are each example's centred signals, and `names` their columns."""
    queries = [_Query(example, rows, prior) for example, rows in zip(examples, values, strict=True) if example.teaches]
    if not queries:
        return prior
    penalty = _penalty(values, names, prior)
    change, slopes = _minimise(queries, penalty, np.zeros(len(penalty)))
    for _ in range(_MOST_LOOSENINGS):
        if not _looser_is_better(queries, slopes, penalty, change):
            break
        penalty = penalty / _LOOSENING
        change, slopes = _minimise(queries, penalty, change)
    return prior + change.reshape(2, -1)


def _penalty(values: Sequence[np.ndarray], names: Sequence[str], prior: np.ndarray) -> np.ndarray:
    """The precision of a Gaussian prior on the change to both rows of weights.

    Taste carries over from one kind of pool to the other, so those changes are correlated. Evidence of being on topic
    does not: graders of pools that are all on topic must not teach the search page that the words hardly matter.
    """
    variance = sum((rows**2).sum(axis=0, dtype=float) for rows in values) / sum(map(len, values))
    # The untrained ranker has a single weight, which is a guess.
    learned = prior.any(axis=0) & (np.count_nonzero(prior[0]) > 1)
    strength = np.where(learned, _STRENGTH_IF_LEARNED, _STRENGTH) * (variance + _SMALLEST_SPREAD**2)
    correlation = np.array([0 if GROUP_OF[name].name in _TOPICAL else _CARRIED_OVER for name in names])
    own = np.diag(strength / (1 - correlation**2))
    return np.block([[own, -correlation * own], [-correlation * own, own]])


def _minimise(queries: Sequence[_Query], penalty: np.ndarray, change: np.ndarray) -> tuple[np.ndarray, list[_Slope]]:
    """Newton's method. Gives the best change, and each query's derivatives there."""
    for share in _STEP_SHARES:
        slopes = [query.derivatives(change) for query in queries]
        gradient = penalty @ change + sum(slope.gradient for slope in slopes)
        step = np.linalg.solve(penalty + sum(slope.hessian for slope in slopes), gradient)
        if step @ gradient < _CONVERGED * len(queries):
            break
        change = change - share * step
    return change, slopes


def _looser_is_better(
    queries: Sequence[_Query], slopes: Sequence[_Slope], penalty: np.ndarray, change: np.ndarray
) -> bool:
    """Whether a weaker pull to the prior would clearly predict held-out queries better.

    This is what lets a newsroom whose taste differs from the starter's be heard after few grades. Each query's loss is
    taken as quadratic about the present solution, so trying costs no pass over the posts.
    """
    if len(queries) < _FEWEST_TO_LOOSEN:
        return False
    gradient, hessian = sum(slope.gradient for slope in slopes), sum(slope.hessian for slope in slopes)
    gains = []
    for fold in range(min(_FOLDS, len(queries))):
        tested = slopes[fold::_FOLDS]
        firm, loose = (
            -np.linalg.solve(
                pull + hessian - sum(slope.hessian for slope in tested),
                pull @ change + gradient - sum(slope.gradient for slope in tested),
            )
            for pull in (penalty, penalty / _LOOSENING)
        )
        gains += [(slope.rise(firm) - slope.rise(loose)) / slope.loss for slope in tested]
    return bool(np.mean(gains) > max(_CLEAR_GAIN, 2 * np.std(gains, ddof=1) / np.sqrt(len(gains))))
