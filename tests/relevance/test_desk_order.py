"""The desk's order follows the live ranker, whichever way that changes."""

import pytest

from ranking.registry.models import ModelVersion
from ranking.registry.versions import withdraw_live
from ranking.relevance import dataset, desk_order
from ranking.relevance.training import train
from tests.relevance.events import give_grades, stored_event
from twitrank.core.progress import Progress


@pytest.fixture
def query(run_jobs, monkeypatch):
    """Longer than the head that a grade rewrites, on a site whose grades contradict the starter."""
    monkeypatch.setattr(desk_order, "_HEAD", 5)
    for number in range(1, 7):
        stored_event(number, regrade=lambda grade: 3 - grade)
    query = stored_event(0, graded=False)
    run_jobs()
    return query


def order_of(query):
    return list(query.candidates.filter(needed__gt=0).order_by("-priority").values_list("pk", flat=True))


def test_the_whole_order_follows_a_rollback_to_the_starter_and_back(query, as_admin, run_jobs):
    by_starter = order_of(query)
    train(Progress())
    run_jobs()
    by_model = order_of(query)
    assert by_model != by_starter

    as_admin.post("/models/starter/")
    run_jobs()
    assert order_of(query) == by_starter
    as_admin.post(f"/models/{ModelVersion.objects.get().pk}/live/")
    run_jobs()
    assert order_of(query) == by_model


def test_a_slow_reordering_does_not_bring_back_the_earlier_models_order(query, run_jobs, monkeypatch):
    by_starter = order_of(query)
    train(Progress())
    run_jobs()
    set_priorities = desk_order.set_priorities

    def roll_back_first(*arguments):
        monkeypatch.setattr(desk_order, "set_priorities", set_priorities)
        withdraw_live("ranker")
        run_jobs()
        set_priorities(*arguments)

    monkeypatch.setattr(desk_order, "set_priorities", roll_back_first)
    desk_order.reorder(Progress(), query.pk)
    assert order_of(query) == by_starter


def test_a_list_longer_than_one_slice_is_ordered_whole_with_the_better_posts_first(run_jobs, monkeypatch):
    monkeypatch.setattr(desk_order, "SIGNALS_AT_ONCE", 25)
    query = stored_event(0, size=64, graded=False)
    run_jobs()
    grades = [query.truth[key] for key in order_of(query)]
    assert not query.candidates.filter(needed__gt=0, priority=0).exists()
    assert sum(grades[:20]) > sum(grades[-20:]) + 20


def test_training_reads_every_grade_of_a_long_list_and_a_sample_of_the_rest(db, monkeypatch):
    monkeypatch.setattr(dataset, "SIGNALS_AT_ONCE", 10)
    query = stored_event(0, size=48, graded=False)
    grades = dict(list(query.truth.items())[:8])
    give_grades(query, grades)
    [example] = dataset.each_example(dataset.graded_queries(), Progress(), thinned=True)
    assert len(example.grades) == 8 + 10
    assert len(example.graded) == 8
