"""Value transfer with confidence: the news paper's equations 3 and 4, which no library has."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

import numpy as np
from pyroaring import BitMap
from scipy import sparse

from ranking.learning.features.vocabulary import Vocabulary
from ranking.learning.model_format import Saved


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

    def save(self) -> Saved:
        return {
            "vocabulary": self.vocabulary.save(),
            "term_values": self.term_values,
            "postings": self.postings,
            "posting_starts": self.posting_starts,
        }

    @classmethod
    def load(cls, saved: Saved) -> Self:
        vocabulary = Vocabulary.load(saved["vocabulary"])
        return cls(vocabulary, saved["term_values"], saved["postings"], saved["posting_starts"])
