"""Logistic and ridge regression on sparse rows. They fit no intercept: a column of ones serves as one."""

import numpy as np
from scipy import sparse
from scipy.special import expit


def fit_logistic(rows: sparse.csr_array, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Coefficients under a unit Gaussian prior."""
    from sklearn.linear_model import LogisticRegression

    if labels.all() or not labels.any():  # scikit-learn refuses a single class
        return fit_logistic_correction(rows, labels, weights, np.zeros(len(labels)))
    # The tolerance is on the mean gradient, so with many rows the default stops well short of the minimum.
    model = LogisticRegression(fit_intercept=False, solver="newton-cg", tol=1e-5)
    return model.fit(rows, labels, weights).coef_[0]


def fit_logistic_correction(
    rows: sparse.csr_array, labels: np.ndarray, weights: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    """Coefficients that add to another model's log odds. By SciPy, since scikit-learn takes no offsets."""
    from scipy.optimize import minimize

    signs = np.where(labels, 1.0, -1.0)

    def loss_and_gradient(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (rows @ coefficients.astype(np.float32) + offsets)
        loss = (weights * np.logaddexp(0, -margins)).sum() + (coefficients**2).sum() / 2
        return loss, coefficients - rows.T @ (weights * signs * expit(-margins)).astype(np.float32)

    options = {"maxiter": 40, "maxcor": 5, "ftol": 1e-5}
    found = minimize(loss_and_gradient, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B", options=options)
    return found.x.astype(np.float32)


def fit_ridge(rows: sparse.csr_array, targets: np.ndarray, weights: np.ndarray, penalty: float) -> np.ndarray:
    from sklearn.linear_model import Ridge

    model = Ridge(penalty, fit_intercept=False, solver="sparse_cg", tol=2e-3, copy_X=False)
    return model.fit(rows, targets, weights).coef_


def fit_ridge_within_groups(
    rows: sparse.csr_array,
    targets: np.ndarray,
    groups: np.ndarray,
    *,
    weights: np.ndarray,
    weights_in_means: np.ndarray,
    penalty: float,
    free: np.ndarray,
) -> np.ndarray:
    """Ridge regression on each row's difference from its group's mean. Only the `free` columns get a coefficient.

    By SciPy, since scikit-learn would need the differences as a dense matrix.
    """
    from scipy.sparse.linalg import LinearOperator, cg

    group_sizes = np.bincount(groups, weights_in_means)[groups]

    def by_column(values: np.ndarray) -> np.ndarray:
        within = values - np.bincount(groups, weights_in_means * values)[groups] / group_sizes
        return free * (rows.T @ (weights * within).astype(np.float32))

    normal = LinearOperator((len(free),) * 2, lambda x: by_column(rows @ x) + penalty * x, dtype=np.float32)
    return cg(normal, by_column(targets), rtol=0.02, maxiter=25)[0]
