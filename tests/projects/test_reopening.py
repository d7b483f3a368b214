from datetime import timedelta

import pytest
from django.utils import timezone

from judging.desk.history import undo_steps
from judging.desk.models import Answer, Editor, KnownGrade, Reopening
from judging.desk.query_admin import set_closed
from judging.queries.models import Candidate
from tests.desk.factories import answer, as_sent, candidates, make_query, sync
from tests.projects.steps import command, words_on

pytestmark = pytest.mark.django_db

DAY = 86_400


@pytest.fixture
def query(study):
    query = make_query(posts=3, project=study)
    Candidate.objects.update(added_at=timezone.now() - timedelta(days=100))
    return query


@pytest.fixture
def reopen(as_admin, study, run_jobs):
    def reopen(**choice):
        as_admin.post("/team/reopen/", {"project": study.pk, "confirmed": "", **choice})
        run_jobs()

    return reopen


@pytest.fixture
def undo(as_admin, run_jobs):
    def undo():
        as_admin.post(f"/team/reopen/{Reopening.objects.latest('pk').pk}/undo/")
        run_jobs()

    return undo


def states(query):
    return [(candidate.grade, candidate.needed) for candidate in candidates(query)]


def test_old_grades_go_back_to_their_editors_and_stay_as_history(as_admin, as_editor, study, query, reopen):
    old, decided, fresh = candidates(query)
    answer("editor", old, 3, age=40 * DAY), answer("editor", fresh, 1, age=DAY)
    answer("admin", decided, 2, age=40 * DAY, decides=True)
    elsewhere = candidates(make_query(posts=1))[0]
    answer("editor", elsewhere, 2)
    Answer.objects.filter(candidate=elsewhere).update(at=timezone.now() - timedelta(days=40))

    assert "Grades 2 Posts 2 Queries 1" in words_on(as_admin.post("/team/reopen/", {"project": study.pk, "days": 30}))
    assert states(query) == [(3, 0), (2, 0), (1, 0)]
    reopen(days=30)
    assert states(query) == [(None, 1), (None, 1), (1, 0)]
    assert states(elsewhere.query) == [(2, 0)]
    assert list(old.answers.order_by("pk").values_list("grade", "stands")) == [(3, False), (None, True)]
    assert sorted(sync(as_editor, query, want=5).json()["next"]) == [old.pk, decided.pk]
    assert undo_steps(Editor.named("editor"), query, 5) == []


def test_a_whole_query_opens_again_but_for_its_known_grades(study, query, reopen):
    other = make_query(posts=1, words="dam", project=study)
    for candidate in (*candidates(query), *candidates(other)):
        answer("admin", candidate, 2, decides=True)
    KnownGrade.objects.create(candidate=candidates(query)[0], query=query)
    set_closed(query, True)
    reopen(queries=[query.pk])
    query.refresh_from_db()
    assert (states(query), states(other), query.is_open) == ([(2, 0), (None, 1), (None, 1)], [(2, 0)], True)


def test_an_empty_choice_reopens_nothing(query, reopen):
    answer("editor", candidates(query)[0], 2)
    reopen()
    assert not Reopening.objects.exists()


def test_a_fresh_answer_that_was_waiting_stands(as_editor, query, reopen):
    candidate = candidates(query)[0]
    answer("editor", candidate, 3, age=40 * DAY)
    reopen(days=30)
    sync(as_editor, query, as_sent(candidate, 1, age=DAY))
    assert states(query)[0] == (1, 0)


def test_an_undo_brings_back_what_nobody_has_replaced(query, reopen, undo):
    kept, regraded, changed_offline = candidates(query)
    for candidate in candidates(query):
        answer("editor", candidate, 3, age=40 * DAY)
    reopen(queries=[query.pk])
    answer("editor", regraded, 0)
    answer("editor", changed_offline, 1, age=DAY)
    assert states(query) == [(None, 1), (0, 0), (None, 1)]
    undo()
    assert states(query) == [(3, 0), (0, 0), (1, 0)]
    assert kept.answers.count() == 1


def test_the_stale_file_does_not_revive_its_grades_but_a_new_one_counts(query, reopen, undo, tmp_path):
    def load(grade):
        (tmp_path / "qrels.txt").write_text(f"{query.code} 0 {candidates(query)[0].post.source_id} {grade}\n")
        command("import", tmp_path / "qrels.txt", "--project", "Floods", "--editor", "assessor")
        return states(query)[0]

    load(3)
    reopen(days=1)
    assert states(query)[0] == (3, 0)  # it is as old as its import
    reopen(days=0)
    assert load(3) == (None, 1)
    undo()
    assert states(query)[0] == (3, 0)
    reopen(days=0)
    assert load(1) == (1, 0)
    command("import", "--undo", Answer.objects.get(grade=1).source_id)
    assert states(query)[0] == (None, 1)
