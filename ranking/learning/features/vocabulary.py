"""Bags of words as tf-idf vectors.

Scoring has to count and weigh words without scikit-learn, so training uses the same code and not `TfidfVectorizer`.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Self

import numpy as np
from scipy import sparse

from ranking.learning.model_format import Saved
from twitrank.text.idf import idf
from twitrank.text.vectors import tf_idf


def term_weights(holding: np.ndarray, texts: int) -> np.ndarray:
    """One more than the IDF, so that a term that every text has still counts."""
    return (1 + idf(holding, texts, smoothing=(1, 1))).astype(np.float32)


def _count_columns(rows: Iterable[Iterable[int]]) -> sparse.csr_array:
    columns, row_starts = array("i"), array("i", [0])
    for row in rows:
        columns.extend(row)
        row_starts.append(len(columns))
    shape = len(row_starts) - 1, int(np.max(columns, initial=0)) + 1
    counts = sparse.csr_array((np.ones(len(columns), np.float32), np.array(columns), np.array(row_starts)), shape)
    counts.sum_duplicates()
    return counts


@dataclass
class Vocabulary:
    words: list[str]
    idf: np.ndarray

    @classmethod
    def fit(cls, bags: Iterable[Iterable[str]], least: int = 1) -> tuple[Self, sparse.csr_array]:
        """The words that at least `least` bags have, and each bag's counts of them."""
        column_of: dict[str, int] = defaultdict(count().__next__)
        counts = _count_columns(map(column_of.__getitem__, bag) for bag in bags)
        frequencies = np.bincount(counts.indices)
        kept, words = np.flatnonzero(frequencies >= least), list(column_of)
        vocabulary = cls([words[column] for column in kept], term_weights(frequencies[kept], counts.shape[0]))
        return vocabulary, counts[:, kept]

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self.words)}

    def counts(self, bags: Iterable[Iterable[str]]) -> sparse.csr_array:
        column_of = self.column_of
        counts = _count_columns([column_of[word] for word in bag if word in column_of] for bag in bags)
        counts.resize((counts.shape[0], len(self.words)))
        return counts

    def weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        return tf_idf(counts, self.idf)

    def vectors(self, bags: Iterable[Iterable[str]]) -> sparse.csr_array:
        return self.weigh(self.counts(bags))

    def save(self) -> Saved:
        return {"words": self.words, "idf": self.idf}

    @classmethod
    def load(cls, saved: Saved) -> Self:
        return cls(saved["words"], saved["idf"])
