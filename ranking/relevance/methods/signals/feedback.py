"""What the best candidates say about the others: the words that they share, and when they were posted.

"Best" is by a fixed formula, so that these signals depend on no trained model and are the same in every fold.
"""

import numpy as np

from ranking.relevance.methods.signals.pool import Columns, Pool, standardise

_MATCH = {"coverage": 1.0, "exact_coverage": 0.3, "phrase": 0.15, "link_coverage": 0.15}
_MANNER = {"link": 0.35, "repost": -1.0, "reply": -0.3, "foreign": -0.5, "first_person": -0.2, "spam": -0.5}
_DEPTHS = (10, 30, 100)
_BURST_HOURS = (2, 12, 72)
_BINS_A_BANDWIDTH = 3
_KERNEL = np.exp(-abs(np.arange(-12, 13)) / _BINS_A_BANDWIDTH)
_BURST_PRIOR = 6  # posts; quiet hours are drawn towards the average


def feedback_signals(pool: Pool, signals: Columns) -> Columns:
    """Two rounds: the best matches suggest a topic, and the posts that fit both are asked again."""
    first = standardise(sum(weight * signals[name] for name, weight in _MATCH.items()) + np.zeros(pool.size))
    first += sum(weight * signals[name] for name, weight in _MANNER.items())
    found = {f"like_top_{depth}": pool.context.likeness(leaders(pool, first, depth)) for depth in _DEPTHS}
    found["whole_like_top"] = pool.whole.likeness(leaders(pool, first, 30))
    burst = np.nan_to_num(_burst(pool, leaders(pool, first, 50), 12))

    second = standardise(first + 0.45 * standardise(np.sqrt(found["like_top_30"])) + 0.15 * standardise(burst))
    found |= {f"like_best_{depth}": np.sqrt(pool.context.likeness(leaders(pool, second, depth))) for depth in _DEPTHS}
    best = leaders(pool, second, 50)
    return found | {
        "whole_like_best": pool.whole.likeness(leaders(pool, second, 30)),
        "telling_words": _telling_words(pool, best),
        "like_all": pool.context.likeness(np.ones(pool.size)),
        "covered_and_like_best": signals["coverage"] * found["like_best_30"],
        "first_pass": second,
        "first_pass_rank": -np.log(3 + places(second)),
        "newness": np.where(np.isnan(pool.hours), np.nan, -places(np.nan_to_num(pool.hours)) / pool.size),
        **{f"burst_{hours}h": _burst(pool, best, hours) for hours in _BURST_HOURS},
    }


def places(scores: np.ndarray) -> np.ndarray:
    """0 for the highest. Ties share their mean place, so that the order in which posts arrive changes nothing."""
    keys = -scores.round(6)
    ordered = np.sort(keys)
    return (np.searchsorted(ordered, keys, "left") + np.searchsorted(ordered, keys, "right") - 1) / 2


def leaders(pool: Pool, scores: np.ndarray, depth: int) -> np.ndarray:
    """Weights for the top `depth` posts, or for the better half of a small pool. Copies share theirs."""
    depth = min(depth, (pool.size + 1) // 2)
    place = places(scores)
    return (
        np.where((place < depth) | (place == place.min()), 1 - 0.5 * (place / depth).clip(max=1), 0) / pool.copies**0.5
    )


def _telling_words(pool: Pool, best: np.ndarray) -> np.ndarray:
    """Evidence from terms that are far more common among the best posts than among the rest."""
    rows, columns = pool.context.rows, pool.context.columns
    among_best = (np.bincount(columns, best[rows])[columns] - best[rows]).clip(0)
    lift = (among_best / best.mean() + 4) / (np.bincount(columns)[columns] + 3)
    return np.log1p(np.bincount(rows, np.log(lift).clip(0) * np.log1p(among_best), pool.size))


def _burst(pool: Pool, best: np.ndarray, bandwidth: float) -> np.ndarray:
    """The log of how much more of the talk is by the best posts around each post's time than overall."""
    burst = np.full(pool.size, np.nan)
    dated = ~np.isnan(pool.hours)
    if not best[dated].any():
        return burst
    slots, slot_of = np.unique(pool.hours[dated] // (bandwidth / _BINS_A_BANDWIDTH), return_inverse=True)
    # Gaps longer than the kernel are closed up, so that posts years apart cost no more than posts days apart.
    bins = np.cumsum(np.diff(slots, prepend=slots[0]).clip(max=len(_KERNEL))).astype(int)[slot_of]

    def around(weights: np.ndarray) -> np.ndarray:
        return np.convolve(np.bincount(bins, weights), _KERNEL)[bins + len(_KERNEL) // 2] - weights

    relative = best[dated] / best[dated].mean()
    burst[dated] = np.log((around(relative) + _BURST_PRIOR) / (around(np.ones(len(bins))) + _BURST_PRIOR))
    return burst


def focus(pool: Pool, first_pass: np.ndarray) -> float:
    """From 0, where most posts are probably off topic, to 1, where most are about the one event.

    In a focused pool even the weaker half shares its words, within itself and with the best quarter. An event query
    is expected to be focused, and a typed search is not.
    """
    place = places(first_pass)
    best, weak = ((chosen / max(chosen.sum(), 1)) for chosen in (place < pool.size / 4, place >= pool.size / 2))
    vectors = pool.context
    weak_total = vectors.total(weak)
    across = vectors.total(best) @ weak_total
    within = weak_total @ weak_total - weak**2 @ vectors.shared
    cohesion = np.log(max(across, 1e-4)) + np.log(max(within, 1e-4))
    is_event = pool.query.event_time is not None or bool(pool.query.place)
    return float(1 / (1 + np.exp(-(cohesion + 8.6 + (3 if is_event else -3)))))
