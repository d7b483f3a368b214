import io
import zipfile

import pytest
from django.core.management import call_command

from judging.desk.answers import SubmittedAnswer, save_answer
from judging.desk.models import Editor
from judging.feeds.headlines import headline_texts
from judging.queries.models import Candidate, Query
from tests.posts.formats.helpers import save
from twitrank.core.errors import UserError
from twitrank.posts.models import Import, Post

pytestmark = pytest.mark.django_db
COLLECTION = {
    "posts.csv": "id,text\n1,The river has flooded\n2,Lunch was good\n",
    "queries.csv": "query_id,query\nq1,river flood\n",
    "judgments.csv": "query_id,post_id,grade\nq1,1,3\nq1,2,\n",
    "qrels.txt": "q1 0 1 1\nq1 0 2 -2\n",
}


def twitrank_import(*arguments):
    out, err = io.StringIO(), io.StringIO()
    call_command("import", *map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def collection(folder, **changed):
    for name, content in (COLLECTION | {f"{stem}.csv": content for stem, content in changed.items()}).items():
        save(folder, content, name)
    return folder


def grades():
    return dict(Candidate.objects.values_list("post__source_id", "grade"))


def test_the_result_goes_to_standard_output_and_each_bad_row_to_standard_error(tmp_path):
    out, err = twitrank_import(save(tmp_path, "text,likes\na,1\n,2\n"))
    assert out.startswith(f"Import {Import.objects.get().pk}, posts.csv: Read 1 post: 1 new. Left out 1 bad row.\n")
    assert err == "posts.csv, line 3: it has no text\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2\n", "no column holds the posts' text"),
        ("text,likes\n,1\n", "Nothing could be read.*line 2"),
        ("", "empty"),
    ],
)
def test_a_file_that_gives_nothing_fails_with_its_cause_and_leaves_no_import(tmp_path, content, cause):
    with pytest.raises(UserError, match=cause):
        twitrank_import(save(tmp_path, content))
    assert not Import.objects.exists()


def test_a_bad_file_does_not_keep_the_next_out_but_a_mistyped_name_stops_all(tmp_path):
    good = save(tmp_path, "text\na\n")
    with pytest.raises(UserError, match="There is no file or folder"):
        twitrank_import(good, tmp_path / "missing.csv")
    assert not Post.objects.exists()
    with pytest.raises(UserError, match=r"empty\.csv"):
        twitrank_import(save(tmp_path, "", "empty.csv"), good)
    assert Post.objects.count() == 1


def test_options_map_a_strange_table(tmp_path):
    path = save(tmp_path, "Inhalt;Wann\nHochwasser;01/02/2024 09:00\n")
    with pytest.raises(UserError, match="no column 'Inhlat'"):
        twitrank_import(path, "--column", "text=Inhlat")
    mapping = ["--column", "text=Inhalt", "--column", "created_at=Wann", "--platform", "Twitter"]
    twitrank_import(path, *mapping, "--time-zone", "Europe/Berlin", "--date-order", "month-first")
    post = Post.objects.get()
    assert (post.text, post.platform, post.created_at.isoformat()) == ("Hochwasser", "x", "2024-01-02T08:00:00+00:00")


def test_a_collection_gives_its_three_tables_and_nothing_that_lies_beside_them(tmp_path):
    out, err = twitrank_import(collection(tmp_path))
    assert grades() == {"1": 3, "2": None}
    assert ("2 new" in out, "not read: qrels.txt" in out, err) == (True, True, "")


def test_a_collection_without_posts_csv_takes_the_posts_files_that_it_has(tmp_path):
    (collection(tmp_path) / "posts.csv").rename(tmp_path / "tweets.csv")
    twitrank_import(tmp_path)
    assert grades() == {"1": 3, "2": None}


def test_a_zipped_collection_and_a_folder_of_collections_work_too(tmp_path):
    with zipfile.ZipFile(tmp_path / "sets.zip", "w") as archive:
        for name, content in COLLECTION.items():
            archive.writestr(f"sets/floods/{name}", content)
    twitrank_import(tmp_path / "sets.zip")
    assert grades() == {"1": 3, "2": None}


def test_a_collection_that_is_refused_stores_no_post(tmp_path):
    twitrank_import(collection(tmp_path / "first"))
    other = collection(tmp_path / "other", queries="query_id,query\nq1,forest fire\n", posts="id,text\n3,Smoke\n")
    with pytest.raises(UserError, match="already taken"):
        twitrank_import(other)
    assert Post.objects.count() == 2


def test_loose_files_are_imported_in_the_order_that_they_need(tmp_path):
    save(tmp_path, COLLECTION["qrels.txt"], "a-qrels.txt")
    save(tmp_path, COLLECTION["queries.csv"], "b-topics.csv")
    save(tmp_path, COLLECTION["posts.csv"], "c.csv")
    twitrank_import(tmp_path, "--scale=-2=0,1=2")
    assert grades() == {"1": 2, "2": 0}


def test_headlines_are_not_posts(tmp_path):
    twitrank_import("--headlines", save(tmp_path, "Storm closes the harbour\nCouncil votes on budget\n", "news.txt"))
    assert len(list(headline_texts("en"))) == 2
    assert not Post.objects.exists()


def test_undo_takes_back_a_whole_collection_which_can_then_be_imported_again(tmp_path):
    twitrank_import(collection(tmp_path))
    number = twitrank_import("--list")[0].split("\t")[0]
    assert twitrank_import("--undo", number)[0] == (
        "Queries removed: 1 of 1. Candidates removed: 2. Judgments removed: 1. Posts removed: 2.\n"
    )
    assert not Query.everything.exists()
    twitrank_import(tmp_path)
    assert grades() == {"1": 3, "2": None}


def test_undo_loses_nothing_that_an_editor_did(tmp_path):
    twitrank_import(collection(tmp_path))
    waiting = Candidate.objects.get(grade=None)
    save_answer(Editor.named("editor_a"), waiting.query, SubmittedAnswer(candidate=waiting.pk, grade=1))
    twitrank_import("--undo", Import.objects.get().pk)
    assert grades() == {"2": 1}
