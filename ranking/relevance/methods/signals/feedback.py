"""What the best candidates say about the others: the words that they share, and when they were posted.

"Best" is by a fixed formula, so that these signals depend on no trained model and are the same in every fold.
"""

import numpy as np

from ranking.learning.numeric import ranks, standardise
from ranking.relevance.methods.signals.candidates import CandidateSet, Columns

_MATCH = {"coverage": 1.0, "exact_coverage": 0.3, "phrase": 0.15, "link_coverage": 0.15}
MANNER = {"link": 0.35, "repost": -1.0, "reply": -0.3, "foreign": -0.5, "first_person": -0.2, "spam": -0.5}
_DEPTHS = (10, 30, 100)
_WHOLE_TEXT_DEPTH, _BURST_DEPTH = 30, 50
# What the first round adds to a post's score, in standard deviations.
LIKENESS_WEIGHT, _BURST_WEIGHT = 0.45, 0.15
_FIRST_BURST_HOURS = 12
_LAST_WEIGHT = 0.5  # of the last of the top posts, against the first's
_LIFT_PRIOR = 4  # posts; a rare term's lift is drawn towards 1
_RANK_DAMPING = 3
_BURST_HOURS = (2, 12, 72)
_BINS_A_BANDWIDTH = 3
_KERNEL_REACH = 4 * _BINS_A_BANDWIDTH
_KERNEL = np.exp(-abs(np.arange(-_KERNEL_REACH, _KERNEL_REACH + 1)) / _BINS_A_BANDWIDTH)
_BURST_PRIOR = 6  # posts; quiet hours are drawn towards the average


def feedback_signals(candidates: CandidateSet, signals: Columns) -> Columns:
    """Two rounds: the best matches suggest a topic, and the posts that fit both are asked again."""
    first = standardise(sum(weight * signals[name] for name, weight in _MATCH.items()) + np.zeros(candidates.size))
    first += sum(weight * signals[name] for name, weight in MANNER.items())
    found = {}
    for depth in _DEPTHS:
        found[f"like_top_{depth}"] = candidates.context.likeness(top_weights(candidates, first, depth))
    found["whole_like_top"] = candidates.whole.likeness(top_weights(candidates, first, _WHOLE_TEXT_DEPTH))
    burst = np.nan_to_num(_burst(candidates, top_weights(candidates, first, _BURST_DEPTH), _FIRST_BURST_HOURS))

    likeness = standardise(np.sqrt(found["like_top_30"]))
    second = standardise(first + LIKENESS_WEIGHT * likeness + _BURST_WEIGHT * standardise(burst))
    for depth in _DEPTHS:
        found[f"like_best_{depth}"] = np.sqrt(candidates.context.likeness(top_weights(candidates, second, depth)))
    best = top_weights(candidates, second, _BURST_DEPTH)
    age_ranks = ranks(np.nan_to_num(candidates.hours))
    return found | {
        "whole_like_best": candidates.whole.likeness(top_weights(candidates, second, _WHOLE_TEXT_DEPTH)),
        "telling_words": _telling_words(candidates, best),
        "like_all": candidates.context.likeness(np.ones(candidates.size)),
        "covered_and_like_best": signals["coverage"] * found["like_best_30"],
        "first_pass": second,
        "first_pass_rank": log_rank(second),
        "newness": np.where(np.isnan(candidates.hours), np.nan, -age_ranks / candidates.size),
        **{f"burst_{hours}h": _burst(candidates, best, hours) for hours in _BURST_HOURS},
    }


def log_rank(scores: np.ndarray) -> np.ndarray:
    """Higher is better, and a rank counts for more near the top."""
    return -np.log(_RANK_DAMPING + ranks(scores))


def top_weights(candidates: CandidateSet, scores: np.ndarray, depth: int) -> np.ndarray:
    """Weights for the top `depth` posts, or for the better half of a small set. Copies share theirs."""
    depth = min(depth, (candidates.size + 1) // 2)
    rank = ranks(scores)
    is_top = (rank < depth) | (rank == rank.min())
    weights = 1 - (1 - _LAST_WEIGHT) * (rank / depth).clip(max=1)
    return np.where(is_top, weights, 0) / np.sqrt(candidates.copies)


def _telling_words(candidates: CandidateSet, best: np.ndarray) -> np.ndarray:
    """Evidence from terms that are far more common among the best posts than among the rest."""
    rows, columns = candidates.context.shared.rows, candidates.context.shared.columns
    among_best = (np.bincount(columns, best[rows])[columns] - best[rows]).clip(0)
    other_holders = np.bincount(columns)[columns] - 1
    lift = (among_best / best.mean() + _LIFT_PRIOR) / (other_holders + _LIFT_PRIOR)
    return np.log1p(np.bincount(rows, np.log(lift).clip(0) * np.log1p(among_best), candidates.size))


def _burst(candidates: CandidateSet, best: np.ndarray, bandwidth: float) -> np.ndarray:
    """The log of how much more of the talk is by the best posts around each post's time than overall."""
    burst = np.full(candidates.size, np.nan)
    dated = ~np.isnan(candidates.hours)
    if not best[dated].any():
        return burst
    slots, slot_of = np.unique(candidates.hours[dated] // (bandwidth / _BINS_A_BANDWIDTH), return_inverse=True)
    # Gaps longer than the kernel are closed up, so that posts years apart cost no more than posts days apart.
    bins = np.cumsum(np.diff(slots, prepend=slots[0]).clip(max=len(_KERNEL))).astype(int)[slot_of]

    def around(weights: np.ndarray) -> np.ndarray:
        return np.convolve(np.bincount(bins, weights), _KERNEL)[bins + _KERNEL_REACH] - weights

    relative = best[dated] / best[dated].mean()
    burst[dated] = np.log((around(relative) + _BURST_PRIOR) / (around(np.ones(len(bins))) + _BURST_PRIOR))
    return burst
