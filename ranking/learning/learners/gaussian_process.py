"""Gaussian-process classification. Our own, since scikit-learn's takes neither a prior mean nor graded labels."""

import numpy as np

from ranking.learning.numeric import sigmoid

_MOST_STEPS = 12
_LEAST_CURVATURE = 0.03  # keeps a step from overshooting
_CONVERGED = 0.05  # in log odds


def posterior_chances(prior: np.ndarray, covariance: np.ndarray, known: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each row's chance at the posterior's mode, by Newton's method.

    `prior` has every row's log odds. The `known` rows have `labels` from 0 to 1, and `covariance` is all rows × those.
    """
    among_known, shift = covariance[known], np.zeros(len(known))
    for _ in range(_MOST_STEPS):
        fitted = sigmoid(prior[known] + shift)
        curvature = (fitted * (1 - fitted)).clip(_LEAST_CURVATURE)
        system = np.eye(len(known)) + curvature[:, None] * among_known
        coefficients = np.linalg.solve(system, curvature * shift + labels - fitted)
        shift, before = among_known @ coefficients, shift
        if abs(shift - before).max(initial=0) < _CONVERGED:
            break
    return sigmoid(prior + covariance @ coefficients)
