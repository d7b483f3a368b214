"""How alike short texts are: the cosine of their terms, each weighted by its rarity among the texts at hand.

Rarity is counted there, and not in a large corpus, so that the words of a running topic weigh little and what
tells its events apart weighs much.
"""

import zlib
from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from twitrank.text.plain import own_words
from twitrank.text.tokens import STOP_WORDS, tokenize

_DIMENSIONS = 1 << 20
_MOST_TOKENS = 100
_RARITY_POWER = 0.75
# A handful of texts says nothing of rarity, so imagine some more, in which only stop words occur.
_IMAGINED_TEXTS = 200
_IMAGINED_STOP_WORD_COUNT = 20
_POSTINGS_SEARCHED = 400
_BLOCK = 200


@lru_cache(maxsize=1 << 17)
def _term_number(token: str) -> int:
    return zlib.crc32(token.encode()) % _DIMENSIONS


def terms_of(words: str) -> bytes:
    """The distinct tokens in the opening of a text's `own_words`, where news posts say what happened.

    They are packed as hashed numbers: small to store, and thousands become one matrix without a loop.
    """
    return array("i", sorted(set(map(_term_number, tokenize(words)[:_MOST_TOKENS])))).tobytes()


class Likeness:
    """Texts as unit vectors, one row each, from their packed terms."""

    def __init__(self, texts: Sequence[bytes]) -> None:
        numbers = np.frombuffer(b"".join(texts), np.intc)
        counts = np.bincount(numbers)
        terms = np.flatnonzero(counts)
        columns, counts = (np.cumsum(counts > 0, dtype=np.intc) - 1)[numbers], counts[terms]
        lengths = np.fromiter(map(len, texts), np.intp, len(texts)) // np.dtype(np.intc).itemsize
        imagined = _IMAGINED_STOP_WORD_COUNT * np.isin(terms, list(map(_term_number, STOP_WORDS)))
        weights = (np.log((len(texts) + _IMAGINED_TEXTS) / (counts + imagined)) ** _RARITY_POWER)[columns]
        rows = np.repeat(np.arange(len(texts)), lengths)
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        self.vectors = csr_array((weights, columns, np.r_[0, lengths.cumsum()]), shape=(len(texts), len(terms)))
        self._counts = counts

    def vector(self, row: int) -> dict[int, float]:
        span = slice(*self.vectors.indptr[row : row + 2].tolist())
        return dict(zip(self.vectors.indices[span].tolist(), self.vectors.data[span].tolist(), strict=True))

    def nearest_earlier(
        self, first: int = 0, most: int = 12, hours: np.ndarray | None = None, gap_cost: float = 0.0
    ) -> Iterator[list[tuple[int, float]]]:
        """For each row from `first` on, its best earlier rows as (row, cosine), best first.

        Given the rows' times, best means the cosine less gap_cost * ln(1 + hours apart).
        """
        by_term = self.vectors.T.tocsr()
        total = self.vectors.shape[0]
        times = np.zeros(total) if hours is None else hours
        for start in range(first, total, _BLOCK):
            block = self.vectors[start : start + _BLOCK]
            probe = self._rarest_terms(block)
            rough = (probe @ by_term).tocoo()
            keep = (rough.data > 0.08 * probe.power(2).sum(axis=1)[rough.row]) & (rough.col < rough.row + start)
            rows, others = rough.row[keep], rough.col[keep]
            costs = gap_cost * np.log1p(np.abs(times[rows + start] - times[others]))
            chosen = _best_of_each(rows, rough.data[keep] - costs, 2 * most)
            rows, others, costs = rows[chosen], others[chosen], costs[chosen]
            cosines = block[rows].multiply(self.vectors[others]).sum(axis=1)
            chosen = _best_of_each(rows, cosines - costs, most)
            pairs = list(zip(others[chosen].tolist(), cosines[chosen].tolist(), strict=True))
            bounds = np.searchsorted(rows[chosen], np.arange(block.shape[0] + 1)).tolist()
            yield from map(pairs.__getitem__, map(slice, bounds, bounds[1:]))

    def _rarest_terms(self, block: csr_array) -> csr_array:
        """The rows without their commonest terms, which would pair every text with every other."""
        rows = np.repeat(np.arange(block.shape[0]), np.diff(block.indptr))
        order = np.lexsort((self._counts[block.indices], rows))
        spent = np.r_[0, self._counts[block.indices[order]].cumsum()]
        kept = order[spent[:-1] - spent[block.indptr[rows]] <= _POSTINGS_SEARCHED]
        return csr_array((block.data[kept], (rows[kept], block.indices[kept])), shape=block.shape)


def _best_of_each(rows: np.ndarray, scores: np.ndarray, most: int) -> np.ndarray:
    """The positions of each row's highest scores, by row and then best first. `rows` is ascending."""
    order = np.argsort(rows * (np.ptp(scores) + 1 if len(scores) else 1) - scores)
    return order[np.arange(len(rows)) - np.searchsorted(rows, rows) < most]


def group_texts(texts: Sequence[str], threshold: float = 0.35) -> list[int]:
    """For each text, the position of its group's first text. A text joins the earlier one that it is most like."""
    groups: list[int] = []
    likeness = Likeness([terms_of(own_words(text)) for text in texts])
    for position, nearest in enumerate(likeness.nearest_earlier(most=4)):
        groups.append(groups[nearest[0][0]] if nearest and nearest[0][1] >= threshold else position)
    return groups
