"""Which meanings earn high grades: kernel ridge regression on sentence vectors, through random Fourier features.

It does for "three killed" and "death toll rises" what word weights do for one spelling. It is for focused pools,
where the question is which posts are informative.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.rankers.wording import INNER_FOLDS, evening_weight
from ranking.relevance.methods.signals import Signals

_FEATURES = 1000
_FREQUENCY = 1.6  # the inverse of the Gaussian kernel's width
_PENALTY = 10


class Senses(NamedTuple):
    directions: np.ndarray  # dimensions × features; empty if no focused pool was graded
    phases: np.ndarray
    sense_weights: np.ndarray

    def scores(self, signals: Signals) -> np.ndarray:
        """NaN for a post without a vector."""
        if signals.vectors is None or not self.directions.size:
            return np.full(len(signals), np.nan, np.float32)
        return np.where(signals.vectors.any(axis=1), self.features(signals.vectors) @ self.sense_weights, np.nan)

    def features(self, vectors: np.ndarray) -> np.ndarray:
        return np.cos(vectors @ self.directions + self.phases) * (2 / _FEATURES) ** 0.5


def fit_senses(examples: Sequence[Example]) -> tuple[Senses, list[np.ndarray]]:
    """The model, and each example's scores by one that was learned without it."""
    vectors = {place: e.signals.vectors for place, e in enumerate(examples) if e.signals.vectors is not None}
    dimensions = max((rows.shape[1] for rows in vectors.values()), default=0)
    random = np.random.default_rng(0)
    directions = random.standard_normal((dimensions, _FEATURES), np.float32) * _FREQUENCY
    blank = Senses(directions, random.random(_FEATURES, np.float32) * 2 * np.pi, np.zeros(_FEATURES, np.float32))
    if not vectors:
        return blank, [blank.scores(example.signals) for example in examples]

    grams, moments = np.zeros((INNER_FOLDS, _FEATURES, _FEATURES)), np.zeros((INNER_FOLDS, _FEATURES))
    for place, rows in vectors.items():
        graded = examples[place].graded
        graded = graded[rows[graded].any(axis=1)]
        if len(graded):
            features = blank.features(rows[graded])
            features -= features.mean(axis=0)
            grams[place % INNER_FOLDS] += features.T @ features * evening_weight(len(graded))
            moments[place % INNER_FOLDS] += examples[place].grades[graded] @ features * evening_weight(len(graded))

    def solve(folds: np.ndarray) -> Senses:
        weights = np.linalg.solve(grams[folds].sum(axis=0) + _PENALTY * np.eye(_FEATURES), moments[folds].sum(axis=0))
        return blank._replace(sense_weights=weights.astype(np.float32))

    without = [solve(others) for others in ~np.eye(INNER_FOLDS, dtype=bool)]
    held_out = [without[place % INNER_FOLDS].scores(example.signals) for place, example in enumerate(examples)]
    return solve(np.ones(INNER_FOLDS, bool)), held_out
