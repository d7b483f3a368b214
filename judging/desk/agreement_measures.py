"""How far editors agree, as arithmetic on arrays.

`counts` has a row for each post and a column for each grade, and says how many editors gave the post that grade.
"""

import numpy as np
from numpy.typing import NDArray


def coincidences(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Krippendorff's coincidence matrix. A post with one grade has nothing to be compared with, and drops out."""
    counts = counts[counts.sum(axis=1) > 1]
    weighted = counts / (counts.sum(axis=1, keepdims=True) - 1)
    return weighted.T @ counts - np.diag(weighted.sum(axis=0))


def ordinal_alpha(counts: NDArray[np.int64]) -> float | None:
    """Krippendorff's alpha with the ordinal distance. None where the grades never vary, so that chance is unknown."""
    observed = coincidences(counts)
    totals = observed.sum(axis=0)
    mid_ranks = totals.cumsum() - totals / 2
    distance = np.subtract.outer(mid_ranks, mid_ranks) ** 2
    by_chance = totals @ distance @ totals
    if by_chance < 1e-9:
        return None
    return float(1 - (totals.sum() - 1) * (observed * distance).sum() / by_chance)


def confusion(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """How many pairs of grades on one post were (i, j). The table is symmetric, and the diagonal counts a pair once."""
    ordered_pairs = counts.T @ counts - np.diag(counts.sum(axis=0))
    return ordered_pairs - np.diag(ordered_pairs.diagonal() // 2)


def weighted_kappa(table: NDArray[np.int64], weights: NDArray[np.int64] | None = None) -> float | None:
    """Cohen's kappa for a table of one editor's grades against another's. By default a miss weighs its square."""
    if weights is None:
        weights = np.subtract.outer(np.arange(len(table)), np.arange(len(table))) ** 2
    by_chance = table.sum(axis=1) @ weights @ table.sum(axis=0)
    if not by_chance:
        return None
    return float(1 - table.sum() * (weights * table).sum() / by_chance)
