"""Posts as a sparse matrix of terms, in plain numpy so that web processes need nothing heavier.

A term is known by a 64-bit hash of its characters. All tokens are hashed at once, which is ten times faster than a
dictionary for a thousand Chinese posts. Saved models hold these hashes, so the function must never change.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

_PLACES = 64
_MULTIPLIERS = np.frombuffer(hashlib.shake_128(b"twitrank terms").digest(8 * _PLACES), "<u8")
_SPACE = ord(" ")


def _hash_tokens(text: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The hash, offset and first code point of each space-separated token."""
    points = np.frombuffer(f" {text} ".encode("utf-32-le"), "<u4")
    spaces = np.flatnonzero(points == _SPACE)
    sizes = np.diff(spaces)
    places = np.arange(len(points) - 1) - np.repeat(spaces[:-1], sizes)
    hashes = np.add.reduceat(_MULTIPLIERS[places & (_PLACES - 1)] * points[:-1], spaces[:-1])
    starts = spaces[:-1][sizes > 1]
    return hashes[sizes > 1], starts, points[starts + 1]


def term_keys(terms: Iterable[str]) -> np.ndarray:
    return _hash_tokens(" ".join(terms))[0]


class Lookup:
    """Values by term key. `keys` are sorted, and `values` has a row for each."""

    def __init__(self, keys: np.ndarray, values: np.ndarray) -> None:
        self.keys, self.values = keys, values

    @classmethod
    def of(cls, values: Mapping[str, int]) -> "Lookup":
        keys = term_keys(values)
        order = np.argsort(keys)
        return cls(keys[order], np.fromiter(values.values(), np.float32, len(values))[order])

    def get(self, keys: np.ndarray) -> np.ndarray:
        """Zero for keys that are not here."""
        found = np.zeros((len(keys), *self.values.shape[1:]), np.float32)
        if len(self.keys):
            places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
            known = self.keys[places] == keys
            found[known] = self.values[places[known]]
        return found


class TermMatrix:
    """Which post holds which term: entry i says that post `rows[i]` holds the term `keys[columns[i]]`."""

    def __init__(self, size: int, token_rows: np.ndarray, token_keys: np.ndarray) -> None:
        self.size = size
        self.keys, token_columns = np.unique(token_keys, return_inverse=True)
        entries = np.sort(token_columns * size + token_rows)
        self.columns, self.rows = np.divmod(entries[np.diff(entries, prepend=-1) > 0], size)

    def per_post(self, values: np.ndarray | None = None) -> np.ndarray:
        """Sum one value an entry over each post; without values, count its terms."""
        return np.bincount(self.rows, values, self.size)

    def per_term(self, values: np.ndarray | None = None) -> np.ndarray:
        """Sum one value an entry over each term; without values, count the posts that hold it."""
        return np.bincount(self.columns, values, len(self.keys))


class Tokens:
    """Every token of some token strings, in reading order."""

    def __init__(self, documents: Sequence[str]) -> None:
        self.keys, offsets, initials = _hash_tokens(" ".join(documents))
        ends = np.cumsum(np.fromiter(map(len, documents), np.int64, len(documents)) + 1)
        self.rows = np.repeat(np.arange(len(documents)), np.diff(np.searchsorted(offsets, ends), prepend=0))
        self.numeric = (initials >= ord("0")) & (initials <= ord("9"))
