"""Whose answers an imported file holds."""

import json
from functools import partial

import pytest

from judging.desk.agreement import measure_agreement
from judging.desk.models import Answer, Editor
from judging.exchange.exports import write_judgments, write_qrels, write_quepid
from judging.queries.candidates import add_candidates
from judging.queries.models import Candidate, Query
from tests.imports.judgments import grade_here, qrels, standing, table
from twitrank.core.errors import UserError
from twitrank.posts.models import Post

pytestmark = pytest.mark.django_db
FIRST, SECOND = "012301230", "012301233"


@pytest.fixture(autouse=True)
def query(ten_posts):
    query = Query.objects.create(code="q", words="flood")
    add_candidates(query, Post.objects.values_list("pk", flat=True))
    return query


def forget_answers():
    Answer.objects.all().delete()
    Editor.objects.all().delete()
    Candidate.objects.update(grade=None)


@pytest.mark.parametrize(
    ("grades", "choices", "same"),
    [
        (SECOND, {"model_labelled": True}, 8 / 9),
        (FIRST, {"model_labelled": True}, 1),
        (SECOND, {}, 8 / 9),
        (FIRST, {"team": "Lab"}, 1),
        (FIRST, {"editor": "editor_b"}, 1),
    ],
)
def test_unsigned_grades_that_agree_count_like_those_that_do_not(load, grades, choices, same):
    grade_here("editor_a", FIRST)
    for _ in range(2):
        load(qrels(grades), **choices)
        [pair] = measure_agreement().pairs
        assert (pair.posts, pair.same) == (9, pytest.approx(same))


def test_several_unsigned_rows_a_post_keep_those_that_agree(load):
    load(qrels("33") + qrels("31"))
    assert standing() == {"imported": "33", "imported-2": "31"}


def test_a_file_pasted_twice_is_one_opinion(load):
    load(qrels("31") * 2)
    assert standing() == {"imported": "31"}


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("write", [write_qrels, write_quepid, partial(write_judgments, publish=True)])
def test_anonymous_and_named_exports_of_the_same_grades_are_the_same_editors(load, exported, write, reverse):
    grade_here("editor_a", FIRST)
    grade_here("editor_b", "112301033")
    files = [exported(write), exported(write_judgments)]
    before = standing(), measure_agreement().overall
    forget_answers()
    for text in 2 * (files[::-1] if reverse else files):
        load(text)
    assert (standing(), measure_agreement().overall) == before


def test_a_models_qrels_and_its_own_table_are_one_editor(load):
    load(qrels(FIRST), model_labelled=True)
    load(table(labeller=FIRST), model_labelled=True)
    load(qrels(FIRST), model_labelled=True)
    assert standing() == {"labeller (model-labelled)": FIRST}


def test_independent_qrels_outlast_a_later_table(load):
    load(qrels(FIRST))
    load(table(editor_a=SECOND))
    assert standing() == {"imported": FIRST, "editor_a": SECOND}


@pytest.mark.parametrize("write", [write_judgments, partial(write_judgments, publish=True), write_qrels, write_quepid])
def test_an_old_export_of_this_site_undoes_nothing(load, exported, write):
    grade_here("editor_a", FIRST)
    text = exported(write)
    grade_here("editor_a", "33")
    assert "0 judgments" in load(text).summary
    assert standing() == {"editor_a": "332301230"}


@pytest.mark.parametrize("time", ["", "2020-01-01 10:00:01", "2100-01-01 10:00:01"])
@pytest.mark.parametrize("name", ["alex", "Alex", "ＡＬＥＸ"])
def test_another_teams_namesake_is_another_editor(load, name, time):
    grade_here("Alex", "33")
    summary = load(table(time, **{name: "302"})).summary
    assert "Kept apart from this site’s editors of the same names: Alex (another team)" in summary
    load(table(time, **{name: "---1"}))
    assert standing() == {"Alex": "33", "Alex (another team)": "3021"}


def test_a_namesake_in_label_studio_replaces_neither_a_grade_nor_a_decision(load):
    grade_here("alex", "3")
    grade_here("admin", "3", decides=True)
    annotation = {"completed_by": {"email": "Alex"}, "ground_truth": True, "result": [{"value": {"rating": 1}}]}
    summary = load(json.dumps([{"data": {"query_id": "q", "post_id": "0"}, "annotations": [annotation]}])).summary
    assert "behind an answer given here: 1" in summary
    assert standing() == {"alex": "3", "alex (another team)": "1"}
    assert Candidate.objects.get(post__source_id="0").grade == 3


def test_this_sites_export_can_be_corrected_in_a_spreadsheet(load, exported):
    grade_here("alex", "33")
    corrected = exported(write_judgments).replace("q,1,3,", "q,1,0,")
    assert "In place of the same editor’s earlier answer: 1 (alex)" in load(corrected).summary
    assert standing() == {"alex": "30"}


def test_a_published_file_that_was_altered_replaces_nothing(load, exported):
    grade_here("alex", "33")
    assert "given here: 1 (alex)" in load(exported(write_judgments, publish=True).replace("q,1,3,", "q,1,0,")).summary
    assert standing() == {"alex": "33"}


def test_a_name_that_contradicts_nothing_is_our_editors_and_the_report_says_so(load, editor):
    assert f"Taken for this site’s editors: {editor.username}" in load(table(**{editor.username.upper(): "2"})).summary
    assert standing() == {editor.username: "2"}


def test_an_admin_can_say_whose_the_names_are(load):
    grade_here("alex", "33")
    load(table(alex="--1"), team="Lab")
    load(table(Alex="0"), our_editors=True)
    assert standing() == {"alex": "03", "alex (Lab)": "--1"}
    with pytest.raises(UserError, match="not both"):
        load(table(alex="1"), team="Lab", our_editors=True)


def test_spellings_of_a_name_are_one_editor_even_on_one_post(load):
    load(table(Kim="1", kim="-2", Lee="3", lee="0"))
    load(table(ＫＩＭ="--3"))
    assert standing() == {"Kim": "123", "Lee": "0"}


def test_a_pseudonym_that_is_published_again_is_still_known_at_home(load, exported):
    load(table(**{"editor-0123abcd": "1"}))
    assert "editor-0123abcd" in exported(write_judgments, publish=True)
