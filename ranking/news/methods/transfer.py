"""Importance values (equation 2), and their transfer with confidence to new posts (equations 3 and 4)."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

import numpy as np
from pyroaring import BitMap
from scipy import sparse

from ranking.news.methods.vectors import Vocabulary


def spread(replies: int | None, reposts: int | None, beta: float) -> float | None:
    """Equation 2. Many sources give no count of replies; without the reposts, though, the spread is unknown."""
    return None if reposts is None else max(replies or 0, 0) + beta * max(reposts, 0)


@dataclass
class ValueTransfer:
    """An old post passes on its value times the share of its terms that a new post has too.

    So the numerator of equation 4 is a sum of one weight a term, and its denominator the size of the union of the
    terms' posting lists. Neither needs a loop over the old posts.
    """

    vocabulary: Vocabulary
    term_values: np.ndarray
    postings: np.ndarray  # the old posts that have each term, term after term
    posting_starts: np.ndarray
    _bitmaps: dict[int, BitMap] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def fit(cls, bags: Iterable[Iterable[str]], values: np.ndarray) -> Self:
        vocabulary, counts = Vocabulary.fit(bags)
        counts.data[:] = 1
        sizes, by_term = np.diff(counts.indptr), counts.T.tocsr()
        term_values = by_term @ (values / np.maximum(sizes, 1))
        return cls(vocabulary, term_values, by_term.indices.astype(np.uint32), by_term.indptr)

    def _posts_with(self, term: int) -> BitMap:
        if term not in self._bitmaps:
            start, end = self.posting_starts[term : term + 2]
            self._bitmaps[term] = BitMap(self.postings[start:end].tolist())
        return self._bitmaps[term]

    def _sums(self, bags: Iterable[Iterable[str]]) -> tuple[np.ndarray, np.ndarray]:
        terms: sparse.csr_array = self.vocabulary.counts(bags)
        terms.data[:] = 1
        lists = list(map(self._posts_with, terms.indices.tolist()))
        donors = [len(BitMap().union(*lists[start:end])) for start, end in pairwise(terms.indptr.tolist())]
        return terms @ self.term_values, np.array(donors)

    def predict(self, bags: Iterable[Iterable[str]]) -> np.ndarray:
        """A post that shares no term with any old one gets 0."""
        totals, donors = self._sums(bags)
        return totals / np.maximum(donors, 1)

    def predict_left_out(self, bags: Iterable[Iterable[str]], values: np.ndarray) -> np.ndarray:
        """For the old posts themselves: what each would get from all the others."""
        totals, donors = self._sums(bags)
        return np.where(donors > 1, (totals - values) / np.maximum(donors - 1, 1), 0)
