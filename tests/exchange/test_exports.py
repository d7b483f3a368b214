import csv
import io
import zipfile
from functools import partial

import pytest
from django.core.management import call_command

from judging.desk.final_grades import final_grades
from judging.desk.models import Answer, Editor
from judging.exchange import exports
from judging.exchange.collection import write_collection
from judging.imports.dispatch import import_path
from judging.queries.candidates import add_candidates
from judging.queries.models import Candidate, Query
from tests.desk.factories import answer, candidates, make_query
from tests.factories import NOON, make_post
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.posts.models import Post
from twitrank.posts.removal import remove_posts

pytestmark = pytest.mark.django_db
LONG_ID = "1800000000000000001"
NOTE = '=HYPERLINK("x"), 未经证实\nsecond line'


@pytest.fixture(autouse=True)
def query():
    """One of everything that a round trip could lose."""
    details = {"headline": "Topic: 大水 <today>", "place": "武汉", "event_time": NOON, "criteria": "- no appeals"}
    query = make_query(
        "Dam broke", "RT @a: Dam broke", "Unsure", "Open", "Undone", words="+武汉 flood", opinions=2, **details
    )
    add_candidates(query, [make_post("Secret text", id=LONG_ID, reposts=4).pk], "Bluesky")
    Post.objects.update(reposts=900)
    decided, _, unsure, _, undone, disputed = candidates(query)
    answer("editor_a", decided, 0, seconds=2.5)
    answer("editor_a", decided, 1, note=NOTE)
    answer("编辑", decided, 3)
    answer("editor_a", decided, 2, decides=True)
    answer("editor_a", unsure, "cant_tell")
    answer("编辑", unsure, "skip")
    answer("editor_a", undone, 3)
    answer("editor_a", undone, "clear")
    answer("editor_a", disputed, 1)
    answer("editor_a", disputed, 3, decides=True)
    answer("editor_a", disputed, "clear", decides=True)
    answer("labeller", disputed, 2, model_labelled=True)
    return query


def written(write, **options):
    out = io.StringIO(newline="")
    write(out, Progress(), **options)
    return out.getvalue()


def read_back(tmp_path, text):
    (tmp_path / "file").write_text(text, encoding="utf-8", newline="")
    return import_path(tmp_path / "file", Progress())


def forget_judgments():
    Query.everything.all().delete()
    Editor.objects.all().delete()


def standings():
    return set(Candidate.objects.values_list("post__source_id", "grade", "leads", "copies", "review"))


def answers(**filters):
    fields = ("editor__name", "editor__model_labelled", "kind", "grade", "note", "decides", "at", "seconds")
    return sorted(Answer.objects.filter(**filters).values_list("candidate__post__source_id", *fields), key=str)


def test_the_judgments_table_alone_brings_back_every_standing_answer(tmp_path):
    def state():
        return standings(), answers(stands=True, kind__in=["grade", "skip", "cant_tell"]), Query.objects.get().words

    before, text = state(), written(exports.write_judgments)
    forget_judgments()
    read_back(tmp_path, text)
    assert state() == before


def test_grades_typed_into_an_exported_table_are_taken_also_on_a_copy(tmp_path):
    rows = list(csv.DictReader(io.StringIO(written(exports.write_judgments)[1:])))
    out = io.StringIO()
    table = csv.DictWriter(out, rows[0])
    table.writeheader()
    table.writerows(row if row["editor"] else row | {"grade": "0"} for row in rows)
    read_back(tmp_path, out.getvalue())
    assert [candidate.grade for candidate in candidates(Query.objects.get())] == [2, 0, None, 0, 0, 1]


def test_a_collection_brings_back_everything_on_an_empty_site(tmp_path):
    def state():
        settings = Query.objects.values(
            "code", "words", "headline", "place", "event_time", "criteria", "opinions"
        ).get()
        found = set(Candidate.objects.values_list("post__text", "post__reposts", "reposts", "source", "needed"))
        return standings(), answers(), answers(stands=True, kind="grade"), settings, found

    before = state()
    call_command("export", "collection", "--output", tmp_path / "collection")
    forget_judgments()
    assert remove_posts(list(Post.objects.values_list("pk", flat=True))) == 6
    for _ in range(2):
        call_command("import", tmp_path / "collection")
        assert state() == before
    with pytest.raises(UserError, match="in use"):
        write_collection(tmp_path / "collection", Progress())


@pytest.mark.parametrize("write", [exports.write_qrels, exports.write_quepid])
def test_final_grades_survive_the_other_formats(tmp_path, write):
    def graded():
        return {(post, grade) for post, grade, *_ in standings() if grade is not None}

    before, topics, text = graded(), written(exports.write_topics), written(write)
    forget_judgments()
    read_back(tmp_path, topics)
    read_back(tmp_path, text)
    assert graded() == before
    assert Query.objects.values_list("words", "headline", "event_time").get() == (
        "+武汉 flood",
        "Topic: 大水 <today>",
        NOON,
    )


@pytest.mark.parametrize(
    "write",
    [
        exports.write_judgments,
        partial(exports.write_judgments, publish=True),
        exports.write_qrels,
        exports.write_quepid,
        exports.write_topics,
    ],
)
def test_a_sites_own_export_adds_nothing_to_it(tmp_path, write):
    before = answers(), final_grades()
    read_back(tmp_path, written(write))
    assert (answers(), final_grades()) == before


@pytest.mark.parametrize("write", [exports.write_judgments, exports.write_quepid, exports.write_queries])
def test_no_cell_runs_as_a_formula_or_is_rounded(write):
    text = written(write)
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert text.startswith("\ufeff") and "武汉" in text
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@")) or cell == LONG_ID]


def test_what_is_published_has_ids_and_pseudonyms_only(as_admin, editor, query):
    query.assigned.add(editor)
    response = as_admin.get("/team/exchange/collection.zip?publish")
    packed = zipfile.ZipFile(io.BytesIO(response.getvalue()))
    assert sorted(packed.namelist()) == ["judgments.csv", "queries.csv"]
    text = "".join(packed.read(name).decode() for name in packed.namelist())
    assert not [
        private for private in ("editor_a", "编辑", "labeller", "Secret", "未经证实", ",editor\r") if private in text
    ]
    assert LONG_ID in text and f"{Editor.objects.get(name='labeller').pseudonym},grade,true" in text


def test_an_export_says_how_many_disagreements_are_open(as_admin):
    out, err = io.StringIO(), io.StringIO()
    call_command("export", "qrels", stdout=out, stderr=err)
    assert "Disagreements still open: 1" in err.getvalue() and "model-labelled" in err.getvalue()
    assert out.getvalue().endswith(f"flood 0 {LONG_ID} 1\n")
    assert "1 disagreement is still open" in " ".join(as_admin.get("/team/exchange/").text.split())
    assert as_admin.get("/team/exchange/qrels.txt").getvalue().decode() == out.getvalue()
