"""Multinomial Naive Bayes that goes on learning, and the weighted vote of many (the news paper's equation 1).

Our own, since training is two sums, and loading scikit-learn would use up the second that an expert's update may take.
"""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from ranking.learning.features.matrices import load_matrix, save_matrix
from ranking.learning.model_format import Saved


@dataclass
class NaiveBayes:
    """Two classes with equal priors and Laplace smoothing. It is two sums, so it learns more by adding to them."""

    sums: sparse.csr_array  # row 0: the tf-idf of the news that it has seen; row 1: of the other posts

    @classmethod
    def fit(cls, news: sparse.csr_array, others: sparse.csr_array) -> Self:
        return cls(sparse.csr_array(np.array([news.sum(axis=0), others.sum(axis=0)], np.float32)))

    @classmethod
    def from_bytes(cls, saved: bytes | memoryview) -> Self:
        return cls(sparse.load_npz(io.BytesIO(saved)))

    def to_bytes(self) -> bytes:
        sparse.save_npz(saved := io.BytesIO(), self.sums)
        return saved.getvalue()

    def __add__(self, other: Self) -> Self:
        return type(self)(self.sums + other.sums)

    @cached_property
    def word_weights(self) -> sparse.csr_array:
        """A word's log likelihood ratio is its weight here plus `offset`. So unseen words take no room."""
        return sparse.csr_array(np.array([[1, -1]], np.float32)) @ self.sums.log1p()

    @cached_property
    def offset(self) -> float:
        news, others = self.sums.sum(axis=1, dtype=np.float64) + max(self.sums.shape[1], 1)
        return float(np.log(others / news))


def draw(negatives: sparse.csr_array, count: int, random: np.random.Generator) -> sparse.csr_array:
    """As many negatives as an expert has posts: against all of them, it would find almost no news."""
    return negatives[random.choice(negatives.shape[0], count, replace=count > negatives.shape[0])]


@dataclass
class Ensemble:
    members: list[NaiveBayes]
    weights: np.ndarray  # of the members' votes

    @cached_property
    def _stacked(self) -> tuple[sparse.csr_array, np.ndarray]:
        by_word = sparse.vstack([member.word_weights for member in self.members], format="csr").T.tocsr()
        return by_word, np.array([member.offset for member in self.members])

    def log_odds(self, vectors: sparse.csr_array) -> np.ndarray:
        """Every member's log odds for every post, by one sparse product."""
        by_word, offsets = self._stacked
        return (vectors @ by_word).toarray() + np.outer(vectors.sum(axis=1), offsets)

    def vote(self, vectors: sparse.csr_array, weights: np.ndarray | None = None) -> np.ndarray:
        """Equation 1, divided by the sum of the weights: from -1 to 1, and positive for news."""
        weights = self.weights if weights is None else weights
        return np.where(self.log_odds(vectors) > 0, 1, -1) @ weights / weights.sum()

    def majority_vote(self, vectors: sparse.csr_array) -> np.ndarray:
        return self.vote(vectors, np.ones(len(self.members)))

    def with_members(self, replacements: Mapping[int, NaiveBayes]) -> Self:
        members = [replacements.get(index, member) for index, member in enumerate(self.members)]
        return type(self)(members, self.weights)

    def save(self) -> Saved:
        """The sums have two rows for each member."""
        sums = sparse.vstack([member.sums for member in self.members], format="csr")
        return {"sums": save_matrix(sums), "weights": self.weights}

    @classmethod
    def load(cls, saved: Saved) -> Self:
        sums = load_matrix(saved["sums"])
        return cls([NaiveBayes(sums[row : row + 2]) for row in range(0, sums.shape[0], 2)], saved["weights"])
