import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from judging.desk.claims import next_candidates
from judging.desk.models import Editor
from judging.queries.candidates import add_candidates
from judging.queries.models import Query
from ranking.relevance.methods.signals import compute_signals
from ranking.relevance.methods.smart_order import Slice, SmartOrder, _closeness, _closeness_times
from ranking.relevance.training import train
from tests.factories import make_post
from tests.relevance.events import candidate_set, give_grades, stored_event
from twitrank.core.progress import Progress


def smart_order(texts, scores=None, copy_keys=None, slices=1):
    candidates = candidate_set("jaguar", texts)
    scores = np.zeros(candidates.size) if scores is None else np.array(scores, float)
    parts = [candidates.subset(range(first, candidates.size, slices)) for first in range(slices)]
    scored = [Slice.of(part, compute_signals(part), scores[first::slices]) for first, part in enumerate(parts)]
    return SmartOrder(scored, np.array(copy_keys or range(candidates.size)), seed=1)


def work_through(order, truth, turns):
    """The places that an editor is dealt, reordering after each grade, and the last plan."""
    grades, dealt = np.full(len(truth), -1), []
    for _ in range(turns):
        dealt.append(next(order.plan(grades, grades < 0).order))
        grades[dealt[-1]] = truth[dealt[-1]]
    return dealt, order.plan(grades, grades < 0)


@pytest.mark.parametrize("wanted", [0, 1])
def test_the_order_learns_which_sense_of_a_word_the_query_means(wanted):
    senses = ("jaguar engine dealer sedan", "jaguar jungle prey cubs")
    texts = [f"{senses[place % 2]} item{place}" for place in range(40)]
    grades = np.full(40, -1)
    grades[[30 + wanted, 31 - wanted]] = 3, 0
    order = list(smart_order(texts).plan(grades, grades < 0).order)
    assert [place % 2 for place in order[:2]] == [wanted] * 2


def test_a_list_in_slices_keeps_each_posts_score_and_the_words_that_it_shares_with_other_slices():
    texts = [f"jaguar item{place}" for place in range(41)]
    texts[20], texts[31] = "jaguar cubs born", "jaguar cubs born today"
    scores = np.linspace(0, 0.01, 41)
    order = smart_order(texts, scores, slices=3)
    assert order.prior == pytest.approx(scores - scores[-14])
    grades = np.full(41, -1)
    grades[20] = 3
    assert next(order.plan(grades, grades < 0).order) == 31


def test_the_newest_ten_and_a_random_share_are_graded_however_poor_they_look():
    order = smart_order([f"jaguar item{place}" for place in range(400)], scores=[-9] * 300 + [0] * 100)
    dealt, _ = work_through(order, [0] * 300 + [3] * 100, 80)
    assert set(range(10)) <= set(dealt[:55])
    assert set(order.random_order[:3]) <= set(dealt)
    assert sum(place >= 300 for place in dealt) >= 66


def test_a_query_is_exhausted_only_once_its_relevant_posts_have_dried_up():
    texts = [f"jaguar {'cubs born at the zoo' if place >= 160 else 'car'} item{place}" for place in range(200)]
    order, truth = smart_order(texts, scores=[-4] * 160 + [0] * 40), [0] * 160 + [3] * 40
    assert not work_through(order, truth, 31)[1].probably_exhausted
    assert work_through(order, truth, 70)[1].probably_exhausted


@given(st.lists(st.tuples(st.integers(-1, 3), st.booleans(), st.integers(0, 8)), min_size=1, max_size=25))
def test_a_plan_holds_every_waiting_post_once(posts):
    grades, waiting, copy_keys = map(list, zip(*posts, strict=True))
    waiting = [wants and copy_keys.index(copy_keys[place]) == place for place, wants in enumerate(waiting)]
    order = smart_order([f"jaguar {key}" for key in copy_keys], copy_keys=copy_keys)
    assert sorted(order.plan(np.array(grades), np.array(waiting)).order) == np.flatnonzero(waiting).tolist()


def dealt(query, count):
    return next_candidates(Editor.named("editor_a"), query, count)


def test_the_desk_starts_with_the_most_promising_posts(run_jobs):
    query = stored_event(0, graded=False)
    run_jobs()
    assert all(query.truth[candidate] >= 2 for candidate in dealt(query, 4))


def test_grades_reorder_the_desk_in_one_job(run_jobs):
    query = stored_event(0, 80, graded=False, regrade=lambda grade: 3 * (grade == 1))
    run_jobs()
    give_grades(query, dict(list(query.truth.items())[:21]))
    assert [job.task for job in run_jobs()] == ["relevance.reorder_query"]
    assert [query.truth[candidate] for candidate in dealt(query, 3)] == [3, 3, 3]


def test_a_candidate_that_arrives_later_takes_its_place_in_the_order(run_jobs):
    query = stored_event(0, graded=False)
    run_jobs()
    post = make_post(f"{query.words}: officials confirm 12 injured, evacuation ordered")
    add_candidates(query, [post.pk])
    run_jobs()
    assert query.candidates.get(post=post).pk in dealt(query, 5)


def test_the_query_is_marked_when_it_has_probably_yielded_its_relevant_posts(run_jobs):
    query = stored_event(0, 80, graded=False)
    poor = [candidate for candidate, grade in query.truth.items() if grade == 0]
    give_grades(query, {candidate: grade for candidate, grade in query.truth.items() if candidate not in poor[5:]})
    run_jobs()
    assert Query.objects.get().probably_exhausted


def test_another_order_is_left_alone_until_the_admin_switches_to_smart(run_jobs):
    query = stored_event(0, graded=False, order=Query.Order.NEWEST)
    run_jobs()
    assert not query.candidates.exclude(priority=0).exists()
    query.order = Query.Order.SMART
    query.save()
    run_jobs()
    assert not query.candidates.filter(priority=0).exists()


def test_a_new_model_reorders_the_queries_that_are_still_open(run_jobs):
    for number in range(1, 7):
        stored_event(number, regrade=lambda grade: 3 - grade)
    query = stored_event(0, graded=False)
    run_jobs()
    train(Progress())
    run_jobs()
    assert [query.truth[candidate] for candidate in dealt(query, 3)] == [0, 0, 0]


@pytest.mark.parametrize("graded", [0, 1, 40])
def test_closeness_in_time_is_summed_as_the_whole_matrix_would(graded):
    random = np.random.default_rng(graded)
    hours = random.integers(0, 100, 300).astype(float)  # whole hours, so that many tie
    others, weights = hours[:graded], random.normal(size=graded)
    assert _closeness_times(hours, others, weights) == pytest.approx(_closeness(hours, others) @ weights)
