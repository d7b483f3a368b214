"""How far a query's candidates are all about one event, which decides what the ranker looks for."""

import numpy as np

from ranking.learning.numeric import ranks, sigmoid
from ranking.relevance.methods.signals.candidates import CandidateSet

# The cohesion at which focus is one half. It is the sum of two logs, so this is a mean cosine of about 0.014.
_EVEN_COHESION = -8.6
_EVENT_LOG_ODDS = 3  # for a query with a place or a start, and against one with neither
_LEAST_COSINE = 1e-4


def focus(candidates: CandidateSet, first_pass: np.ndarray) -> float:
    """From 0, where most posts are probably off topic, to 1, where most are about the one event.

    A stored query with a place or a start is expected to be focused, and one with neither is not.
    """
    if candidates.query.focus is not None:
        return candidates.query.focus
    is_event = candidates.query.event_time is not None or bool(candidates.query.place)
    prior = _EVENT_LOG_ODDS if is_event else -_EVENT_LOG_ODDS
    return float(sigmoid(_cohesion(candidates, first_pass) - _EVEN_COHESION + prior))


def _cohesion(candidates: CandidateSet, first_pass: np.ndarray) -> np.ndarray:
    """In a focused set even the weaker half shares its words, within itself and with the best quarter."""
    rank, vectors = ranks(first_pass), candidates.context
    best, weak = _equal_shares(rank < candidates.size / 4), _equal_shares(rank >= candidates.size / 2)
    weak_mean = vectors.shared.total(weak)
    across = vectors.shared.total(best) @ weak_mean
    within = weak_mean @ weak_mean - weak**2 @ vectors.shared_squares
    return np.log(max(across, _LEAST_COSINE)) + np.log(max(within, _LEAST_COSINE))


def _equal_shares(chosen: np.ndarray) -> np.ndarray:
    return chosen / max(chosen.sum(), 1)
