"""How sure a mean over queries is. Both functions need two or more queries."""

import numpy as np


def confidence_interval(values: np.ndarray) -> tuple[float, float]:
    """Student's 95% interval for the mean."""
    from scipy.special import stdtrit

    margin = stdtrit(len(values) - 1, 0.975) * _standard_error(values)
    return float(values.mean() - margin), float(values.mean() + margin)


def paired_p_value(first: np.ndarray, second: np.ndarray) -> float | None:
    """The two-sided paired t-test. None where every query differs by the same amount, which leaves it undefined."""
    from scipy.special import stdtr

    differences = first - second
    error = _standard_error(differences)
    if error < 1e-12:
        return 1.0 if abs(differences.mean()) < 1e-12 else None
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / error))


def _standard_error(values: np.ndarray) -> float:
    return values.std(ddof=1) / np.sqrt(len(values))
