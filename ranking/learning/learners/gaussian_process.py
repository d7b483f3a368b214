"""Gaussian-process classification. Our own, since scikit-learn's takes neither a prior mean nor graded labels."""

import numpy as np

from ranking.learning.numeric import sigmoid

_MOST_STEPS = 12
_LEAST_CURVATURE = 0.03  # keeps a step from overshooting
_CONVERGED = 0.05  # in log odds


def fit_coefficients(prior: np.ndarray, covariance: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The posterior's mode, by Newton's method, for rows with log odds `prior` and `labels` from 0 to 1.

    Any row's log odds then move by its covariance with these rows, times the coefficients.
    """
    shift = np.zeros(len(labels))
    for _ in range(_MOST_STEPS):
        fitted = sigmoid(prior + shift)
        curvature = (fitted * (1 - fitted)).clip(_LEAST_CURVATURE)
        system = np.eye(len(labels)) + curvature[:, None] * covariance
        coefficients = np.linalg.solve(system, curvature * shift + labels - fitted)
        shift, before = covariance @ coefficients, shift
        if abs(shift - before).max(initial=0) < _CONVERGED:
            break
    return coefficients
