"""Ordinal logistic regression in which every query has thresholds of its own, which no library has.

One set of weights predicts "at least 1", "at least 2" and "3". The thresholds soak up how rich a query is and how
strict its editor, so the weights learn only what orders posts within a query.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ranking.learning.numeric import sigmoid

_LEVELS, _LEVEL_WEIGHTS = np.array([1, 2, 3]), np.array([0.5, 1, 1])
_USUAL_EVIDENCE, _EVIDENCE_FLOOR = 50, 5  # a query's evidence is its posts times the variance of a level among them
_LOOSENING, _MOST_LOOSENINGS, _FEWEST_TO_LOOSEN, _FOLDS = 4, 4, 3, 6
_CLEAR_GAIN = 0.02  # of a held-out query's loss
_STEP_SHARES = (0.5, 0.5, 0.75, *[1] * 9)  # short first steps cannot overshoot from a poor start
_THRESHOLD_STEPS, _LONGEST_THRESHOLD_STEP = 5, 2
_CONVERGED = 1e-3


class GradedRows(NamedTuple):
    """One query's graded posts. Their grades must not all be the same."""

    values: np.ndarray
    grades: np.ndarray
    weights: np.ndarray
    blend: float  # see `blended`


def blended(weights: np.ndarray, blend: float) -> np.ndarray:
    """A model has two rows of weights. A query uses the first at a blend of 0, and the second at 1."""
    return (1 - blend) * weights[0] + blend * weights[1]


def fit_ordinal(graded: Sequence[GradedRows], prior: np.ndarray, penalty: np.ndarray) -> np.ndarray:
    """The two rows of weights. `penalty` is the precision of a Gaussian on their change from `prior`, flattened."""
    queries = [_QueryLoss(rows, prior) for rows in graded]
    change, derivatives = _minimise(queries, penalty, np.zeros(len(penalty)))
    for _ in range(_MOST_LOOSENINGS):
        if not _looser_is_better(derivatives, penalty, change):
            break
        penalty = penalty / _LOOSENING
        change, derivatives = _minimise(queries, penalty, change)
    return prior + change.reshape(2, -1)


class _Derivatives(NamedTuple):
    loss: float
    gradient: np.ndarray
    hessian: np.ndarray

    def rise(self, step: np.ndarray) -> float:
        return self.gradient @ step + step @ self.hessian @ step / 2


class _QueryLoss:
    def __init__(self, rows: GradedRows, prior: np.ndarray) -> None:
        self.parts = np.array([1 - rows.blend, rows.blend])
        self.values = rows.values
        self.offsets = self.values @ blended(prior, rows.blend)
        reached = rows.grades >= _LEVELS[:, None]
        varied = reached.any(axis=1) & ~reached.all(axis=1)
        self.reached = reached[varied]
        shares = self.reached @ rows.weights / rows.weights.sum()
        # A query with four times the evidence counts twice as much, since measures average over queries.
        evidence = rows.weights.sum() * (shares * (1 - shares)).max()
        query_weight = np.sqrt(_USUAL_EVIDENCE / (evidence + _EVIDENCE_FLOOR))
        self.weights = np.outer(_LEVEL_WEIGHTS[varied], rows.weights) * query_weight
        self.thresholds = np.log(shares / (1 - shares)) - self.offsets.mean()

    def derivatives(self, change: np.ndarray) -> _Derivatives:
        """The loss and its derivatives in the change, with the thresholds at their best."""
        scores = self.offsets + self.values @ (self.parts @ change.reshape(2, -1)).astype(np.float32)
        for _ in range(_THRESHOLD_STEPS):
            chances = sigmoid(scores + self.thresholds[:, None])
            errors, variances = (chances - self.reached) * self.weights, chances * (1 - chances) * self.weights
            totals = variances.sum(axis=1) + 1e-9
            step = errors.sum(axis=1) / totals
            if abs(step).max() < _CONVERGED:
                break
            self.thresholds -= step.clip(-_LONGEST_THRESHOLD_STEP, _LONGEST_THRESHOLD_STEP)
        errors -= variances * step[:, None]
        scaled = self.values * np.sqrt(variances.sum(axis=0), dtype=np.float32)[:, None]
        shared = variances @ self.values
        return _Derivatives(
            -(self.weights * np.log(np.where(self.reached, chances, 1 - chances) + 1e-6)).sum() + 1e-3,
            np.kron(self.parts, errors.sum(axis=0) @ self.values),
            np.kron(np.outer(self.parts, self.parts), scaled.T @ scaled - (shared.T / totals) @ shared),
        )


def _minimise(
    queries: Sequence[_QueryLoss], penalty: np.ndarray, change: np.ndarray
) -> tuple[np.ndarray, list[_Derivatives]]:
    """Newton's method. Gives the best change, and each query's derivatives there."""
    for share in _STEP_SHARES:
        derivatives = [query.derivatives(change) for query in queries]
        gradient = penalty @ change + sum(each.gradient for each in derivatives)
        step = np.linalg.solve(penalty + sum(each.hessian for each in derivatives), gradient)
        if step @ gradient < _CONVERGED * len(queries):
            break
        change = change - share * step
    return change, derivatives


def _looser_is_better(derivatives: Sequence[_Derivatives], penalty: np.ndarray, change: np.ndarray) -> bool:
    """Whether a weaker pull to the prior would clearly predict held-out queries better.

    This is what lets a newsroom whose taste differs from the starter's be heard after few grades. Each query's loss is
    taken as quadratic about the present solution, so trying costs no pass over the posts.
    """
    if len(derivatives) < _FEWEST_TO_LOOSEN:
        return False
    gradient, hessian = sum(each.gradient for each in derivatives), sum(each.hessian for each in derivatives)
    gains = []
    for fold in range(min(_FOLDS, len(derivatives))):
        tested = derivatives[fold::_FOLDS]
        firm, loose = (
            -np.linalg.solve(
                precision + hessian - sum(each.hessian for each in tested),
                precision @ change + gradient - sum(each.gradient for each in tested),
            )
            for precision in (penalty, penalty / _LOOSENING)
        )
        gains += [(each.rise(firm) - each.rise(loose)) / each.loss for each in tested]
    standard_error = np.std(gains, ddof=1) / np.sqrt(len(gains))
    return bool(np.mean(gains) > max(_CLEAR_GAIN, 2 * standard_error))
