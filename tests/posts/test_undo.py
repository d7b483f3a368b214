from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest
from django.db import connection

from judging.queries.candidates import add_candidates
from judging.queries.models import Query
from tests.desk.factories import answer
from tests.factories import make_record
from tests.posts.commands import import_file, undo
from tests.posts.formats.helpers import save
from tests.posts.state import empty_the_site, site_state
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.posts import index
from twitrank.posts.models import Account, Import, Post, PostVersion
from twitrank.posts.store import store
from twitrank.posts.undo import undo_import

pytestmark = pytest.mark.django_db
HEADER = "id,platform,created_at,text,author,author_description,likes,counts_at\n"
KNOWN = "1,x,2024-03-01,The bridge is…,wire_desk,News,1,2024-03-02\n"
MISTAKE = "1,x,2024-03-01,The bridge is closed,wire_desk,Parody,9,2024-03-05\n2,x,2024-03-03,Closed again,stranger,,,\n"
WRONG = "1,x,2019-07-07,The bridge is closed,leeds,,,\n"
RIGHT = "1,x,2024-03-01,The bridge is closed,wire_desk,News,4,\n"
NOTHING = {"posts": {}, "accounts": {}, "found": {"close": []}}


@pytest.fixture
def load(tmp_path):
    return lambda rows: import_file(save(tmp_path, HEADER + rows))


def everything():
    return site_state(["close"])


def only(load, rows):
    load(rows)
    state = everything()
    empty_the_site()
    return state


def many(numbers):
    return "".join(f"{n},x,2024-03-01,Closed road {n},driver_{n % 150},,,\n" for n in numbers)


def grade(post):
    query = Query.objects.create(words="bridge")
    add_candidates(query, [post.pk])
    answer("alex", query.candidates.get(), 3)
    return query


def test_undo_puts_posts_accounts_and_the_index_back_as_they_were(load):
    load(KNOWN)
    before, key = everything(), Post.objects.get().pk
    mistake = load(MISTAKE)
    assert len(index.find(["close"])) == 2
    assert "Posts removed: 1. Posts put back as the other imports and fetches have them: 1." in undo(mistake)
    assert everything() == before
    assert index.find(["bridg"]) == [key]
    assert not PostVersion.objects.exists()


def test_what_changed_since_the_import_stays(load):
    load(KNOWN)
    mistake = load(MISTAKE)
    load(KNOWN.replace("1,2024-03-02", "50,2024-03-09"))
    undo(mistake)
    assert Post.objects.get().likes == 50


def test_importing_rightly_after_wrongly_says_what_to_undo_and_that_gives_the_right_values(load):
    expected = only(load, RIGHT)
    wrong, right = load(WRONG), load(RIGHT)
    assert (
        f"Kept the earlier author, time or link of 1 post. If the earlier values are wrong, undo import {wrong.pk},"
    ) in right.summary
    undo(wrong)
    assert everything() == expected


def test_a_wrong_handle_beside_the_right_id_is_reported_and_undone(tmp_path):
    path = save(tmp_path, "id,created_at,text,author_id,author,place\n1,2024-03-01,Closed,9,wire_desk,Leeds\n")
    wrong, right = import_file(path, "--column", "author=place"), import_file(path)
    assert right.conflicts_with == [wrong.pk]
    undo(wrong)
    assert list(Account.objects.values_list("source_id", "handle")) == [("9", "wire_desk")]


def test_a_graded_post_takes_the_right_values_in_either_order_and_keeps_its_grade(load):
    expected = only(load, RIGHT)
    for undo_first in (True, False):
        wrong = load(WRONG)
        query = grade(Post.objects.get())
        if undo_first:
            assert "graded or marked them: 1." in undo(wrong)
        right = load(RIGHT)
        if not undo_first:
            undo(wrong)
        assert right.conflicts == (not undo_first)
        assert everything() == expected
        assert query.candidates.values_list("post", "grade").get() == (Post.objects.get().pk, 3)
        empty_the_site()


def test_a_graded_post_never_takes_another_text_until_its_grade_has_gone(load):
    first, _ = load(RIGHT), load("1,x,2024-05-05,Lunch was good,bob,,,\n")
    query = grade(Post.objects.get())
    undo(first)
    assert Post.objects.values_list("text", "account__handle").get() == ("The bridge is closed", "wire_desk")
    query.delete()
    undo(load(many([5])))
    assert Post.objects.values_list("text", "account__handle").get() == ("Lunch was good", "bob")


def test_a_post_that_stayed_for_its_grade_goes_with_the_next_undo_once_the_grade_has(load):
    source = load(RIGHT)
    query = grade(Post.objects.get())
    undo(source)
    query.delete()
    undo(load(many([5])))
    assert everything() == NOTHING


def test_a_time_that_an_import_filled_in_is_taken_back_with_the_key(load):
    undated = load("a,,,Closed,,,,\n")
    before = list(Post.objects.values())
    undo(load("a,,2024-03-01,Closed,,,,\n"))
    assert list(Post.objects.values()) == before
    undo(undated)
    assert everything() == NOTHING


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_post_stays_until_every_import_that_brought_it_is_undone(load, order):
    imports = [load(rows) for rows in ("a,,,Closed,ann,,,\n", "a,,2024-03-01,Closed,bob,,,\n", "a,,,Closed,,,7,\n")]
    for place in order:
        assert Post.objects.count() == 1
        undo(imports[place])
    assert everything() == NOTHING


def test_a_post_that_was_fetched_too_stays(load):
    mistake = load(MISTAKE)
    store([make_record("Closed again", id="2", author="witness")])
    assert "a fetch brought them too: 1." in undo(mistake)
    assert Post.objects.values_list("source_id", "account__handle").get() == ("2", "witness")


def test_accounts_that_only_an_undone_row_joined_come_apart_with_their_posts():
    wrong = Import.objects.create()
    store([make_record(id="1", author="ann", author_id="9")], wrong)
    store([make_record(id="2", author="ann"), make_record(id="3", author="", author_id="9")])
    undo_import(wrong, Progress())
    authors = Post.objects.values_list("source_id", "account__handle", "account__source_id")
    assert sorted(authors) == [("2", "ann", ""), ("3", "", "9")]


def test_overlapping_imports_undone_together_leave_nothing(transactional_db, load):
    imports = [load(many(range(600))), load(many(range(300, 900)))]

    def undo_in_thread(source):
        try:
            return undo_import(source, Progress()).removed
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(undo_in_thread, imports)) == 900
    assert everything() == NOTHING


class StopsAfter(Progress):
    def __init__(self, reports):
        super().__init__()
        self.left = reports

    def report(self, *args):
        self.left -= 1
        if self.left < 0:
            raise KeyboardInterrupt


@pytest.mark.parametrize("reports", [0, 2, 4])
def test_an_interrupted_undo_can_be_finished_after_other_imports(load, reports):
    expected = only(load, many(range(200, 400)))
    first = load(many(range(300)).replace("2024", "2019"))
    with pytest.raises(KeyboardInterrupt):
        undo_import(first, StopsAfter(reports))
    load(many(range(200, 400)))
    undo(first)
    assert everything() == expected


def test_an_import_stores_no_more_once_its_undo_has_begun(load):
    undo(source := load(RIGHT))
    with pytest.raises(UserError, match="being undone"):
        store([make_record()], source)
    assert everything() == NOTHING


def test_a_file_can_be_imported_again_after_an_undo(load):
    undo(load(MISTAKE))
    assert load(MISTAKE).added == 2


@pytest.mark.parametrize("platform", ["", "weibo", "x"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("大桥已经封闭了", "今天午饭很好吃"),
        ("#RiverFlood #Karsholm #Breaking bridge shut", "#RiverFlood #Karsholm #Breaking school open"),
        ("Flood", "Flood of offers for the striker"),
        ("🔥", "😂"),
    ],
)
def test_rows_that_share_a_row_number_are_never_mixed_and_the_second_comes_with_an_undo(
    tmp_path, platform, first, second
):
    options = ["--platform", platform] if platform else []
    earlier = import_file(save(tmp_path, f"id,text\n1,{first}\n"), *options)
    later = import_file(save(tmp_path, f"id,text,author,likes,created_at\n1,{second},bob,7,2024-03-01\n"), *options)
    post = Post.objects.values_list("text", "account__handle", "likes", "dated")
    assert post.get() == (first, None, None, False)
    assert "Kept the earlier text for 1 id" in later.summary and f"undo import {earlier.pk}" in later.summary
    undo(earlier)
    assert post.get() == (second, "bob", 7, True)


def test_the_same_few_words_from_another_day_lend_no_counts(load):
    load("1,weibo,2024-03-01,转发微博,ann,,,\n")
    assert load("1,weibo,2024-06-01,转发微博,bob,,70,\n").conflicts == 1
    assert Post.objects.get().likes is None


def test_a_fetch_of_an_edited_post_refreshes_its_counts():
    first = make_record("The bridge is closed", likes=1)
    store([first])
    store([make_record("Edit: it is open", id=first.id, created_at=first.created_at, likes=9)])
    assert Post.objects.values_list("text", "likes").get() == ("The bridge is closed", 9)
