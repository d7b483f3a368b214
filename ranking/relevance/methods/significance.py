"""How sure a mean over queries is. Both functions need two or more queries."""

import numpy as np
from scipy import stats


def confidence_interval(values: np.ndarray) -> tuple[float, float]:
    """Student's 95% interval for the mean."""
    margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return float(values.mean() - margin), float(values.mean() + margin)


def paired_p_value(first: np.ndarray, second: np.ndarray) -> float | None:
    """The two-sided paired t-test. None where every query differs by the same amount, which leaves it undefined."""
    differences = first - second
    if np.ptp(differences) < 1e-12:
        return 1.0 if abs(differences.mean()) < 1e-12 else None
    return float(stats.ttest_rel(first, second).pvalue)
