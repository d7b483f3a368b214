"""One post stays one, from whichever file and release it came."""

import pytest

from judging.imports.dispatch import undo
from tests.posts.formats.helpers import X_ID, X_TIME
from twitrank.core.progress import Progress
from twitrank.platforms.records import PostRecord
from twitrank.posts.models import Import, Post
from twitrank.posts.store import store

pytestmark = pytest.mark.django_db
BARE, PLACED = f"id,text\n{X_ID},Boats &amp; cranes\n", f"id,date,text,likes\n{X_ID},{X_TIME},Boats &amp; cranes,3\n"


@pytest.mark.parametrize("files", [(BARE, PLACED), (PLACED, BARE)])
def test_a_post_without_a_platform_is_its_namesake_on_one(load, files):
    assert [(source.added, source.clashes) for source in map(load, files)] == [(1, 0), (0, 0)]
    assert list(Post.objects.values_list("platform", "likes")) == [("x", 3)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_bluesky_post_is_one_by_its_page_and_by_its_uri(load, order):
    by_page = "url,text\nhttps://bsky.app/profile/mira.example/post/3kaaaaaaaaa2a,Boats\n"
    by_uri = "uri,handle,text\nat://did:plc:aaaa/app.bsky.feed.post/3kaaaaaaaaa2a,mira.example,Boats\n"
    assert [load(each).added for each in (by_page, by_uri)[::order] * 2] == [1, 0, 0, 0]


def test_undo_takes_back_the_platform_too(load):
    load(BARE)
    undo(Progress(), load(PLACED).pk)
    assert list(Post.objects.values_list("platform", "likes")) == [("", None)]


def test_short_ids_are_shared_by_many_posts(load):
    load("id,text\n1,Boats\n")
    load("id,platform,text\n1,x,Cranes\n")
    assert Post.objects.count() == 2


def test_a_file_that_has_grown_by_a_repost_is_not_pointed_out(load):
    load("id,text\n1,Boats and cranes\n")
    assert "twice" not in load("id,text\n1,Boats and cranes\n2,Boats and cranes\n").summary


def test_a_file_that_was_read_under_other_ids_is_pointed_out(load):
    earlier = Import.objects.create(name="old name", posts=1, added=1)
    store([PostRecord(text="<p>Boats and cranes</p>")], earlier)
    again = load(f"url,content\nhttps://x.com/mira/status/{X_ID},<p>Boats and cranes</p>\n")
    assert f"now here twice: undo import {earlier.pk}, or this one" in again.summary
    assert "twice" not in load("text\nAnother day’s post\n").summary
