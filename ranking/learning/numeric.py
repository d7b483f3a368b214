"""Small operations on arrays. `scipy.special` and `scipy.stats` have some of them, but web processes load no SciPy."""

import numpy as np


def sigmoid(values: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(values / 2)


def standardise(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 1e-6)


def centre(values: np.ndarray) -> np.ndarray:
    """Each column less its mean. What is unknown becomes 0, and so counts neither for nor against a row."""
    return np.nan_to_num(values - known_mean(values))


def known_mean(values: np.ndarray) -> np.ndarray:
    """Each column's mean over the values that are not NaN; 0 where there are none."""
    return (np.nansum(values, axis=0, dtype=float) / (~np.isnan(values)).sum(axis=0).clip(1)).astype(np.float32)


def best_first(scores: np.ndarray) -> np.ndarray:
    """The indices from the highest score down. Ties keep their order."""
    return np.argsort(-scores, kind="stable")


def ranks(scores: np.ndarray) -> np.ndarray:
    """0 for the highest. Ties share their mean rank, so that the order of the scores changes nothing."""
    keys = -scores.round(6)
    ordered = np.sort(keys)
    return (np.searchsorted(ordered, keys, "left") + np.searchsorted(ordered, keys, "right") - 1) / 2


def moving_average(values: np.ndarray, window: int) -> np.ndarray:
    """The mean of the `window` values around each one, and of fewer near the ends."""
    indices, sums = np.arange(len(values)), np.concatenate([[0], np.cumsum(values)])
    starts, ends = np.maximum(indices - window // 2, 0), np.minimum(indices + (window + 1) // 2, len(values))
    return (sums[ends] - sums[starts]) / (ends - starts)
