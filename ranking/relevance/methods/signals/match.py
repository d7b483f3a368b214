"""How well a post matches the search words, under several views of which words matter."""

from itertools import pairwise

import numpy as np

from ranking.relevance.methods.signals.candidates import CandidateSet, Columns
from twitrank.text.idf import idf
from twitrank.text.tokens import tokenize

_BM25_K1, _BM25_B = 0.9, 0.4
_SHORTEST_PART, _LONGEST_ENDING = 4, 3  # in letters
_NAME_WEIGHT, _OTHER_WEIGHT = 2, 0.5
_LEAST_SCARCITY = 0.1  # so that a word that every candidate has still counts
# Imagined posts, which keep a figure about a word that few posts hold from being extreme.
_COMPANION_PRIOR, _COHESION_PRIOR, _PHRASE_PRIOR = 5, 10, 2
_PRIOR_COMPANIONS = 0.5  # the other search words that those have among them
_HALF_EARLY = 18  # characters into a post


def match_signals(candidates: CandidateSet, has_link: np.ndarray) -> Columns:
    rarity, exact = candidates.term_idf, candidates.term_counts > 0
    in_link = candidates.occurrences(candidates.needles, candidates.link_strings) > 0
    held = (exact | in_link | _loose_matches(candidates)).astype(float)
    holders = held.sum(axis=0)
    companions = (held.sum(axis=1) - 1) @ held  # for each search word, the others in the posts that hold it
    linked_share = (has_link @ held + 1) / (holders + 2)  # by Laplace's rule
    names = set(tokenize(" ".join(word for word in candidates.query.words.split() if word[0].isupper())))
    coverage = _share(held, rarity)
    return {
        "coverage": coverage,
        "coverage_squared": coverage**2,
        "exact_coverage": _share(exact, rarity),
        "all_words": held.all(axis=1).astype(float),
        "missing_words": (1 - held) @ rarity,
        "bm25": bm25(candidates),
        "link_coverage": _share(in_link, rarity),
        "covered_with_link": coverage * has_link,
        "names": _share(held, rarity * [_NAME_WEIGHT if term in names else _OTHER_WEIGHT for term in candidates.terms]),
        "scarce_words": _share(held, idf(holders, candidates.size) + _LEAST_SCARCITY),
        "companion_words": _share(held, (companions + _PRIOR_COMPANIONS) / (holders + _COMPANION_PRIOR)),
        "topical_words": _share(held, rarity * [_cohesion(candidates, column) for column in held.T]),
        "linked_words": _share(held, rarity * linked_share),
        "first_word": held[:, :1].sum(axis=1),
        "last_word": held[:, -1:].sum(axis=1),
        "early_match": _earliness(candidates),
        **_phrases(candidates, exact | in_link),
    }


def bm25(candidates: CandidateSet) -> np.ndarray:
    """Divided by the sum of the terms' weights, which keeps the order and makes queries comparable."""
    damping = _BM25_K1 * (1 - _BM25_B + _BM25_B * candidates.lengths / candidates.lengths.mean())
    counts = candidates.term_counts
    return _share(counts * (_BM25_K1 + 1) / (counts + damping[:, None]), candidates.term_idf)


def _share(held: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return held @ weights / (weights.sum() + 1e-9)


def _loose_matches(candidates: CandidateSet) -> np.ndarray:
    """A term inside a hashtag ("flood" in #qldfloods), or a word that starts like it (Egypt for Egyptian)."""
    matches = np.zeros((candidates.size, len(candidates.terms)), bool)
    strings = [tokens + link for tokens, link in zip(candidates.token_strings, candidates.link_strings, strict=True)]
    for column, term in enumerate(candidates.terms):
        if len(term) >= _SHORTEST_PART:
            start = f" {term[: max(_SHORTEST_PART + 1, len(term) - _LONGEST_ENDING)]}"
            matches[:, column] = [term in tokens or start in tokens for tokens in strings]
    return matches


def _cohesion(candidates: CandidateSet, holds: np.ndarray) -> float:
    """How alike the posts that hold a term are. A name ties posts together, and a word like "return" does not."""
    weights = holds / candidates.copies
    return float(np.linalg.norm(candidates.context.shared.total(weights)) / (weights.sum() + _COHESION_PRIOR))


def _earliness(candidates: CandidateSet) -> np.ndarray:
    strings = candidates.token_strings
    offsets = np.array([[tokens.find(needle) for tokens in strings] for needle in candidates.needles], float)
    first = np.where(offsets < 0, np.inf, offsets).reshape(-1, candidates.size).min(axis=0, initial=np.inf)
    return 1 / (1 + first / _HALF_EARLY)


def _phrases(candidates: CandidateSet, held: np.ndarray) -> Columns:
    """Neighbouring search words side by side, and half of a pair that other posts show to be a set phrase."""
    pairs = [f" {first} {second} " for first, second in pairwise(candidates.terms)]
    in_text = candidates.occurrences(pairs, candidates.token_strings) > 0
    together = in_text | (candidates.occurrences(pairs, candidates.link_strings) > 0)
    fixedness = together.sum(axis=0) / ((held[:, 1:] & held[:, :-1]).sum(axis=0) + _PHRASE_PRIOR)
    count = max(len(pairs), 1)
    return {
        "phrase": together.sum(axis=1) / count,
        "broken_phrase": ((held[:, 1:] | held[:, :-1]) & ~together) @ fixedness / count,
    }
