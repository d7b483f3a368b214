import numpy as np
import pytest

from ranking.relevance.training import train
from ranking.search.coverage_floor import coverage_bonus
from tests.factories import make_post, make_posts
from tests.search.graded import SUBJECTS, grade_queries
from twitrank.core.progress import Progress

COVERAGE = np.array([0.4] * 20 + [0.5, 0.7])


def test_scores_that_follow_the_words_are_left_alone():
    assert not coverage_bonus(COVERAGE * 3, COVERAGE).any()
    assert not coverage_bonus(COVERAGE, np.ones(22)).any()


def test_scores_that_ignore_the_words_are_tilted_to_the_floor():
    scores = np.random.default_rng(0).normal(size=22)
    slope = np.polyfit(COVERAGE, scores + coverage_bonus(scores, COVERAGE), 1)[0]
    assert slope == pytest.approx(6 * scores.std())


def test_a_ranker_that_learned_to_like_links_still_puts_the_words_first(as_reader):
    grade_queries(SUBJECTS[:4])
    train(Progress(), "published")
    make_posts(*(f"avalanche closes pass {n}" for n in range(5)), link="https://news.example/pass")
    make_posts(*(f"a walk in the valley {n}" for n in range(5)))
    wanted = make_post("avalanche reaches valley school")
    best = as_reader.get("/api/search?q=avalanche+valley+school").json()["results"][0]
    assert (best["id"], best["why"][0]["signal"]) == (wanted.public_id, "match")
