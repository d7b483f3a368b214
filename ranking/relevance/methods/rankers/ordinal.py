"""Ordinal logistic regression in which every query has thresholds of its own.

One set of weights predicts "at least 1", "at least 2" and "3". The thresholds soak up how rich a query is and how
strict its editor, so the weights learn only what orders posts within a query.
"""

from collections.abc import Sequence

import numpy as np

from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.rankers.base import sigmoid
from ranking.relevance.methods.records import TOP_GRADE

_LEVELS = np.arange(1, TOP_GRADE + 1)
_LEVEL_WEIGHTS = np.array([0.7, 1, 0.7])
# How firmly weights are held to the starter's, per standard deviation of a signal. A grade adds about 0.3.
_PRIOR_STRENGTH = 500
_SMALLEST_SPREAD = 0.02
_FIRST_STEPS = (0.5, 0.5, 0.75)
_MOST_STEPS = 12
_CONVERGED = 1e-3


class _Query:
    def __init__(self, example: Example, values: np.ndarray, prior: np.ndarray) -> None:
        self.focus = example.signals.focus
        self.values = values[example.graded]
        self.offsets = self.values @ at_focus(prior, self.focus)
        reached = example.grades[example.graded] >= _LEVELS[:, None]
        varied = reached.any(axis=1) & ~reached.all(axis=1)
        self.reached, posts = reached[varied], example.weights
        shares = self.reached @ posts / posts.sum()
        # A query with four times the evidence counts twice as much, since measures average over queries.
        evidence = posts.sum() * (shares * (1 - shares)).max()
        self.weights = np.outer(_LEVEL_WEIGHTS[varied], posts) * np.sqrt(50 / (evidence + 5))
        self.thresholds = np.log(shares / (1 - shares)) - self.offsets.mean()

    def derivatives(self, change: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The loss's gradient and Hessian in the weights, with the thresholds at their best."""
        scores = self.offsets + self.values @ change.astype(np.float32)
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
        return errors.sum(axis=0) @ self.values, scaled.T @ scaled - (shared.T / totals) @ shared


def at_focus(weights: np.ndarray, focus: float) -> np.ndarray:
    """`weights` has two rows: for pools that are mostly off topic, and for those mostly on it."""
    return (1 - focus) * weights[0] + focus * weights[1]


def fit_ordinal(examples: Sequence[Example], values: Sequence[np.ndarray], prior: np.ndarray) -> np.ndarray:
    """Newton's method, from `prior` and held to it. `values` are each example's centred signals."""
    queries = [_Query(example, rows, prior) for example, rows in zip(examples, values, strict=True) if example.teaches]
    if not queries:
        return prior
    variance = sum((rows**2).sum(axis=0, dtype=float) for rows in values) / sum(map(len, values))
    penalty = np.tile(_PRIOR_STRENGTH * (variance + _SMALLEST_SPREAD**2), 2)
    # The change has a part for all pools and a part that grows with focus. Measuring focus from its mean here lets
    # grades from one kind of pool teach the other kind too.
    usual_focus = np.mean([query.focus for query in queries])
    change, width = np.zeros(len(penalty)), prior.shape[1]
    for turn in range(_MOST_STEPS):
        gradient, hessian = penalty * change, np.diag(penalty)
        for query in queries:
            parts = np.array([1, query.focus - usual_focus])
            slope, curvature = query.derivatives(parts @ change.reshape(2, width))
            gradient += np.outer(parts, slope).ravel()
            hessian.reshape(2, width, 2, width)[...] += np.outer(parts, parts)[:, None, :, None] * curvature[:, None]
        step = np.linalg.solve(hessian, gradient)
        change -= step * (_FIRST_STEPS[turn] if turn < len(_FIRST_STEPS) else 1)
        if step @ gradient < _CONVERGED * len(queries):
            break
    return prior + np.array([[1, -usual_focus], [1, 1 - usual_focus]]) @ change.reshape(2, width)
