import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ranking.news.methods import priority
from ranking.news.methods.priority import Arrival, context_of, priorities
from twitrank.text.likeness import terms_of


def post(words, hours=0.0, origin="", **fields):
    return Arrival(hours, origin, False, terms_of(words), 0.5, 0.5)._replace(**fields)


def last(*arrivals):
    return priorities(arrivals)[-1]


def test_urgency_and_importance_both_count():
    plain = last(post("ferry sinks"))
    assert last(post("ferry sinks", urgency=0.9)) > last(post("ferry sinks", importance=0.9)) > plain


def test_a_post_gains_from_urgent_posts_on_its_subject_and_not_from_others():
    assert last(post("ferry sinks", urgency=0.9), post("ferry latest")) > last(post("ferry latest"))
    assert last(post("bridge falls", urgency=0.9), post("ferry latest")) == last(post("ferry latest"))


def test_a_copy_and_an_old_subject_rank_lower():
    fresh = last(post("ferry capsizes"), post("ferry sinks", 1))
    assert last(post("ferry sinks"), post("ferry sinks", 1)) < fresh
    assert last(post("ferry capsizes"), post("ferry sinks", 48)) < fresh


def test_only_other_accounts_own_words_in_the_last_hours_confirm():
    earlier = [
        post("ferry delayed", 0, "long ago"),
        post("ferry sinks", 10, "a"),
        post("ferry lost", 10, "a"),
        post("ferry sinks", 10, "copier"),
        post("ferry gone", 10, "reposter", is_repost=True),
        post("ferry aground", 11, "b"),
    ]
    assert context_of([*earlier, post("ferry latest", 12, "c")]).confirmation[-1] == pytest.approx(math.log(1 + 2))


def test_no_posts_and_posts_without_terms_are_no_trouble():
    assert priorities([]) == []
    assert 0 < last(post(""), post("", 1, urgency=1.0)) <= 1


ARRIVALS = st.builds(
    post,
    st.lists(st.sampled_from(["ferry", "sinks", "bridge", "the", "storm"]), max_size=4).map(" ".join),
    st.floats(0, 400),
    st.sampled_from(["", "a", "b"]),
    urgency=st.floats(0, 1),
    is_repost=st.booleans(),
)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(ARRIVALS, max_size=20), st.integers(0, 20))
def test_later_posts_change_no_priority(arrivals, cut):
    arrivals.sort(key=lambda arrival: arrival.hours)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(priority, "_REMEMBERED_POSTS", 6)
        whole = priorities(arrivals)
        assert priorities(arrivals[:cut]) == whole[:cut]
    assert len(whole) == len(arrivals)
    assert all(0 <= each <= 1 for each in whole)
