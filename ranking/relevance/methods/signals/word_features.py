"""The words, pairs of words and linked site of each post, for which weights are learned from grades."""

import numpy as np

from ranking.learning.features.terms import TermMatrix, TermTable, Tokens, term_keys
from ranking.relevance.methods.signals.candidates import CandidateSet

# Stand-ins that let "12 dead in Paris" teach "40 dead in Manila". No real token has these characters.
_SEARCH_WORD, _NUMBER = term_keys(["<search>", "<number>"])
_PAIR_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_PAIR_STRENGTH = 0.7
_LENGTH_DAMPING = 5
_LONGEST_SITE = 60


def words_and_pairs(candidates: CandidateSet) -> tuple[np.ndarray, np.ndarray]:
    """The row and the key of each, as often as it occurs. The lowest bit of a key says whether it is a pair."""
    rows = candidates.tokens.rows
    words = np.where(candidates.tokens.numeric, _NUMBER, candidates.tokens.keys)
    words[candidates.is_searched] = _SEARCH_WORD
    neighbours = rows[1:] == rows[:-1]
    pairs = (words[:-1] * _PAIR_MULTIPLIER + words[1:])[neighbours]
    return np.concatenate([rows, rows[1:][neighbours]]), np.concatenate([word_keys(words), pairs | np.uint64(1)])


def strengths_of(keys: np.ndarray) -> np.ndarray:
    return np.where(keys & np.uint64(1), _PAIR_STRENGTH, 1)


def length_damping(features_a_post: np.ndarray) -> np.ndarray:
    return np.sqrt(features_a_post + _LENGTH_DAMPING)


def word_features(candidates: CandidateSet) -> TermMatrix:
    rows, keys = words_and_pairs(candidates)
    sites = Tokens([_site(post.link) if post.link else "" for post in candidates.posts])
    rows, keys = np.concatenate([rows, sites.rows]), np.concatenate([keys, word_keys(sites.keys)])
    matrix = TermMatrix.of_tokens(candidates.size, rows, keys)
    values = strengths_of(matrix.keys)[matrix.columns] / length_damping(matrix.per_post())[matrix.rows]
    # Training keeps these for every query, so they are made small.
    rows, columns = matrix.rows.astype(np.int32), matrix.columns.astype(np.int32)
    return TermMatrix(candidates.size, matrix.keys, rows, columns, values.astype(np.float32))


def word_scores(features: TermMatrix, weights: TermTable) -> np.ndarray:
    """posts × the columns of `weights`."""
    return np.column_stack([features.dot(column) for column in weights.get(features.keys).T])


def word_keys(keys: np.ndarray) -> np.ndarray:
    """The features that stand for these terms on their own."""
    return keys & ~np.uint64(1)


def _site(link: str) -> str:
    return "//" + link.partition("//")[2].partition("/")[0].removeprefix("www.")[:_LONGEST_SITE]
