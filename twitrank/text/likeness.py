"""How alike short texts are: the cosine of their terms, each weighted by its rarity among the texts at hand.

Rarity is counted there, and not in a large corpus, so that the words of a running topic weigh little and what
tells its events apart weighs much.
"""

import zlib
from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from twitrank.text.idf import idf
from twitrank.text.tokens import STOP_WORDS, tokenize
from twitrank.text.vectors import tf_idf

DIMENSIONS = 1 << 20
_MOST_TOKENS = 100
_RARITY_POWER = 0.75
# A handful of texts says nothing of rarity, so imagine some more, in which only stop words occur.
_IMAGINED_TEXTS = 200
_IMAGINED_STOP_WORD_COUNT = 20
_POSTINGS_SEARCHED = 400
_BLOCK = 200
_SMALLEST_OVERLAP = 0.08  # the share of a text's rarest terms, by weight, that a neighbour must have

Neighbour = tuple[int, float]  # a row, and its cosine


@lru_cache(maxsize=1 << 17)
def term_number(token: str) -> int:
    return zlib.crc32(token.encode()) % DIMENSIONS


STOP_TERMS = list(map(term_number, STOP_WORDS))


def terms_of(words: str) -> bytes:
    """The distinct tokens in the opening of a text's `own_words`, where news posts say what happened.

    They are packed as hashed numbers: small to store, and thousands become one matrix without a loop.
    Stories store them, so the hash must never change.
    """
    return array("i", sorted(set(map(term_number, tokenize(words)[:_MOST_TOKENS])))).tobytes()


def presence_of(texts: Sequence[bytes]) -> tuple[csr_array, np.ndarray]:
    """Packed numbers as a matrix of ones, with a row for each text; and the number that each column stands for."""
    numbers = np.frombuffer(b"".join(texts), np.intc)
    lowest = numbers.min(initial=0)
    is_used = np.bincount(numbers - lowest) > 0
    columns = (np.cumsum(is_used, dtype=np.intc) - 1)[numbers - lowest]
    lengths = np.fromiter(map(len, texts), np.intp, len(texts)) // numbers.itemsize
    used = np.flatnonzero(is_used) + lowest
    return csr_array((np.ones(len(numbers)), columns, np.r_[0, lengths.cumsum()]), (len(texts), len(used))), used


class Likeness:
    """Texts as unit vectors, one row each, from their packed terms."""

    def __init__(self, texts: Sequence[bytes]) -> None:
        presence, terms = presence_of(texts)
        self._holding = np.bincount(presence.indices)
        is_stop_word = np.isin(terms, STOP_TERMS)
        rarity = idf(self._holding, len(texts), (_IMAGINED_TEXTS, _IMAGINED_STOP_WORD_COUNT * is_stop_word))
        self.vectors = tf_idf(presence, rarity**_RARITY_POWER)

    def vector(self, row: int) -> dict[int, float]:
        span = slice(*self.vectors.indptr[row : row + 2].tolist())
        return dict(zip(self.vectors.indices[span].tolist(), self.vectors.data[span].tolist(), strict=True))

    def nearest_earlier(
        self, first: int = 0, most: int = 12, hours: np.ndarray | None = None, gap_cost: float = 0.0
    ) -> Iterator[list[Neighbour]]:
        """For each row from `first` on, its best earlier rows, best first.

        Given the rows' times, best means the cosine less gap_cost * ln(1 + hours apart).
        """
        by_term = self.vectors.T.tocsr()
        total = self.vectors.shape[0]
        times = np.zeros(total) if hours is None else hours
        for start in range(first, total, _BLOCK):
            block = self.vectors[start : start + _BLOCK]
            probe = self._rarest_terms(block)
            rough = (probe @ by_term).tocoo()
            overlaps = rough.data > _SMALLEST_OVERLAP * probe.power(2).sum(axis=1)[rough.row]
            keep = overlaps & (rough.col < rough.row + start)
            rows, others = rough.row[keep], rough.col[keep]
            costs = gap_cost * np.log1p(np.abs(times[rows + start] - times[others]))
            chosen = best_of_each(rows, rough.data[keep] - costs, 2 * most)
            rows, others, costs = rows[chosen], others[chosen], costs[chosen]
            cosines = block[rows].multiply(self.vectors[others]).sum(axis=1)
            chosen = best_of_each(rows, cosines - costs, most)
            pairs = list(zip(others[chosen].tolist(), cosines[chosen].tolist(), strict=True))
            bounds = np.searchsorted(rows[chosen], np.arange(block.shape[0] + 1)).tolist()
            yield from (pairs[low:high] for low, high in pairwise(bounds))

    def _rarest_terms(self, block: csr_array) -> csr_array:
        """The rows without their commonest terms, which would pair every text with every other."""
        rows = np.repeat(np.arange(block.shape[0]), np.diff(block.indptr))
        order = np.lexsort((self._holding[block.indices], rows))
        spent = np.r_[0, self._holding[block.indices[order]].cumsum()]
        kept = order[spent[:-1] - spent[block.indptr[rows]] <= _POSTINGS_SEARCHED]
        return csr_array((block.data[kept], (rows[kept], block.indices[kept])), shape=block.shape)


def best_of_each(rows: np.ndarray, scores: np.ndarray, most: int) -> np.ndarray:
    """The positions of each row's highest scores, by row and then best first. `rows` is ascending."""
    # One sort does for two, since the rows are set further apart than any two scores.
    row_spacing = np.ptp(scores) + 1 if len(scores) else 1
    order = np.argsort(rows * row_spacing - scores)
    rank_in_row = np.arange(len(rows)) - np.searchsorted(rows, rows)
    return order[rank_in_row < most]
