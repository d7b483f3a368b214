"""The paper's equations, against worked examples and plain loops."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from ranking.learning.features.vocabulary import Vocabulary
from ranking.learning.learners.naive_bayes import Ensemble, NaiveBayes
from ranking.learning.learners.value_transfer import ValueTransfer
from ranking.news.methods import selection
from ranking.news.methods.importance import spread
from ranking.news.methods.measures import detection_measures, rank_curve, spearman
from ranking.news.methods.profiles import mentions_news

bags = st.lists(st.sampled_from("abcdefgh"), max_size=6)
corpora = st.lists(bags.filter(bool), min_size=1, max_size=5)


def test_an_experts_log_odds_are_those_of_smoothed_word_shares():
    news, others, posts = (
        sparse.csr_array(np.array(rows, np.float32)) for rows in ([[3, 1]], [[0, 2]], [[1, 0], [1, 2]])
    )
    first_word, second_word = np.log((4 / 6) / (1 / 4)), np.log((2 / 6) / (3 / 4))
    log_odds = Ensemble([NaiveBayes.fit(news, others)], np.ones(1)).log_odds(posts)
    assert log_odds.ravel() == pytest.approx([first_word, first_word + 2 * second_word], abs=1e-5)


def test_one_trusted_expert_outvotes_two_doubtful_ones_but_not_by_majority():
    vocabulary, _ = Vocabulary.fit([["quake"], ["lunch"]])
    quake, lunch = vocabulary.vectors([["quake"]]), vocabulary.vectors([["lunch"]])
    members = [NaiveBayes.fit(quake, lunch), NaiveBayes.fit(lunch, quake), NaiveBayes.fit(lunch, quake)]
    ensemble = Ensemble(members, np.array([0.9, 0.3, 0.2]))
    assert ensemble.vote(quake) == pytest.approx([(0.9 - 0.3 - 0.2) / 1.4])
    assert ensemble.majority_vote(quake) == pytest.approx([-1 / 3])


@given(corpora, corpora, corpora, corpora)
def test_adding_an_increment_is_training_on_both(news, others, more_news, more_others):
    vectors = Vocabulary.fit(["abcdefgh"])[0].vectors
    increment = NaiveBayes.from_bytes(NaiveBayes.fit(vectors(more_news), vectors(more_others)).to_bytes())
    updated = NaiveBayes.fit(vectors(news), vectors(others)) + increment
    afresh = NaiveBayes.fit(vectors(news + more_news), vectors(others + more_others))
    assert updated.word_weights.toarray() == pytest.approx(afresh.word_weights.toarray(), abs=1e-5)
    assert updated.offset == pytest.approx(afresh.offset, abs=1e-5)


@pytest.mark.parametrize(("replies", "reposts", "value"), [(3, 10, 43), (None, 10, 40), (0, 0, 0), (3, None, None)])
def test_equation_2_counts_a_repost_as_beta_replies(replies, reposts, value):
    assert spread(replies, reposts, beta=4) == value


def test_equation_3_trusts_a_post_whose_terms_are_all_shared():
    longer, shorter = ["lee", "parade", "beijing"], ["lee", "parade"]
    assert ValueTransfer.fit([shorter], np.array([90.0])).predict([longer]) == pytest.approx([90])
    assert ValueTransfer.fit([longer], np.array([90.0])).predict([shorter]) == pytest.approx([60])


def test_equation_4_divides_by_the_posts_that_share_a_term():
    transfer = ValueTransfer.fit([["lee", "parade"], ["parade"], ["storm"]], np.array([100.0, 20, 999]))
    assert transfer.predict([["parade"], ["unheard"]]) == pytest.approx([(100 / 2 + 20) / 2, 0])


def transferred_by_a_loop(old, new):
    confidences = [(value, len(set(bag) & set(new)) / len(set(bag))) for bag, value in old if bag]
    donors = sum(confidence > 0 for _, confidence in confidences)
    return sum(value * confidence for value, confidence in confidences) / donors if donors else 0


@given(st.lists(st.tuples(bags, st.integers(0, 1000)), min_size=1, max_size=8), st.lists(bags, max_size=4))
def test_equations_3_and_4_are_a_loop_over_the_old_posts(old, new):
    old_bags, values = [bag for bag, _ in old], np.array([value for _, value in old], float)
    transfer = ValueTransfer.fit(old_bags, values)
    assert transfer.predict(new) == pytest.approx([transferred_by_a_loop(old, bag) for bag in new])
    left_out = [transferred_by_a_loop(old[:place] + old[place + 1 :], bag) for place, bag in enumerate(old_bags)]
    assert transfer.predict_left_out(old_bags, values) == pytest.approx(left_out, abs=1e-6)


def test_pa_divides_each_part_by_its_maximum():
    scores = selection.pa_scores(np.array([0.8, 0.4]), np.array([5.0, 20.0]), alpha=0.6)
    assert scores == pytest.approx([0.6 + 0.4 * 0.25, 0.6 * 0.5 + 0.4])


def test_activity_leaves_out_the_days_of_a_gap():
    assert selection.activity(np.array([0, 60, 120, 400 * 86_400])) == 2


def test_k_stops_before_the_sharpest_drop():
    scores = np.linspace(1, 0.5, 467) - 0.1 * (np.arange(467) >= 108) - 0.03 * (np.arange(467) >= 60)
    assert selection.choose_k(scores, window=20) == 108


def test_without_a_drop_every_candidate_is_an_expert():
    assert selection.choose_k(np.full(50, 0.7), window=20) == 50


def test_among_few_candidates_those_who_post_mostly_news_are_kept():
    scores, professionalism = np.array([0.9, 0.6, 0.5]), np.array([0.9, 0.2, 0.7])
    assert selection.above_the_cut(scores, professionalism, 20, k=None).tolist() == [True, False, True]
    assert selection.above_the_cut(scores, professionalism, 20, k=2).tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("names", "description", "expected"),
    [
        ("HarbourNews", "", True),
        ("港城新闻", "", True),
        ("desk", "The Daily paper", True),
        ("me", "sometimes sad", False),
    ],
)
def test_keywords_match_inside_names_and_at_the_start_of_words_in_prose(names, description, expected):
    assert mentions_news(names, description, ["news", "daily", "times", "新闻"]) is expected


def test_the_reports_measures_on_a_worked_example():
    measures = detection_measures(np.array([1, 1, 1, 0, 0], bool), np.array([1, 0, 0, 1, 0], bool))
    assert list(measures.values())[:6] == pytest.approx([1 / 2, 1 / 3, 1 / 3, 1 / 2, 2 / 5, 2 / 5])
    real = np.arange(300.0)
    assert (spearman(real, -real), spearman(real, real * 0)) == pytest.approx((-1, 0))
    assert rank_curve(real, real)[:2] == [3, 8]
    assert rank_curve(real, -real)[:2] == [98, 93]
