import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from judging.desk.final_grades import final_grades, has_model_labels, open_disagreements
from judging.desk.models import Answer, Editor
from judging.desk.signals import grade_saved
from judging.queries.models import Candidate
from tests.desk.factories import answer, candidates, make_query
from twitrank.core.errors import UserError

pytestmark = pytest.mark.django_db


@pytest.fixture
def candidate():
    return candidates(make_query(posts=1))[0]


@pytest.mark.parametrize(
    ("said", "grade"),
    [([2], 2), ([1, 3], 1), ([3, 0, 2], 2), ([3, 2, 1, 0], 1), (["cant_tell", 3], 3), (["cant_tell", "skip"], None)],
)
def test_the_lower_median_stands_and_cant_tell_is_no_grade(candidate, said, grade):
    for number, one in enumerate(said):
        answer(f"editor_{number}", candidate, one)
    assert final_grades().get(candidate.pk) == grade


def test_a_decision_is_final_and_only_another_decision_changes_it(candidate):
    answer("editor_a", candidate, 0)
    answer("editor_b", candidate, 1)
    assert open_disagreements() == 1
    answer("editor_a", candidate, 3, decides=True)
    answer("editor_c", candidate, 0)
    assert (final_grades(), open_disagreements()) == ({candidate.pk: 3}, 0)
    answer("other_admin", candidate, "cant_tell", decides=True)
    assert (final_grades(), candidate.needed, candidate.review) == ({}, 0, Candidate.Review.NONE)


def test_a_change_and_an_undo_are_new_rows(candidate):
    answer("editor", candidate, 1, seconds=3.5)
    answer("editor", candidate, 2)
    answer("editor", candidate, "clear")
    rows = Answer.objects.order_by("pk").values_list("grade", "stands", "seconds")
    assert list(rows) == [(1, False, 3.5), (2, False, None), (None, True, None)]
    assert (candidate.grade, candidate.needed) == (None, 1)


def test_an_answer_sent_again_does_not_overwrite_a_later_one(candidate):
    assert answer("editor", candidate, 1, token="first")
    assert answer("editor", candidate, 3, token="second")
    assert not answer("editor", candidate, 1, token="first")
    assert (candidate.grade, Answer.objects.count()) == (3, 2)


def test_an_answer_that_waited_for_hours_keeps_its_time_and_goes_behind_a_later_one(candidate):
    answer("editor", candidate, 3, token="phone")
    answer("editor", candidate, 0, token="laptop", age=7200, added_at=candidate.added_at)
    phone, laptop = Answer.objects.order_by("pk")
    assert candidate.grade == 3
    assert (phone.at - laptop.at).total_seconds() == pytest.approx(7200, abs=60)


@pytest.mark.parametrize("decides", [False, True])
def test_an_answer_that_agrees_with_an_imported_one_is_saved_as_the_editors_own(candidate, decides):
    imported = Answer.objects.create(candidate=candidate, editor=Editor.named("editor"), grade=2, decides=decides)
    answer("editor", candidate, 2, decides=decides)
    assert Answer.objects.get(stands=True) != imported


@pytest.mark.parametrize("grade", [-1, 4])
def test_a_grade_off_the_scale_is_refused(candidate, grade):
    with pytest.raises(UserError, match="0, 1, 2 or 3"):
        answer("editor", candidate, grade)


def test_model_labels_are_told_apart_from_a_person_of_the_same_name(candidate):
    answer("desk", candidate, 1)
    assert not has_model_labels()
    answer("desk", candidate, 2, model_labelled=True)
    assert has_model_labels([candidate.query])
    assert Answer.objects.filter(stands=True).count() == 2


def test_a_grade_is_announced_after_its_commit_even_if_a_listener_fails(candidate, django_capture_on_commit_callbacks):
    heard = []

    def listen(query_id, **_):
        heard.append(query_id)
        raise RuntimeError

    grade_saved.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        answer("editor", candidate, 2)
        assert not heard
    grade_saved.disconnect(listen)
    assert heard == [candidate.query_id]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([0, 1, 2, 3, "cant_tell", "skip", "clear"])), max_size=8)
)
def test_whatever_editors_do_the_grade_follows_from_their_last_words(actions):
    with transaction.atomic():
        original, copy = candidates(make_query("Flood", "RT @a: Flood", opinions=2))
        for editor, said in actions:
            answer(editor, original, said)
        grades = sorted(said for said in dict(actions).values() if isinstance(said, int))
        expected = dict.fromkeys([original.pk, copy.pk], grades[(len(grades) - 1) // 2]) if grades else {}
        assert final_grades() == expected
        assert original.needed == max(0, 2 - len(grades))
        transaction.set_rollback(True)
