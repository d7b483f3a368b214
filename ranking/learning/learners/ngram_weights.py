"""A linear model over hashed n-grams that is small enough to ship: it holds no text, and a byte for each weight."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from ranking.learning.features.ngrams import BUCKETS, NgramSpace
from ranking.learning.model_format import Saved

_LARGEST_BYTE = 127


def _lengths(ngrams: sparse.csr_array) -> np.ndarray:
    """Of all a text's n-grams, known or not, so that dropping weak weights leaves the others as they were."""
    return np.sqrt(np.maximum(np.diff(ngrams.indptr), 1), dtype=np.float32)


@dataclass
class NgramWeights:
    buckets: np.ndarray
    steps: np.ndarray  # each bucket's weight, as a whole number of units
    unit: float

    @classmethod
    def fit(cls, ngrams: sparse.csr_array, learn: Callable[[sparse.csr_array], np.ndarray], most: int) -> Self:
        """`learn` gives a coefficient for each column of the rows that it gets. The `most` that matter are kept."""
        space = NgramSpace.fit(ngrams)
        rows = space.presence(ngrams)
        scales = space.idf / space.idf[rows.indices].mean()
        rows.data *= scales[rows.indices] / np.repeat(_lengths(ngrams), np.diff(rows.indptr))
        weights = learn(rows) * scales
        effects = np.abs(weights) * np.bincount(rows.indices, minlength=len(weights)) ** 0.25
        kept = np.sort(np.argsort(-effects, kind="stable")[:most])
        unit = float(np.abs(weights).max()) / _LARGEST_BYTE
        return cls(space.buckets[kept], np.round(weights[kept] / unit).astype(np.int8), unit)

    @cached_property
    def _by_bucket(self) -> np.ndarray:
        steps = np.zeros(BUCKETS, np.int8)
        steps[self.buckets] = self.steps
        return steps

    def predict(self, ngrams: sparse.csr_array) -> np.ndarray:
        totals = np.concatenate([[0], np.cumsum(self._by_bucket[ngrams.indices], dtype=np.int64)])
        return np.diff(totals[ngrams.indptr]) * self.unit / _lengths(ngrams)

    def save(self) -> Saved:
        """The gaps between buckets take a third of the room that the buckets would, once compressed."""
        return {"gaps": np.diff(self.buckets, prepend=0).astype(np.int32), "steps": self.steps, "unit": self.unit}

    @classmethod
    def load(cls, saved: Saved) -> Self:
        return cls(np.cumsum(saved["gaps"]), saved["steps"], saved["unit"])
