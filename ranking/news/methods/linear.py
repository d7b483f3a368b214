"""The two linear learners, on sparse rows."""

import numpy as np
from scipy import sparse
from scipy.special import expit


def fit_logistic(
    rows: sparse.csr_array, labels: np.ndarray, weights: np.ndarray, offsets: np.ndarray | float = 0.0
) -> np.ndarray:
    """Coefficients under a unit Gaussian prior. With `offsets`, they correct the log odds of another model."""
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
    from scipy.sparse.linalg import LinearOperator, cg

    weights = weights.astype(np.float32)
    normal = LinearOperator(
        (rows.shape[1],) * 2, lambda vector: rows.T @ (weights * (rows @ vector)) + penalty * vector, dtype=np.float32
    )
    return cg(normal, rows.T @ (weights * targets.astype(np.float32)), rtol=2e-3, maxiter=200)[0]


def side_by_side(*blocks: sparse.csr_array | np.ndarray) -> sparse.csr_array:
    return sparse.hstack([sparse.csr_array(block, dtype=np.float32) for block in blocks], format="csr")
