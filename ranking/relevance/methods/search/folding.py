"""Puts posts that say the same under the best of them."""

from collections import deque
from collections.abc import Iterator
from functools import cache

import numpy as np

from ranking.relevance.methods.search.matches import Matches
from ranking.relevance.methods.signals.candidates import CandidateSet
from twitrank.text.sameness import Relation, Statement

_SIGNATURE_BITS = 9
_WAIT = 10  # results
_WORTH_COMPARING = 0.55  # the share of the shorter post's tokens, with its handles, that the other has


def folded(matches: Matches, order: np.ndarray) -> Iterator[list[int]]:
    """The indices of each post that leads, and then of those that add nothing to it. Take only as many as needed.

    A post that has a leader's words but a figure or a detail of its own stays a result. It waits for a page of
    others first, if its tier has so many. A denial never waits.
    """
    posts, indices, tiers = matches.candidates.posts, order.tolist(), matches.tiers[order].tolist()
    signatures = _signatures(matches.candidates)[:, order]
    sizes = np.bitwise_count(signatures).sum(axis=0, dtype=np.uint16)
    statement = cache(lambda place: Statement(posts[indices[place]].text, posts[indices[place]].tokens))
    unplaced, variants = np.ones(len(order), bool), set[int]()
    for place in _with_variants_later(tiers, unplaced, variants):
        unplaced[place] = False
        shared = np.bitwise_count(signatures & signatures[:, place, None]).sum(axis=0, dtype=np.uint16)
        fold, leader = [indices[place]], statement(place)
        for other in np.flatnonzero(unplaced & (shared > _WORTH_COMPARING * np.minimum(sizes, sizes[place]))).tolist():
            relation = statement(other).relation_to(leader)
            if relation is Relation.SAME and other > place:
                unplaced[other] = False
                fold.append(indices[other])
            elif relation is Relation.VARIANT:
                variants.add(other)
        yield fold


def _with_variants_later(tiers: list[int], unplaced: np.ndarray, variants: set[int]) -> Iterator[int]:
    """The places that lead. The caller changes `unplaced` and `variants` after each."""
    waiting, given = deque[tuple[int, int]](), 0
    for place, tier in enumerate([*tiers, None]):
        while waiting and (waiting[0][0] <= given or tiers[waiting[0][1]] != tier):
            if unplaced[earlier := waiting.popleft()[1]]:
                given += 1
                yield earlier
        if tier is not None and unplaced[place]:
            if place in variants:
                waiting.append((given + _WAIT, place))
            else:
                given += 1
                yield place


def _signatures(candidates: CandidateSet) -> np.ndarray:
    """A column of 512 bits for each post, with one set for each of its tokens."""
    bits = np.zeros((candidates.size, 1 << _SIGNATURE_BITS), bool)
    bits[candidates.tokens.rows, (candidates.tokens.keys >> np.uint64(64 - _SIGNATURE_BITS)).view(np.int64)] = True
    return np.packbits(bits, axis=1).view(np.uint64).T
