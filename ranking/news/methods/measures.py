"""How well posts were told apart and sorted, with 95% intervals and paired tests. Results are plain JSON."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import stats

from ranking.news.methods.posts import Posts

FEWEST_TO_TEST = 10
_RANKS, _POINTS, _FEWEST_RANKS_A_POINT = 100, 20, 3
_FEWEST_BY_AN_ACCOUNT = 5
_Z = 1.959964
_ALMOST_ONE = 1 - 1e-12

Interval = tuple[float, float]


def share_interval(hits: np.ndarray) -> Interval:
    """Wilson's, which stays honest near 0 and 1."""
    low, high = stats.binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    return float(low), float(high)


def detection_measures(is_news: np.ndarray, found: np.ndarray) -> dict[str, Any]:
    """The rows of the paper's table 2, and F1. A share of no posts is None, and has no interval."""
    hits = {
        "news_precision": is_news[found],
        "news_recall": found[is_news],
        "other_precision": ~is_news[~found],
        "other_recall": ~found[~is_news],
        "accuracy": is_news == found,
        "f1": (is_news & found)[is_news | found],
    }
    values = {name: float(each.mean()) if len(each) else None for name, each in hits.items()}
    intervals = {name: share_interval(each) for name, each in hits.items() if len(each)}
    if (jaccard := values["f1"]) is not None:  # F1 rises with this share, so its bounds follow from the share's
        values["f1"], low, high = (2 * each / (1 + each) for each in (jaccard, *intervals["f1"]))
        intervals["f1"] = low, high
    return values | {"intervals": intervals}


def mcnemar_p_value(first_right: np.ndarray, second_right: np.ndarray) -> float:
    """The exact two-sided test of equal accuracy on the same posts."""
    differing = first_right[first_right != second_right]
    return float(stats.binomtest(int(differing.sum()), len(differing)).pvalue) if len(differing) else 1.0


def compare_detectors(is_news: np.ndarray, found: Mapping[str, np.ndarray], against: str) -> dict[str, Any]:
    systems = {name: detection_measures(is_news, each) for name, each in found.items()}
    for name in found.keys() - {against}:
        systems[name]["p"] = mcnemar_p_value(found[name] == is_news, found[against] == is_news)
    return {"posts": len(is_news), "news": int(is_news.sum()), "systems": systems, "against": against}


def spearman(real: np.ndarray, predicted: np.ndarray) -> float:
    """0 where either is constant, since that orders nothing."""
    if np.ptp(real) == 0 or np.ptp(predicted) == 0:
        return 0.0
    return float(stats.spearmanr(real, predicted).statistic)


def spearman_interval(correlation: float, posts: int) -> Interval:
    """By Fisher's z, with Bonett and Wright's standard error."""
    z = math.atanh(correlation * _ALMOST_ONE)
    margin = _Z * math.sqrt((1 + correlation**2 / 2) / (posts - 3))
    return math.tanh(z - margin), math.tanh(z + margin)


def williams_p_value(real: np.ndarray, first: np.ndarray, second: np.ndarray) -> float:
    """The two-sided test that two predictions for the same posts correlate equally with the real order."""
    a, b, between, posts = spearman(real, first), spearman(real, second), spearman(first, second), len(real)
    determinant = 1 - a**2 - b**2 - between**2 + 2 * a * b * between
    variance = 2 * (posts - 1) / (posts - 3) * determinant + ((a + b) / 2) ** 2 * (1 - between) ** 3
    if variance < 1 - _ALMOST_ONE:  # they are one order, or one is the other backwards
        return float(math.isclose(a, b))
    t = (a - b) * math.sqrt((posts - 1) * (1 + between) / variance)
    return float(2 * stats.t.sf(abs(t), posts - 3))


def rank_curve(real: np.ndarray, predicted: np.ndarray) -> list[float]:
    """The paper's figure 1: in random folds of 100 posts, the mean predicted rank at each real rank. 1 is the top.

    Neighbouring ranks are averaged, to 20 points or fewer, where the paper draws a fitted line.
    """
    size = min(_RANKS, len(real))
    folds = np.random.default_rng(0).permutation(len(real))[: len(real) // size * size].reshape(-1, size)
    in_real_order = np.take_along_axis(folds, np.argsort(-real[folds], axis=1, kind="stable"), axis=1)
    ranks = stats.rankdata(-predicted[in_real_order], axis=1).mean(axis=0)
    return [round(float(part.mean()), 2) for part in np.array_split(ranks, min(_POINTS, size // _FEWEST_RANKS_A_POINT))]


def compare_sorters(posts: Posts, predictions: Mapping[str, np.ndarray], against: str) -> dict[str, Any]:
    """The posts' values are the real ones. A random order is added."""
    real, untied = posts.values, np.arange(len(posts))
    accounts = [rows for account, rows in posts.timelines.items() if account and len(rows) >= _FEWEST_BY_AN_ACCOUNT]
    systems: dict[str, dict[str, Any]] = {}
    for name, predicted in {**predictions, "random": np.random.default_rng(1).random(len(posts))}.items():
        overall, within = spearman(real, predicted), [spearman(real[rows], predicted[rows]) for rows in accounts]
        systems[name] = {
            "within": float(np.mean(within)) if within else None,
            "overall": overall,
            "intervals": {"overall": spearman_interval(overall, len(posts))},
            "ranks": rank_curve(real, predicted),
            "p": None if name == against else williams_p_value(real, predicted, predictions[against]),
        }
        if within:
            systems[name]["intervals"]["within"] = _mean_interval(within, [len(rows) for rows in accounts])
    curves = {"real_ranks": rank_curve(untied, untied), "perfect_ranks": rank_curve(real, real)}
    return {"posts": len(posts), "systems": systems, "against": against} | curves


def _mean_interval(correlations: list[float], sizes: list[int]) -> Interval:
    """For the mean over these accounts, whose posts are independent samples."""
    mean = float(np.mean(correlations))
    halves = np.diff(list(map(spearman_interval, correlations, sizes))) / 2
    margin = float(np.linalg.norm(halves)) / len(sizes)
    return max(mean - margin, -1), min(mean + margin, 1)
