from math import log2, log10

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ranking.relevance.methods.metrics import MEASURES, Graded, dcg_by_rank
from ranking.relevance.methods.significance import confidence_interval, paired_p_value

orders = st.lists(st.integers(0, 3), min_size=1, max_size=60)


def whole(grades):
    return Graded(np.array(grades), np.array(grades))


@given(orders)
def test_ndcg_precision_and_ap_agree_with_ir_measures(grades):
    oracle = pytest.importorskip("ir_measures")
    qrels = {"q": {f"p{place}": grade for place, grade in enumerate(grades)}}
    run = {"q": {f"p{place}": float(-place) for place in range(len(grades))}}
    theirs = {
        "ndcg10": oracle.nDCG @ 10,
        "p10": oracle.P(rel=2) @ 10,
        "p30": oracle.P(rel=2) @ 30,
        "ap": oracle.AP(rel=2),
    }
    expected = oracle.calc_aggregate(theirs.values(), qrels, run)
    for key, measure in theirs.items():
        assert MEASURES[key].of(whole(grades)) == pytest.approx(expected[measure])


def test_dcg_in_base_two_starts_discounting_at_rank_three():
    expected = [3, 5, 5 + 3 / log2(3), 5 + 3 / log2(3), 5 + 3 / log2(3) + 1 / log2(5)]
    assert dcg_by_rank(whole([3, 2, 3, 0, 1]), 5) == pytest.approx(expected)


@given(orders)
def test_the_papers_two_dcgs_match_a_plain_loop(grades):
    at_ten = sum(grade / (1 if rank < 2 else log2(rank)) for rank, grade in enumerate(grades[:10], 1))
    overall = sum(grade / (1 if rank < 10 else log10(rank)) for rank, grade in enumerate(grades, 1))
    assert MEASURES["dcg10"].of(whole(grades)) == pytest.approx(at_ten)
    assert MEASURES["dcg_all"].of(whole(grades)) == pytest.approx(overall)


@given(orders)
def test_no_order_beats_the_ideal(grades):
    ideal = whole(sorted(grades, reverse=True))
    assert all(measure.of(whole(grades)) <= measure.of(ideal) + 1e-9 for measure in MEASURES.values())


def test_p_values_and_intervals_on_a_worked_example():
    """With two degrees of freedom, p is 1 - t / sqrt(2 + t²), and 95% lies within 4.303 standard errors."""
    first, second = np.array([0.2, 0.5, 0.8]), np.array([0.1, 0.3, 0.5])
    assert paired_p_value(first, second) == pytest.approx(1 - (12 / 14) ** 0.5)
    margin = 4.303 * 0.3 / 3**0.5
    assert confidence_interval(first) == pytest.approx((0.5 - margin, 0.5 + margin), abs=1e-3)


def test_differences_without_any_spread_never_give_nan():
    values = np.array([0.25, 0.5, 0.75])
    assert paired_p_value(values, values) == 1
    assert paired_p_value(values, values + 0.125) is None
