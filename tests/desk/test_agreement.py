import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from judging.desk.agreement import measure_agreement
from judging.desk.agreement_measures import confusion, ordinal_alpha, weighted_kappa
from judging.desk.query_admin import delete_query
from tests.desk.factories import answer, candidates, make_query


def counts_of(units, levels=4):
    return np.array([np.bincount(unit, minlength=levels) for unit in units])


def test_alpha_matches_krippendorffs_worked_example():
    """Four observers and twelve units, from "Computing Krippendorff's Alpha-Reliability" (2011)."""
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[int(value) - 1 for value in unit if value != "."] for unit in zip(*observers, strict=True)]
    assert ordinal_alpha(counts_of(units, 5)) == pytest.approx(0.815, abs=0.0005)


def test_kappa_matches_cohens_worked_example():
    """The table of 200 cases in Cohen (1968), with equal weights and with his."""
    table = np.array([[88, 14, 18], [10, 40, 10], [2, 6, 12]])
    assert weighted_kappa(table, 1 - np.eye(3, dtype=int)) == pytest.approx(0.492, abs=0.0005)
    assert weighted_kappa(table, np.array([[0, 1, 3], [1, 0, 6], [3, 6, 0]])) == pytest.approx(0.348, abs=0.0005)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=30))
def test_kappa_matches_scikit_learns(pairs):
    first, second = np.array([(0, 0), (3, 2), *pairs]).T
    table = np.bincount(first * 4 + second, minlength=16).reshape(4, 4)
    expected = cohen_kappa_score(first, second, labels=range(4), weights="quadratic")
    assert weighted_kappa(table) == pytest.approx(expected)


def test_grades_that_never_vary_give_no_figure():
    assert ordinal_alpha(counts_of([[2, 2], [2, 2, 2], [1]])) is None
    assert weighted_kappa(np.diag([0, 5, 0, 0])) is None


def test_the_confusion_table_counts_each_pair_once():
    table = confusion(counts_of([[0, 0, 0], [1, 3], [3, 1, 3], [2]]))
    assert table.tolist() == [[3, 0, 0, 0], [0, 0, 0, 3], [0, 0, 0, 0], [0, 3, 0, 1]]


def test_the_team_is_measured_on_its_standing_grades_alone(db):
    query, deleted = make_query(posts=4), make_query(posts=1)
    first, second, third, fourth = candidates(query)
    answer("strict", first, 3, seconds=900)  # changed below
    for candidate, strict, kind in [(first, 0, 1), (second, 1, 2), (third, 3, 3), (candidates(deleted)[0], 0, 3)]:
        answer("strict", candidate, strict, seconds=4)
        answer("kind", candidate, kind, seconds=600 if candidate == third else 2)
    answer("third", first, 1)
    answer("strict", fourth, 2, seconds=8)
    answer("kind", fourth, "cant_tell")
    answer("chief", second, 0, decides=True)
    delete_query(deleted)

    measured = measure_agreement()

    assert measured.overall.posts == 3
    assert measured.overall.value == pytest.approx(ordinal_alpha(counts_of([[0, 1, 1], [1, 2], [3, 3]])))
    assert measured.by_query == {query.pk: measured.overall}
    pairs = {(pair.first.name, pair.second.name): pair for pair in measured.pairs}
    assert {names: pair.posts for names, pair in pairs.items()} == {
        ("strict", "kind"): 3,
        ("strict", "third"): 1,
        ("kind", "third"): 1,
    }
    assert pairs["strict", "kind"].kappa == pytest.approx(cohen_kappa_score([0, 1, 3], [1, 2, 3], weights="quadratic"))
    work = {one.editor.name: (one.grades, one.cant_tell, one.seconds, one.lean) for one in measured.editors}
    assert work == {"strict": (4, 0, 5, pytest.approx(-2 / 3)), "kind": (3, 1, 2, 0.5), "third": (1, 0, None, 0.5)}
