import pytest
from django.utils import timezone

from judging.desk.claims import deal, give_back, next_candidates, next_query
from judging.desk.models import Claim, Editor
from judging.desk.priorities import set_priorities
from judging.desk.query_admin import change_rules, set_closed
from judging.queries.models import Query
from tests.desk.factories import answer, candidates, make_query

pytestmark = pytest.mark.django_db


def deal_to(name, query, count=10, holding=(), page="page"):
    return deal(Editor.named(name), query, page, count, holding)


def keys(query):
    return [candidate.pk for candidate in candidates(query)]


def test_the_highest_priority_comes_first_and_then_the_newest():
    query = make_query(posts=3)
    oldest, middle, newest = keys(query)
    set_priorities(query.pk, {oldest: 0.5}, probably_exhausted=True)
    assert deal_to("editor", query) == [oldest, newest, middle]
    assert Query.objects.get().probably_exhausted


def test_no_more_editors_hold_a_post_than_it_needs():
    query = make_query(posts=1, opinions=2)
    assert [len(deal_to(name, query)) for name in "abc"] == [1, 1, 0]
    answer("a", candidates(query)[0], 2)
    assert [len(deal_to(name, query)) for name in "abc"] == [0, 1, 0]


@pytest.mark.parametrize("said", ["skip", "cant_tell"])
def test_a_post_that_was_passed_over_goes_to_another_editor_and_not_back(said):
    query = make_query(posts=1)
    deal_to("a", query)
    answer("a", candidates(query)[0], said)
    assert (deal_to("a", query), deal_to("b", query)) == ([], keys(query))


def test_abandoned_work_returns_to_the_queue_and_is_not_won_back():
    query = make_query(posts=2)
    held = deal_to("a", query)
    Claim.objects.update(expires_at=timezone.now())
    assert deal_to("b", query, 1) == held[:1]
    assert deal_to("a", query, holding=held) == held[1:]


def test_a_page_that_closes_gives_back_only_its_own_unanswered_posts():
    query = make_query(posts=3)
    reloaded, unsent, untouched = deal_to("a", query, page="old")
    deal_to("a", query, 1, page="new")
    give_back(Editor.named("a"), "old", keeping=[unsent])
    assert deal_to("b", query) == [untouched]
    assert set(Editor.named("a").claims.values_list("candidate", flat=True)) == {reloaded, unsent}


def test_a_new_order_reaches_a_full_hand_at_once_and_the_old_hand_is_kept_until_it_is_let_go():
    query = make_query(posts=4)
    first, second, third, fourth = keys(query)
    assert deal_to("a", query, 2) == [fourth, third]
    set_priorities(query.pk, {first: 2, second: 1})
    dealt = deal_to("a", query, 2, holding=[fourth, third])
    assert (dealt[:2], set(dealt[2:]), deal_to("b", query)) == ([first, second], {third, fourth}, [])
    deal_to("a", query, 2, holding=[fourth, first])
    assert deal_to("b", query) == [third]


def test_raising_the_number_of_editors_reopens_graded_posts_for_the_others():
    query = make_query(posts=1)
    answer("a", candidates(query)[0], 1)
    change_rules([query], opinions=2)
    assert (deal_to("a", query), deal_to("b", query)) == ([], keys(query))


def test_a_share_of_posts_gets_a_second_opinion_and_a_larger_share_includes_it():
    query = make_query(posts=400, second_opinion_percent=20)
    fifth = set(query.candidates.filter(needed=2))
    change_rules([query], second_opinion_percent=50)
    half = set(query.candidates.filter(needed=2))
    assert 60 < len(fifth) < 100 and 170 < len(half) < 230 and fifth < half


def test_a_random_order_follows_its_seed_and_ignores_the_ranker():
    def order(query):
        texts = dict(query.candidates.values_list("pk", "post__text"))
        return [texts[key] for key in next_candidates(Editor.named("a"), query, 20)]

    from_the_start, later = make_query(posts=20, order="random", seed=7), make_query(posts=20)
    newest_first = order(later)
    change_rules([later], order="random", seed=7)
    set_priorities(later.pk, dict.fromkeys(keys(later)[:5], 9))
    assert order(later) == order(from_the_start) != newest_first
    change_rules([later], seed=8)
    assert order(later) != order(from_the_start)
    change_rules([later], order="newest")
    assert order(later) == newest_first


def test_an_editor_starts_on_their_own_queries_resumes_their_last_and_never_gets_anothers(editor, admin):
    shared, own, others, closed = (make_query(posts=2) for _ in range(4))
    own.assigned.add(editor)
    others.assigned.add(admin)
    set_closed(closed, True)
    me = Editor.named(editor.username)
    assert next_query(editor, me) == own
    answer(me.name, candidates(shared)[0], 1)
    assert next_query(editor, me) == shared
    for candidate in candidates(shared) + candidates(own):
        answer(me.name, candidate, 2)
    assert next_query(editor, me) is None
    assert deal_to(me.name, closed) == []
