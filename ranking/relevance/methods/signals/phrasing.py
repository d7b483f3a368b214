"""The words, pairs of words and linked site of each post, for which weights are learned from grades."""

from typing import NamedTuple

import numpy as np

from ranking.relevance.methods.signals.pool import Pool
from ranking.relevance.methods.terms import Lookup, TermMatrix, Tokens, term_keys

# Stand-ins that let "12 dead in Paris" teach "40 dead in Manila". No real token has these characters.
_SEARCH_WORD, _NUMBER = term_keys(["<search>", "<number>"])
_PAIR_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_PAIR_STRENGTH = 0.7
_LENGTH_DAMPING = 5


class Phrasing(NamedTuple):
    """A sparse matrix: post `rows[i]` has the feature `keys[columns[i]]` with strength `values[i]`."""

    size: int
    keys: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    def scores(self, weights: Lookup) -> np.ndarray:
        """posts × the columns of `weights`."""
        by_column = weights.get(self.keys).T
        return np.array([np.bincount(self.rows, self.values * w[self.columns], self.size) for w in by_column]).T


def phrasing_of(pool: Pool) -> Phrasing:
    rows = pool.tokens.rows
    words = np.where(pool.tokens.numeric, _NUMBER, pool.tokens.keys)
    words[np.isin(pool.tokens.keys, term_keys(pool.terms))] = _SEARCH_WORD
    neighbours = rows[1:] == rows[:-1]
    pairs = (words[:-1] * _PAIR_MULTIPLIER + words[1:])[neighbours]
    sites = Tokens([_site(post.link) if post.link else "" for post in pool.posts])

    # The lowest bit of a key says whether it is a pair.
    keys = np.r_[word_keys(words), pairs | np.uint64(1), word_keys(sites.keys)]
    matrix = TermMatrix(pool.size, np.r_[rows, rows[1:][neighbours], sites.rows], keys)
    strengths = np.where(matrix.keys & np.uint64(1), _PAIR_STRENGTH, 1)[matrix.columns]
    values = strengths / np.sqrt(matrix.per_post() + _LENGTH_DAMPING)[matrix.rows]
    return Phrasing(
        pool.size, matrix.keys, matrix.rows.astype(np.int32), matrix.columns.astype(np.int32), values.astype(np.float32)
    )


def word_keys(keys: np.ndarray) -> np.ndarray:
    """The features that stand for these terms on their own."""
    return keys & ~np.uint64(1)


def _site(link: str) -> str:
    return "//" + link.partition("//")[2].partition("/")[0].removeprefix("www.")[:60]
