"""Texts as tf-idf vectors of hashed character and word n-grams, computed for a whole batch at once.

Our own, since `HashingVectorizer` takes over twice as long, for which the target for scoring has no room.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from ranking.learning.features.matrices import renumbered
from ranking.learning.features.vocabulary import term_weights
from ranking.learning.model_format import Saved
from twitrank.text.vectors import tf_idf

_BITS = 21
BUCKETS = 2**_BITS
_BATCH = 2000  # few enough for a row and a bucket to share 32 bits
_MULTIPLIER = 0x9E3779B97F4A7C15  # odd, so it has an inverse modulo 2 ** 64


def _powers(base: int, count: int) -> np.ndarray:
    return np.cumprod(np.full(count, base, np.uint64))


def _hash_batch(texts: Sequence[str], characters: Sequence[int], words: Sequence[int]) -> sparse.csr_array:
    joined = "\0".join(texts) + "\0"
    codes = np.frombuffer(joined.encode("utf-32-le", "replace"), np.uint32).astype(np.uint64)
    codes[(codes >= ord("0")) & (codes <= ord("9"))] = ord("0")
    rows = np.concatenate([[0], np.cumsum(codes == 0)])

    # With prefix sums of a polynomial, the hash of any span is a subtraction and a multiplication.
    prefix = np.concatenate([np.zeros(1, np.uint64), np.cumsum(codes * _powers(_MULTIPLIER, len(codes)))])
    unshift = _powers(pow(_MULTIPLIER, -1, 2**64), len(codes))
    offsets, spaces = np.arange(len(codes)), np.flatnonzero(codes == ord(" "))
    spans = [(offsets[:-size], offsets[size:]) for size in characters]
    spans += [(spaces[:-size], spaces[size:] + 1) for size in words]
    keys = []
    for starts, ends in spans:
        inside = rows[starts] == rows[ends]
        starts, ends = starts[inside], ends[inside]
        hashes = (prefix[ends] - prefix[starts]) * unshift[starts]
        buckets = ((hashes ^ (hashes >> 29)) * _MULTIPLIER) >> (64 - _BITS)
        keys.append((rows[starts] << _BITS | buckets.astype(np.int64)).astype(np.uint32))
    found = np.sort(np.concatenate(keys))
    found = found[np.diff(found, prepend=-1) != 0]
    row_starts = np.searchsorted(found, np.arange(len(texts) + 1) << _BITS).astype(np.int32)
    columns = (found & (BUCKETS - 1)).astype(np.int32)
    return sparse.csr_array((np.ones(len(found), bool), columns, row_starts), shape=(len(texts), BUCKETS))


def hash_ngrams(texts: Sequence[str], characters: Sequence[int], words: Sequence[int]) -> sparse.csr_array:
    """Which n-grams each text has, of these lengths in characters and in words. All digits count as one.

    A word is what lies between two spaces. No text may hold NUL, which separates them.
    """
    batches = [_hash_batch(texts[start : start + _BATCH], characters, words) for start in range(0, len(texts), _BATCH)]
    return sparse.vstack(batches, format="csr") if batches else sparse.csr_array((0, BUCKETS), dtype=bool)


@dataclass
class NgramSpace:
    """The n-grams that the training texts had more than once."""

    buckets: np.ndarray
    idf: np.ndarray

    @classmethod
    def fit(cls, hashed: sparse.csr_array, least: int = 2) -> Self:
        frequencies = np.bincount(hashed.indices, minlength=BUCKETS)
        buckets = np.flatnonzero(frequencies >= least).astype(np.int32)
        return cls(buckets, term_weights(frequencies[buckets], hashed.shape[0]))

    @cached_property
    def _column_of_bucket(self) -> np.ndarray:
        columns = np.full(BUCKETS, -1, np.int32)
        columns[self.buckets] = np.arange(len(self.buckets))
        return columns

    def presence(self, hashed: sparse.csr_array) -> sparse.csr_array:
        return renumbered(hashed, self._column_of_bucket[hashed.indices], len(self.idf))

    def vectors(self, hashed: sparse.csr_array) -> sparse.csr_array:
        return tf_idf(self.presence(hashed), self.idf)

    def save(self) -> Saved:
        return {"buckets": self.buckets, "idf": self.idf}

    @classmethod
    def load(cls, saved: Saved) -> Self:
        return cls(saved["buckets"], saved["idf"])
