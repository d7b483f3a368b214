"""Texts as a sparse matrix of terms, in plain NumPy: SciPy would take a web process to its limit of memory.

A term is known by a 64-bit hash of its characters. All tokens are hashed at once, which is ten times faster than a
dictionary for a thousand Chinese posts. Saved models hold these hashes, so the function must never change.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_POSITIONS = 64
_MULTIPLIERS = np.frombuffer(hashlib.shake_128(b"twitrank terms").digest(8 * _POSITIONS), "<u8")
_SPACE = ord(" ")


def _hash_tokens(text: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The hash, offset and first code point of each space-separated token."""
    points = np.frombuffer(f" {text} ".encode("utf-32-le"), "<u4")
    spaces = np.flatnonzero(points == _SPACE)
    sizes = np.diff(spaces)
    positions = np.arange(len(points) - 1) - np.repeat(spaces[:-1], sizes)
    hashes = np.add.reduceat(_MULTIPLIERS[positions & (_POSITIONS - 1)] * points[:-1], spaces[:-1])
    starts = spaces[:-1][sizes > 1]
    return hashes[sizes > 1], starts, points[starts + 1]


def term_keys(terms: Iterable[str]) -> np.ndarray:
    return _hash_tokens(" ".join(terms))[0]


class TermTable:
    """Values by term key. `keys` are sorted, and `values` has a row for each."""

    def __init__(self, keys: np.ndarray, values: np.ndarray) -> None:
        self.keys, self.values = keys, values

    @classmethod
    def of(cls, values: Mapping[str, int]) -> Self:
        keys = term_keys(values)
        order = np.argsort(keys)
        return cls(keys[order], np.fromiter(values.values(), np.float32, len(values))[order])

    def get(self, keys: np.ndarray) -> np.ndarray:
        """Zero for keys that are not here."""
        found = np.zeros((len(keys), *self.values.shape[1:]), np.float32)
        if len(self.keys):
            indices = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
            known = self.keys[indices] == keys
            found[known] = self.values[indices[known]]
        return found


@dataclass(frozen=True)
class TermMatrix:
    """Entry i says that text `rows[i]` holds the term `keys[columns[i]]`, with the weight `values[i]`."""

    size: int
    keys: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of_tokens(cls, size: int, token_rows: np.ndarray, token_keys: np.ndarray) -> Self:
        """A term weighs 1, however often a text has it."""
        keys, token_columns = np.unique(token_keys, return_inverse=True)
        entries = np.sort(token_columns * size + token_rows)
        columns, rows = np.divmod(entries[np.diff(entries, prepend=-1) > 0], size)
        return cls(size, keys, rows, columns, np.ones(len(rows)))

    def per_post(self, values: np.ndarray | None = None) -> np.ndarray:
        """Sum one value an entry over each text; without values, count its terms."""
        return np.bincount(self.rows, values, self.size)

    def per_term(self, values: np.ndarray | None = None) -> np.ndarray:
        """Sum one value an entry over each term; without values, count the texts that hold it."""
        return np.bincount(self.columns, values, len(self.keys))

    def dot(self, term_weights: np.ndarray) -> np.ndarray:
        """Each row's product with a vector."""
        return self.per_post(self.values * term_weights[self.columns])

    def total(self, row_weights: np.ndarray) -> np.ndarray:
        """The weighted sum of the rows."""
        return self.per_term(self.values * row_weights[self.rows])

    def to_scipy(self) -> "csr_array":
        from scipy.sparse import csr_array

        return csr_array((self.values, (self.rows, self.columns)), (self.size, len(self.keys)))


class UnitVectors:
    """A matrix's rows, weighted by term and scaled to length 1.

    A term that only one text holds adds to that text's length and to no likeness, so `shared` leaves it out.
    """

    def __init__(self, matrix: TermMatrix, term_weights: np.ndarray) -> None:
        lengths = np.sqrt(matrix.dot(term_weights**2))
        is_shared = (term_weights > 0) & (matrix.per_term() > 1)
        kept = is_shared[matrix.columns]
        rows, columns = matrix.rows[kept], matrix.columns[kept]
        new_columns = np.cumsum(is_shared) - 1
        values = term_weights[columns] / lengths[rows]
        self.shared = TermMatrix(matrix.size, matrix.keys[is_shared], rows, new_columns[columns], values)
        self.shared_squares = self.shared.per_post(values**2)  # each row's square length in `shared`
        self._unshared_squares = ((lengths > 0) - self.shared_squares).clip(0)
        self._matrix, self._term_weights, self._lengths = matrix, term_weights, lengths

    def with_every_term(self) -> TermMatrix:
        """For comparing with texts from elsewhere, which may share any of them."""
        kept = self._term_weights[self._matrix.columns] > 0
        rows, columns = self._matrix.rows[kept], self._matrix.columns[kept]
        values = self._term_weights[columns] / self._lengths[rows]
        return replace(self._matrix, rows=rows.astype(np.int32), columns=columns.astype(np.int32), values=values)

    def likeness(self, weights: np.ndarray) -> np.ndarray:
        """Each text's cosine with the weighted sum of the others."""
        total = self.shared.total(weights)
        length = np.sqrt(total @ total + weights**2 @ self._unshared_squares)
        return (self.shared.dot(total) - weights * self.shared_squares).clip(0) / (length + 1e-9)


class Tokens:
    """Every token of some token strings, in reading order."""

    def __init__(self, documents: Sequence[str]) -> None:
        self.keys, offsets, initials = _hash_tokens(" ".join(documents))
        ends = np.cumsum(np.fromiter(map(len, documents), np.int64, len(documents)) + 1)
        self.rows = np.repeat(np.arange(len(documents)), np.diff(np.searchsorted(offsets, ends), prepend=0))
        self.numeric = (initials >= ord("0")) & (initials <= ord("9"))
