"""How well a post matches the search words, under several views of which words matter."""

from itertools import pairwise

import numpy as np

from ranking.relevance.methods.signals.pool import Columns, Pool
from twitrank.text.tokens import tokenize

_BM25_K1, _BM25_B = 0.9, 0.4
_SHORTEST_PART = 4


def matching_signals(pool: Pool, has_link: np.ndarray) -> Columns:
    idf, exact = pool.term_idf, pool.term_counts > 0
    in_link = pool.occurrences(pool.needles, pool.link_strings) > 0
    held = (exact | in_link | _loose_matches(pool)).astype(float)
    holders = held.sum(axis=0)
    names = set(tokenize(" ".join(word for word in pool.query.words.split() if word[0].isupper())))
    coverage = _share(held, idf)
    return {
        "coverage": coverage,
        "coverage_squared": coverage**2,
        "exact_coverage": _share(exact, idf),
        "all_words": held.all(axis=1).astype(float),
        "missing_words": (1 - held) @ idf,
        "bm25": bm25(pool),
        "link_coverage": _share(in_link, idf),
        "covered_with_link": coverage * has_link,
        "names": _share(held, idf * [2 if term in names else 0.5 for term in pool.terms]),
        "scarce_words": _share(held, np.log((pool.size + 1) / (holders + 0.5)) + 0.1),
        "companion_words": _share(held, ((held.sum(axis=1) - 1) @ held + 0.5) / (holders + 5)),
        "topical_words": _share(held, idf * [_cohesion(pool, column) for column in held.T]),
        "linked_words": _share(held, idf * (has_link @ held + 1) / (holders + 2)),
        "first_word": held[:, :1].sum(axis=1),
        "last_word": held[:, -1:].sum(axis=1),
        "early_match": _earliness(pool),
        **_phrases(pool, exact | in_link),
    }


def bm25(pool: Pool) -> np.ndarray:
    """Divided by the sum of the terms' weights, which keeps the order and makes queries comparable."""
    damping = _BM25_K1 * (1 - _BM25_B + _BM25_B * pool.lengths / pool.lengths.mean())
    counts = pool.term_counts
    return _share(counts * (_BM25_K1 + 1) / (counts + damping[:, None]), pool.term_idf)


def _share(held: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return held @ weights / (weights.sum() + 1e-9)


def _loose_matches(pool: Pool) -> np.ndarray:
    """A term inside a hashtag ("flood" in #qldfloods), or a word that starts like it (Egypt for Egyptian)."""
    matches = np.zeros((pool.size, len(pool.terms)), bool)
    strings = [tokens + link for tokens, link in zip(pool.token_strings, pool.link_strings, strict=True)]
    for column, term in enumerate(pool.terms):
        if len(term) >= _SHORTEST_PART:
            start = f" {term[: max(_SHORTEST_PART + 1, len(term) - 3)]}"
            matches[:, column] = [term in tokens or start in tokens for tokens in strings]
    return matches


def _cohesion(pool: Pool, holds: np.ndarray) -> float:
    """How alike the posts that hold a term are. A name ties posts together, and a word like "return" does not."""
    weights = holds / pool.copies
    return float(np.linalg.norm(pool.context.total(weights)) / (weights.sum() + 10))


def _earliness(pool: Pool) -> np.ndarray:
    places = np.array([[tokens.find(needle) for tokens in pool.token_strings] for needle in pool.needles], float)
    first = np.where(places < 0, np.inf, places).reshape(-1, pool.size).min(axis=0, initial=np.inf)
    return 1 / (1 + first / 18)


def _phrases(pool: Pool, held: np.ndarray) -> Columns:
    """Neighbouring search words side by side, and half of a pair that other posts show to be a set phrase."""
    pairs = [f" {first} {second} " for first, second in pairwise(pool.terms)]
    together = (pool.occurrences(pairs, pool.token_strings) + pool.occurrences(pairs, pool.link_strings)) > 0
    fixedness = together.sum(axis=0) / ((held[:, 1:] & held[:, :-1]).sum(axis=0) + 2)
    count = max(len(pairs), 1)
    return {
        "phrase": together.sum(axis=1) / count,
        "broken_phrase": ((held[:, 1:] | held[:, :-1]) & ~together) @ fixedness / count,
    }
