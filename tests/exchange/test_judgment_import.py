import json
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from judging.desk.final_grades import final_grades, open_disagreements
from judging.desk.models import Answer
from judging.exchange import tasks
from judging.exchange.recognition import recognise
from judging.imports.dispatch import Choices, import_path
from judging.queries.models import Candidate, Query
from tests.desk.factories import answer
from tests.factories import make_post, make_record
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.jobs.queue import enqueue
from twitrank.jobs.uploads import save_upload
from twitrank.posts.store import store

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _posts_and_a_query():
    store([make_record(f"Report {number}", id=str(number)) for number in (11, 12, 13)])
    Query.objects.create(code="1", words="river flood")


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "file").write_text(text, encoding="utf-8")
        return import_path(tmp_path / "file", Progress(), Choices(**options)).summary

    return load


def grades():
    return dict(Candidate.objects.values_list("post__source_id", "grade"))


@pytest.mark.parametrize(
    "text",
    [
        "query_id,post_id,grade\n1,11,3\n1,12,0\n",
        "Flood grades;;\n\nQuery ID;Post ID;Grade\n1;11;3,0\n\n1;12;0\n",
        "query,docid,rating\nRiver  Flood,11,3.0\nriver flood,12,0\n",
        "query,doc_id,rating\nｒｉｖｅｒ flood,11,3\nriver flood,12,0\n",
        '{"qid": 1, "docid": 11, "label": 3}\n{"qid": 1, "docid": 12, "label": 0}\n',
        "1 0 11 3\r\n\r\nMB001\tQ0\t12\t0\r\n",
    ],
)
def test_every_spelling_gives_the_same_grades_and_a_second_import_changes_nothing(load, tmp_path, text):
    assert load(text) == "Added 0 queries, 2 candidates and 2 judgments."
    assert recognise(tmp_path / "file")
    assert "Here already: 2" in load(text)
    assert (grades(), Answer.objects.count()) == ({"11": 3, "12": 0}, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 0 11 2\n1 0 12 -2\n", "line 2: the grade '-2' is not 0, 1, 2 or 3"),
        ("1 0 11 2\n1 0 12\n", "line 2: it has 3 columns"),
        ("query,docid,rating\nnew,11,1\nnew,12,1.5\n", "line 3: the grade '1.5'"),
        ("query_id,post_id,grade\n1,11,1\n9,12,1\n", "line 3: the query '9' is unknown"),
        ("query_id,post_id,grade\n1,11,1\n1,3.07879E+17,1\n", "line 3: .* rounded by a spreadsheet"),
        ("query_id,post_id,grade\n1,11,1\n1,1800123456789010000,1\n", "line 3: .* rounded by a spreadsheet"),
        ("query_id,post_id,grade,time\n1,11,1,01/02/2026\n", "line 2: .* the day or the month"),
        ("query_id,post_id,grade\n1,99,1\n", "none of its posts is stored"),
        ("query_id,query\n2,rain\n1,forest fire\n", "line 3: the query id '1' is already taken by 'river flood'"),
        ("query_id,query,opinions\n2,rain,50\n", "line 2: opinions"),
        ("<top>\n<num> 5 </num>\n<title> rain", "line 1: the topic has no </top>"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(load, text, cause):
    with pytest.raises(UserError, match=cause):
        load(text)
    assert (Query.objects.count(), Candidate.objects.count()) == (1, 0)


def test_an_admin_can_map_the_scale(load):
    with pytest.raises(UserError, match="maps no grade"):
        load("1 0 11 2\n", scale="2=5")
    load("1 0 11 -2\n1 0 12 2\n1 0 13 0\n", scale="-2=0, 1=2, 2=3")
    assert grades() == {"11": 0, "12": 3, "13": 0}


def test_an_empty_grade_is_still_to_be_judged_and_missing_posts_are_reported(load):
    imported = load("query_id,post_id,grade\n1,11,\n1,99,2\n")
    assert "Left out 1 post that the site does not have, such as '99'" in imported
    assert list(Candidate.objects.values_list("grade", "needed")) == [(None, 1)]


def test_an_id_on_two_platforms_needs_its_platform(load):
    weibo = make_post("洪水", id="11", platform="weibo")
    with pytest.raises(UserError, match="add a platform column"):
        load("query_id,post_id,grade\n1,11,2\n")
    load("query_id,post_id,grade,platform\n1,11,2,Weibo\n")
    assert Candidate.objects.get().post == weibo


def test_unsigned_rows_that_differ_are_a_disagreement(load):
    for _ in range(2):
        load("1 0 11 3\n1 0 11 1\n")
    assert (grades(), open_disagreements(), Answer.objects.count()) == ({"11": 1}, 1, 2)


def test_a_corrected_file_replaces_its_grades_but_an_old_file_never_undoes_work_at_the_desk(load):
    for grade in (1, 2, 1):
        load(f"1 0 11 {grade}\n", editor="editor_a")
        assert grades() == {"11": grade}
    answer("editor_a", Candidate.objects.get(), 3)
    load("1 0 11 1\n", editor="editor_a")
    load("query_id,post_id,grade,editor,time\n1,11,0,editor_a,2020-01-01\n")
    assert (grades(), Answer.objects.count()) == ({"11": 3}, 5)


def test_runs_are_pooled_by_score_and_not_by_their_rank_column(load):
    load("1 Q0 11 1 0.5 one\n1 Q0 12 2 0.9 one\n1 Q0 13 3 0.9 one\n1 Q0 11 7 3 two\n1 Q0 12 1 2 two\n", depth=1)
    pooled = Candidate.objects.values_list("post__source_id", "source", "needed")
    assert set(pooled) == {("13", "pool: one", 1), ("11", "pool: two", 1)}


def test_topics_may_leave_their_tags_open(load):
    load("<top>\n<num> Number: 301\n<title> Dams & levees\n\n<desc> Description:\nWhich broke?\n</top>\n")
    assert Query.objects.filter(code="301", words="Dams & levees", description="Which broke?", fixed=True).exists()


def test_label_studio_tasks_bring_their_posts_editors_notes_and_ground_truth(load):
    def annotation(person, choice, **details):
        results = [
            {"from_name": "tone", "type": "choices", "value": {"choices": ["Calm"]}},
            {"from_name": "relevance", "type": "choices", "value": {"choices": [choice]}},
            {"from_name": "why", "type": "textarea", "value": {"text": ["看图"]}},
        ]
        return {"completed_by": person, "result": results, "lead_time": 4.5, **details}

    annotations = [
        annotation(1, "Poor"),
        annotation({"email": "desk@example.org"}, "3 - Very good", ground_truth=True),
        annotation(2, "Poor", was_cancelled=True),
    ]
    tasks = [
        {"id": 1, "data": {"query": "storm", "tweet_id": 77, "text": "Roof gone"}, "annotations": annotations},
        {"id": 2, "data": {"query": "storm", "tweet_id": "11", "text": "Report"}, "annotations": []},
    ]
    with pytest.raises(UserError, match="task 1: the grade 'Poor'"):
        load(json.dumps(tasks))
    load(json.dumps(tasks), scale="poor=0")
    assert grades() == {"77": 3, "11": None}
    assert set(Answer.objects.filter(decides=False).values_list("editor__name", "kind", "note", "seconds")) == {
        ("label-studio-1", "grade", "看图", 4.5),
        ("desk@example.org", "grade", "看图", 4.5),
        ("label-studio-2", "skip", "看图", 4.5),
    }


def test_a_collection_with_a_bad_grade_adds_no_query(tmp_path):
    (tmp_path / "Queries.csv").write_text("query_id,query,place\n2,storm,Lowford\n")
    (tmp_path / "judgments.csv").write_text("query_id,post_id,grade\n2,11,5\n")
    with pytest.raises(UserError, match=r"judgments\.csv was not imported: line 2"):
        import_path(tmp_path, Progress())
    assert Query.objects.count() == 1
    import_path(tmp_path, Progress(), Choices(scale="5=3", model_labelled=True))
    assert Answer.objects.filter(candidate__query__place="Lowford", grade=3, editor__model_labelled=True).exists()


def test_a_posts_file_is_not_taken_for_judgments(tmp_path):
    (tmp_path / "posts.csv").write_text("id,query,text,label\n1,flood,Roof gone,1\n")
    assert not recognise(tmp_path / "posts.csv")


def test_the_pages_import_is_listed_and_can_be_undone(as_admin, run_jobs):
    form = {"file": SimpleUploadedFile("qrels.txt", b"1 0 11 -2\n"), "scale": "-2=0", "depth": 20}
    report = as_admin.post("/team/exchange/", form).url
    assert "1 judgment" in run_jobs()[0].message
    assert grades() == {"11": 0}
    assert "qrels.txt" in as_admin.get("/imports/").text
    assert "Undo this import" in as_admin.get(report).text
    as_admin.post(f"{report}undo/")
    run_jobs()
    assert grades() == {}


def test_the_page_names_the_column_that_a_table_lacks(as_admin, run_jobs):
    form = {"file": SimpleUploadedFile("marks.csv", b"query_id,post_id,mark\n1,11,1\n"), "depth": 20}
    report = as_admin.post("/team/exchange/", form).url
    run_jobs(may_fail=True)
    assert "no column &#x27;grade&#x27;" in as_admin.get(report).text


def test_a_job_that_was_queued_without_an_import_is_listed_too(run_jobs):
    upload = save_upload([("qrels.txt", SimpleUploadedFile("qrels.txt", b"1 0 11 2\n"))])
    enqueue(tasks.import_judgments, title="Import", arguments={"upload_id": upload.pk, "scale": "", "depth": 20})
    run_jobs()
    assert Answer.objects.get().source.name == "qrels.txt"


@pytest.mark.parametrize("word", ["NA", "NULL", "\\N", "None", "n/a", "-", "无"])
def test_a_text_that_looks_like_a_missing_value_is_kept(load, word):
    load(f"query_id,post_id,grade,editor,note\n1,11,2,{word},{word}\n1,12,1,{word},{word}\n1,13,,editor_a,\n")
    load(f"query_id,query,place,description\n2,storm,{word},{word}\n")
    assert list(Answer.objects.values_list("editor__name", "note")) == [(word, word)] * 2
    assert Query.objects.filter(place=word, description=word).exists()


@pytest.mark.parametrize(
    ("rows", "notes"),
    [
        ("1,11,2,NA\n1,12,NA,NA\n1,13,1,seen\n", ["", "seen"]),
        ("1,11,2,NULL\n1,12,0,NULL\n1,13,1,NULL\n", ["", "", ""]),
        ("1,11,2,NA\n1,12,NA,\n1,13,1,seen\n", ["NA", "seen"]),
        ("1,11,2,NA\n1,12,NULL,NULL\n", ["NA"]),
    ],
)
def test_a_marker_is_no_value_where_the_file_writes_no_value_so(load, rows, notes):
    load(f"query_id,post_id,grade,note\n{rows}")
    assert sorted(Answer.objects.values_list("note", flat=True)) == notes


def test_a_file_whose_ids_belong_to_other_texts_says_so(load):
    assert "another text for 1 id" in load("query_id,post_id,grade,text\n1,11,2,Lunch was good\n")


def test_the_trec_microblog_topics_and_qrels_fit_together(shared):
    Query.objects.all().delete()
    trec = shared / "samples" / "trec"
    for year in range(2011, 2015):
        import_path(trec / f"topics.microblog{year}.txt", Progress())
    assert Query.objects.count() == 225
    assert Query.objects.get(code="171").query_time.replace(microsecond=0) == datetime(
        2013, 3, 2, 15, 43, 45, tzinfo=UTC
    )

    qrels = trec / "qrels.microblog2011.topics1-5.txt"
    rows = [line.split() for line in qrels.read_text().splitlines()]
    store(make_record(row[2], id=row[2]) for row in rows)
    with pytest.raises(UserError, match="'-2' is not"):
        import_path(qrels, Progress())
    import_path(qrels, Progress(), Choices(scale="-2=0,1=2,2=3"))
    assert sum(grade >= 2 for grade in final_grades().values()) == sum(int(row[3]) > 0 for row in rows)


def test_a_real_label_studio_export_is_read(shared):
    import_path(shared / "samples" / "label-studio" / "export.json", Progress())
    assert sorted(grades().values()) == [0, 0, 1, 2, 3]
    assert not Answer.objects.filter(at=None).exists()
