import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit

from ranking.learning.features.matrices import side_by_side
from ranking.learning.learners.linear import fit_logistic, fit_logistic_correction, fit_ridge_within_groups

ONES = sparse.csr_array(np.ones((400, 1), np.float32))


def test_a_correction_is_what_the_other_models_log_odds_lack():
    three_in_four = np.arange(400) % 4 > 0
    correction = fit_logistic_correction(ONES, three_in_four, np.full(400, 100), offsets=np.full(400, 3.0))
    assert correction == pytest.approx([np.log(3) - 3], abs=0.01)


@pytest.mark.parametrize(("label", "sign"), [(True, 1), (False, -1)])
def test_logistic_regression_learns_from_a_single_class(label, sign):
    (coefficient,) = sign * fit_logistic(ONES, np.full(400, label), np.ones(400))
    assert coefficient == pytest.approx(400 / (1 + np.exp(coefficient)), rel=0.02)  # where the gradient is zero


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [30, 300, 30_000])
def test_logistic_regression_reaches_the_minimum_however_many_rows_there_are(size):
    random = np.random.default_rng(0)
    words = sparse.random_array((size, size), density=10 / size, rng=random) / 2
    rows = side_by_side(words, np.ones((size, 1)))
    labels = words @ random.normal(size=size) > 0.3
    coefficients = fit_logistic(rows, labels, np.full(size, 3.0))
    gradient = coefficients + 3 * rows.T @ (expit(rows @ coefficients) - labels)
    assert abs(gradient[:-1]).max() < 0.2


def test_ridge_within_groups_ignores_the_levels_of_the_groups():
    rows = sparse.csr_array(np.array([[0, 0], [1, 1], [1, 1], [2, 2]], np.float32))
    targets, groups, ones = np.array([100, 102, 0, 2]), np.array([0, 0, 1, 1]), np.ones(4)
    found = fit_ridge_within_groups(
        rows, targets, groups, weights=ones, weights_in_means=ones, penalty=1, free=np.array([True, False])
    )
    assert found == pytest.approx([2 / (1 + 1), 0])
