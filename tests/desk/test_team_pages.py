import pytest

from judging.desk import query_admin
from judging.desk.final_grades import final_grades
from judging.desk.models import Answer
from judging.queries.models import Candidate, Query
from tests.desk.factories import answer, candidates, make_query
from twitrank.posts.models import Post

pytestmark = pytest.mark.django_db


@pytest.fixture
def disputed():
    (candidate,) = candidates(make_query(posts=1))
    answer("editor", candidate, 1, note="Only a rumour")
    answer("labeller", candidate, 3, model_labelled=True)
    return candidate


def test_an_admin_sees_both_sides_and_decides(as_admin, disputed):
    assert "Only a rumour" in as_admin.get("/team/review/").text
    as_admin.post("/team/review/", {"candidate": disputed.pk, "answer": "2"})
    assert final_grades() == {disputed.pk: 2}
    assert "No disagreement is open" in as_admin.get("/team/review/").text
    assert "The grade is now 2" in as_admin.get("/team/review/?show=decided").text


def test_posts_that_nobody_could_tell_have_a_queue_of_their_own(as_admin):
    answer("editor", candidates(make_query("Hard to say"))[0], "cant_tell")
    assert "Hard to say" in as_admin.get("/team/review/?show=unsure").text
    assert "Hard to say" not in as_admin.get("/team/review/").text


@pytest.mark.parametrize(
    "path", ["/team/", "/team/review/", "/team/exchange/", "/team/queries/{}/delete/", "/queries/{}/"]
)
def test_the_model_labelled_mark_shows_wherever_editors_do(as_admin, disputed, path):
    assert "model-labelled" in as_admin.get(path.format(disputed.query_id)).text


def test_removing_a_person_keeps_their_grades(editor, disputed):
    editor.delete()
    assert Answer.objects.filter(editor__name="editor", grade=1).exists()


def test_deleting_says_what_goes_and_can_be_undone(as_admin, disputed):
    address = f"/team/queries/{disputed.query_id}"
    warning = " ".join(as_admin.get(f"{address}/delete/").text.split())
    assert "1 candidate<" in warning and "1 grade by <bdi>editor" in warning
    assert "Undo" in as_admin.post(f"{address}/delete/", follow=True).text
    assert (final_grades(), Query.objects.count()) == ({}, 0)
    as_admin.post(f"{address}/restore/")
    assert final_grades() == {disputed.pk: 1}


def test_only_a_deleted_query_can_be_purged_and_its_posts_stay(as_admin, disputed, run_jobs):
    address = f"/team/queries/{disputed.query_id}"
    assert as_admin.post(f"{address}/purge/").status_code == 404
    as_admin.post(f"{address}/delete/")
    as_admin.post(f"{address}/purge/")
    assert as_admin.post(f"{address}/restore/").status_code == 400
    run_jobs()
    assert [model.count() for model in (Query.everything, Answer.objects, Post.objects)] == [0, 0, 1]


def test_withdrawing_an_import_spares_queries_that_were_worked_on(disputed):
    untouched = make_query(posts=1)
    assert [query_admin.withdraw_query(query) for query in (disputed.query, untouched)] == [False, True]
    assert list(Query.everything.all()) == [disputed.query]


def test_an_admin_sets_the_rules_of_one_query(as_admin, editor):
    query = make_query(posts=1)
    rules = {"opinions": 3, "second_opinion_percent": 0, "order": "random", "seed": 5, "criteria": "No appeals"}
    assert "less than or equal to 9" in as_admin.post(f"/team/queries/{query.pk}/", rules | {"opinions": 50}).text
    as_admin.post(f"/team/queries/{query.pk}/", rules | {"assigned": [editor.pk]})
    assert Query.objects.filter(assigned=editor, **rules).exists()
    assert candidates(query)[0].needed == 3


def test_rules_for_many_candidates_are_applied_by_a_job(as_admin, run_jobs, monkeypatch):
    monkeypatch.setattr(query_admin, "_APPLIED_AT_ONCE", 1)
    ticked = [make_query(posts=1).pk for _ in range(3)][:2]
    as_admin.post("/team/queries/", {"queries": ticked, "opinions": 2, "second_opinion_percent": 0})
    run_jobs()
    assert list(Candidate.objects.order_by("query").values_list("needed", flat=True)) == [2, 2, 1]


def test_an_exhausted_query_says_so_and_an_admin_can_close_and_reopen_it(as_admin, as_editor):
    query = make_query(posts=1, probably_exhausted=True)
    assert "probably yielded most of its relevant posts" in as_admin.get(query.get_absolute_url()).text
    assert as_editor.post(f"/team/queries/{query.pk}/close/").status_code == 403
    as_admin.post(f"/team/queries/{query.pk}/close/")
    assert as_editor.get("/judge/").status_code == 200
    as_admin.post(f"/team/queries/{query.pk}/close/", {"reopen": ""})
    assert as_editor.get("/judge/").url == f"/judge/{query.pk}/"
