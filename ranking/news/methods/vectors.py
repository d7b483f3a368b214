"""Bags of words as sparse rows."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Self

import numpy as np
from scipy import sparse


def inverse_frequencies(frequencies: np.ndarray, texts: int) -> np.ndarray:
    return (np.log((1 + texts) / (1 + frequencies)) + 1).astype(np.float32)


def weigh(matrix: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Turn counts into tf-idf rows of length 1, in place."""
    matrix.data *= idf[matrix.indices]
    squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    matrix.data /= np.repeat(np.sqrt(squares @ np.ones(matrix.shape[1], np.float32)), np.diff(matrix.indptr))
    return matrix


def renumbered(matrix: sparse.csr_array, columns: np.ndarray, width: int) -> sparse.csr_array:
    """The matrix with each stored value moved to a new column, or dropped where that is -1."""
    kept = columns >= 0
    row_starts = np.concatenate([np.zeros(1, np.int32), np.cumsum(kept, dtype=np.int32)])[matrix.indptr]
    return sparse.csr_array((matrix.data[kept].astype(np.float32), columns[kept], row_starts), (matrix.shape[0], width))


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
        vocabulary = cls([words[column] for column in kept], inverse_frequencies(frequencies[kept], counts.shape[0]))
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
        return weigh(counts, self.idf)

    def vectors(self, bags: Iterable[Iterable[str]]) -> sparse.csr_array:
        return self.weigh(self.counts(bags))
