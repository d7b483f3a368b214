import pytest

from judging.desk.models import Answer
from judging.queries.models import Query
from tests.imports.test_command import grades, twitrank_import
from tests.posts.formats.helpers import save, save_lines
from twitrank.posts.models import Post

pytestmark = pytest.mark.django_db


def test_a_beir_folder_gives_posts_queries_and_grades(tmp_path):
    save_lines(tmp_path, {"_id": "d1", "title": "", "text": "The river has flooded"}, name="corpus.jsonl")
    save_lines(tmp_path, {"_id": "q1", "text": "river flood", "metadata": {}}, name="queries.jsonl")
    save(tmp_path, "query-id\tcorpus-id\tscore\nq1\td1\t1\n", "qrels/test.tsv")
    out, _ = twitrank_import(tmp_path, "--scale=1=2")
    assert (grades(), Query.objects.get().words, Post.objects.count()) == ({"d1": 2}, "river flood", 1)
    assert "corpus-id → post_id, score → grade" in out


def test_raters_columns_may_hold_words_and_stand_beside_other_columns(load, ten_posts):
    load("query,post_id,rank,text,rater 1,rater 2\nflood,0,1,Report 0 of the flood,yes,no\n", scale="yes=3,no=0")
    assert dict(Answer.objects.values_list("editor__name", "grade")) == {"rater 1": 3, "rater 2": 0}


@pytest.mark.parametrize("column", ["score", "sentiment"])
def test_posts_with_a_query_and_a_number_are_posts(load, column):
    assert load(f"query,tweet_id,text,{column}\nflood,5,The river has flooded,1\n").posts == 1
    assert not Query.objects.exists()
