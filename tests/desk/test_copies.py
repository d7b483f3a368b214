import pytest

from judging.desk.final_grades import final_grades
from judging.queries.candidates import add_candidates
from tests.desk.factories import answer, candidates, make_query
from tests.factories import make_post, make_record
from twitrank.platforms.records import Deletion
from twitrank.posts.models import Post
from twitrank.posts.removal import remove_posts
from twitrank.posts.store import store
from twitrank.text.copies import fingerprint

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Bridge closed", ""), ("RT @desk: RT @wire: bridge  closed\n", "")),
        (("大桥封闭，3人受伤", ""), ("大桥封闭,３人受伤", "")),
        (("Closed https://t.co/aB1", "https://a.example/1"), ("Closed https://t.co/zZ9", "https://a.example/1")),
    ],
)
def test_these_are_copies(one, other):
    assert fingerprint(*one) == fingerprint(*other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("3 hurt", ""), ("30 hurt", "")),
        (("1.5 m deep", ""), ("15 m deep", "")),
        (("10² litres", ""), ("102 litres", "")),
        (("三人受伤", ""), ("五人受伤", "")),
        (("Ask @mayor", ""), ("Ask @police", "")),
        (("The bridge is safe", ""), ("The bridge is not safe", "")),
        (("Closed", "https://a.example/1"), ("Closed", "https://a.example/2")),
        (("Closed https://t.co/aB1", ""), ("Closed https://t.co/Ab1", "")),
        (("Closed", ""), ("Wrong! RT @desk: Closed", "")),
    ],
)
def test_these_are_not(one, other):
    assert fingerprint(*one) != fingerprint(*other)


def test_the_original_is_graded_once_and_covers_copies_that_come_later_too():
    query = make_query("Bridge closed", "RT @desk: Bridge closed", "Bridge open")
    original, repost, other = candidates(query)
    assert [(one.needed, one.copies) for one in (original, repost, other)] == [(1, 1), (0, 0), (1, 0)]
    answer("editor", original, 3)
    assert add_candidates(query, [make_post("bridge closed").pk, original.post_id]) == 1
    assert [(one.grade, one.needed, one.copies) for one in candidates(query)] == [
        (3, 0, 2),
        (3, 0, 0),
        (None, 1, 0),
        (3, 0, 0),
    ]


def test_a_copy_keeps_a_grade_of_its_own():
    original, second, third = candidates(make_query("Flood", "Flood", "Flood"))
    answer("editor", original, 3)
    answer("editor", second, 1)
    assert final_grades() == {original.pk: 3, second.pk: 1, third.pk: 3}


def test_a_repost_that_was_cut_short_joins_its_original_but_comments_and_pictures_stay_apart():
    query = make_query()
    original = make_post("The bridge is closed until Monday", id="100")
    posts = [
        make_post("RT @desk: The bridge is clo…", repost_of="100"),
        make_post("RT @desk: The bridge is clo…", repost_of="200"),
        make_post("转发微博", repost_of="100"),
        make_post("转发微博", repost_of="200"),
        make_post(""),
        make_post(""),
    ]
    add_candidates(query, [post.pk for post in (original, *posts)])
    assert [one.leads for one in candidates(query)] == [True, False, True, True, True, True, True]


def test_posts_that_turn_out_to_differ_stop_sharing_a_grade(django_capture_on_commit_callbacks):
    query = make_query("The number of people hurt is…", "The number of people hurt is…")
    first, second = candidates(query)
    answer("editor", first, 2)
    with django_capture_on_commit_callbacks(execute=True):
        store([make_record("The number of people hurt is now forty", id=second.post.source_id)])
    assert [(one.grade, one.needed, one.copies) for one in candidates(query)] == [(2, 0, 0), (None, 1, 0)]


def test_a_deleted_post_keeps_its_grade_gets_no_more_and_hands_the_lead_to_a_copy():
    query = make_query("Graded", "Open", "Open", opinions=2)
    graded, deleted, _ = candidates(query)
    answer("editor", graded, 2)
    store([Deletion("x", one.post.source_id) for one in (graded, deleted)])
    assert [(one.grade, one.needed, one.leads) for one in candidates(query)] == [
        (2, 0, True),
        (None, 0, False),
        (None, 2, True),
    ]


def test_graded_posts_are_never_removed():
    graded, covered, ungraded = candidates(make_query("Flood", "Flood", "Rain"))
    answer("editor", graded, 2)
    remove_posts([graded.post_id, covered.post_id, ungraded.post_id])
    assert set(Post.objects.values_list("pk", flat=True)) == {graded.post_id, covered.post_id}


def test_a_candidate_keeps_the_counts_that_it_had():
    query, post = make_query(), make_post(reposts=3, followers=10)
    add_candidates(query, [post.pk])
    Post.objects.update(reposts=900)
    add_candidates(query, [post.pk])
    assert list(query.candidates.values_list("reposts", "followers", "likes")) == [(3, 10, None)]
