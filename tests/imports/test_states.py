"""The list of imports says Done only of one that the site has taken whole."""

import io

import pytest
from django.core.management import call_command

from judging.imports.dispatch import undo
from tests.imports.judgments import Interrupted, StopsAt, table
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.posts.formats import ReadOptions
from twitrank.posts.models import Import, Post

pytestmark = pytest.mark.django_db
POSTS = "id,text,author,city\n1,The river has flooded,desk_a,Lowford\n"


@pytest.fixture
def states(as_admin):
    def states():
        out = io.StringIO()
        call_command("import", "--list", stdout=out)
        listed = [line.split("\t")[-1] for line in out.getvalue().splitlines()]
        assert f">{listed[-1]}</span>" in as_admin.get("/imports/").text
        assert f">{listed[-1]}</span>" in as_admin.get(Import.objects.latest("pk").get_absolute_url()).text
        return listed

    return states


def test_a_second_import_with_corrected_columns_names_the_one_to_undo(load, states):
    wrong = load(POSTS, reading=ReadOptions(columns={"author": "city"}))
    assert f"undo import {wrong.pk}" in load(POSTS).summary
    assert states() == ["Done", "Read, with conflicts"]
    undo(Progress(), wrong.pk)
    assert Post.objects.get().account.handle == "desk_a"


def test_ids_that_are_row_numbers_are_a_conflict(load, states):
    for text in (POSTS, "id,text,author\n1,Lunch was good,desk_b\n"):
        load(text, reading=ReadOptions(platform="weibo"))
    assert states() == ["Done", "Read, with conflicts"]


def test_judgments_of_missing_posts_are_partly_read(load, states):
    load(POSTS)
    load(table(kim="33"))
    assert states() == ["Done", "Partly read"]


def test_an_interrupted_import_and_an_interrupted_undo_show(load, states, ten_posts):
    with pytest.raises(Interrupted):
        load(table(kim="33"), StopsAt(0))
    assert states() == ["Unfinished"]
    with pytest.raises(Interrupted):
        undo(StopsAt(0), Import.objects.get().pk)
    assert states() == ["Partly undone: undo it again"]
    undo(Progress(), Import.objects.get().pk)
    assert states() == ["Undone"]


def test_an_import_that_is_undone_while_it_runs_stops(load, states, ten_posts):
    class Undoes(Progress):
        def report(self, done, total=None, message=""):
            undo(Progress(), Import.objects.get().pk)

    with pytest.raises(UserError, match="has been undone"):
        load(table(kim="33"), Undoes())
    assert states() == ["Undone"]
    assert not Post.objects.filter(candidates__isnull=False).exists()
