"""Ridge regression with a Gaussian kernel, through random Fourier features.

Our own, since scikit-learn's would hold 4 kB of features for every row at once, where this adds up one group at a time.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ranking.learning.model_format import Saved

_FEATURES = 1000


class KernelRidge(NamedTuple):
    directions: np.ndarray  # dimensions × features
    phases: np.ndarray
    weights: np.ndarray

    @classmethod
    def untrained(cls, dimensions: int, frequency: float) -> "KernelRidge":
        """`frequency` is the inverse of the kernel's width."""
        random = np.random.default_rng(0)
        directions = random.standard_normal((dimensions, _FEATURES), np.float32) * frequency
        return cls(directions, random.random(_FEATURES, np.float32) * 2 * np.pi, np.zeros(_FEATURES, np.float32))

    def features(self, vectors: np.ndarray) -> np.ndarray:
        return np.cos(vectors @ self.directions + self.phases) * (2 / len(self.phases)) ** 0.5

    def predict(self, vectors: np.ndarray) -> np.ndarray:
        return self.features(vectors) @ self.weights

    def fitted_to(self, parts: Iterable["NormalEquations"], penalty: float) -> "KernelRidge":
        gram, moments = penalty * np.eye(_FEATURES), np.zeros(_FEATURES)
        for part in parts:
            gram += part.gram
            moments += part.moments
        return self._replace(weights=np.linalg.solve(gram, moments).astype(np.float32))

    def save(self) -> Saved:
        return {"directions": self.directions, "phases": self.phases, "weights": self.weights}

    @classmethod
    def load(cls, saved: Saved) -> "KernelRidge":
        return cls(saved["directions"], saved["phases"], saved["weights"])


class NormalEquations:
    """All that the regression needs to know of some groups of rows. Only differences within a group count."""

    def __init__(self) -> None:
        self.gram, self.moments = np.zeros((_FEATURES, _FEATURES)), np.zeros(_FEATURES)

    def add_group(self, features: np.ndarray, targets: np.ndarray, weight: float | np.ndarray) -> None:
        centred = features - features.mean(axis=0)
        self.gram += centred.T @ centred * weight
        self.moments += targets @ centred * weight
