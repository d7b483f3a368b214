import numpy as np
import pytest

from ranking.learning.significance import holm
from ranking.news.methods.measures import (
    detection_measures,
    mcnemar_p_value,
    spearman,
    spearman_interval,
    williams_p_value,
)


def test_holm_multiplies_by_the_tests_that_remain_and_never_falls():
    adjusted = holm({"a": 0.01, "b": 0.04, "c": 0.03, "d": 0.005, "undefined": None})
    assert adjusted == pytest.approx({"d": 0.02, "a": 0.03, "c": 0.06, "b": 0.06})
    assert holm({"a": 0.6, "b": 0.7}) == {"a": 1, "b": 1}


def test_a_perfect_share_of_ten_has_wilsons_interval():
    intervals = detection_measures(np.ones(10, bool), np.ones(10, bool))["intervals"]
    low = 10 / (10 + 1.96**2)
    assert intervals["accuracy"] == pytest.approx((low, 1), abs=1e-4)
    assert intervals["f1"] == pytest.approx((2 * low / (1 + low), 1), abs=1e-4)
    assert "other_recall" not in intervals


def test_mcnemar_counts_only_the_posts_on_which_two_differ():
    first = np.array([True] * 26 + [False] * 5)
    second = np.array([True] * 20 + [False] * 11)
    assert mcnemar_p_value(first, second) == pytest.approx(2 / 2**6)
    assert mcnemar_p_value(first, first) == 1


def test_the_interval_of_f1_covers_the_true_value_about_95_times_in_100():
    random, covered = np.random.default_rng(0), []
    for _ in range(200):
        is_news = random.random(150) < 0.4
        low, high = detection_measures(is_news, is_news ^ (random.random(150) < 0.2))["intervals"]["f1"]
        covered.append(low <= 2 * 0.32 / (2 * 0.32 + 0.2) <= high)
    assert 0.92 <= np.mean(covered) <= 0.98


def test_on_three_levels_of_importance_the_interval_and_the_test_keep_their_levels():
    random = np.random.default_rng(0)

    def sample(posts):
        real = random.integers(1, 4, posts).astype(float)
        return real, *(real + random.normal(0, 1.5, (2, posts)))

    true, samples = spearman(*sample(100_000)[:2]), [sample(100) for _ in range(300)]
    intervals = [spearman_interval(spearman(real, first), 100) for real, first, _ in samples]
    assert 0.92 <= np.mean([low <= true <= high for low, high in intervals]) <= 0.99
    assert 0.02 <= np.mean([williams_p_value(*each) < 0.05 for each in samples]) <= 0.08
    real, first, _ = samples[0]
    assert williams_p_value(real, first, first * 2) == 1
    assert williams_p_value(real, real + first / 100, first) < 0.001
