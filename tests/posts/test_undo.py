import pytest

from tests.factories import make_record
from tests.posts.formats.helpers import save
from twitrank.posts import index
from twitrank.posts.importing import import_posts
from twitrank.posts.models import Account, Post, Tally
from twitrank.posts.record import Deletion
from twitrank.posts.signals import posts_in_use
from twitrank.posts.store import store
from twitrank.posts.undo import undo_import
from twitrank.progress import Progress

pytestmark = pytest.mark.django_db
HEADER = "id,platform,created_at,text,author,author_description,likes,counts_at\n"
KNOWN = "1,x,2024-03-01,The bridge is…,wire_desk,News,1,2024-03-02\n"
MISTAKE = "1,x,2024-03-01,The bridge is closed,wire_desk,Parody,9,2024-03-05\n2,x,2024-03-03,Closed again,stranger,,,\n"


@pytest.fixture
def load(tmp_path):
    return lambda rows: import_posts(save(tmp_path, HEADER + rows), Progress())


def undo(source):
    return undo_import(source, Progress())


def everything():
    return list(Post.objects.values()), list(Account.objects.values()), Tally.current().posts, index.find(["close"])


def test_undo_puts_posts_accounts_and_the_index_back_as_they_were(load):
    load(KNOWN)
    before = everything()
    mistake = load(MISTAKE)
    assert len(index.find(["close"])) == 2
    assert str(undo(mistake)) == "Posts removed: 1. Known posts put back as they were: 1."
    assert everything() == before
    assert index.find(["bridg"]) == [Post.objects.get().pk]


def test_what_changed_since_the_import_stays(load):
    load(KNOWN)
    mistake = load(MISTAKE)
    load(KNOWN.replace("1,2024-03-02", "50,2024-03-09"))
    undo(mistake)
    assert Post.objects.get().likes == 50


def test_a_post_stays_until_every_import_that_brought_it_is_undone(load):
    first, second = load(MISTAKE), load(MISTAKE)
    assert (undo(first).brought_again, Post.objects.count()) == (2, 2)
    assert undo(second).removed == 2
    assert everything() == ([], [], 0, [])


def test_a_post_that_was_fetched_too_or_is_in_use_stays(load):
    mistake = load(MISTAKE)
    store([make_record(id="1")])
    posts_in_use.connect(keep := lambda keys, **_: keys)
    undone = undo(mistake)
    posts_in_use.disconnect(keep)
    assert (undone.removed, undone.brought_again, undone.in_use) == (0, 1, 1)


def test_undo_brings_back_no_word_of_a_deleted_post(load):
    load(KNOWN)
    mistake = load(MISTAKE)
    store([Deletion("x", "1")])
    undo(mistake)
    assert Post.objects.get().text == ""
    assert "bridge" not in str(list(mistake.batches.values("changes")))


def test_a_file_can_be_imported_again_after_an_undo(load):
    undo(load(MISTAKE))
    assert load(MISTAKE).added == 2
