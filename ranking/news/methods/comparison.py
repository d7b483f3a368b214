"""The paper's comparisons, beside the default, on posts that the systems were not trained on. All is plain JSON."""

from dataclasses import replace
from typing import Any

import numpy as np

from ranking.learning.learners.value_transfer import ValueTransfer
from ranking.news.methods.detection import Detector
from ranking.news.methods.experts import ExpertClassifier
from ranking.news.methods.importance import FEWEST_VALUES
from ranking.news.methods.measures import FEWEST_TO_TEST, compare_detectors, compare_sorters
from ranking.news.methods.model import Corpus
from ranking.news.methods.posts import Posts
from ranking.news.methods.selection import FEWEST_ORDINARY

_MOST_POSTS = 15_000
_LATER = 0.8
_FOLDS = 5


def compare(corpus: Corpus) -> dict[str, Any]:
    """Systems are trained afresh on the earlier four fifths of each account's latest posts."""
    return _compare_detection(corpus) | _compare_sorting(corpus)


def _split(posts: Posts) -> tuple[Posts, Posts]:
    return posts[posts.timeline_positions < _LATER], posts[posts.timeline_positions >= _LATER]


def published_detections(experts: ExpertClassifier, posts: Posts) -> dict[str, np.ndarray]:
    """Which posts each column of the paper's table 2 takes for news."""
    vectors = experts.vectors(posts)
    return {
        "single": experts.pooled().vote(vectors) > 0,
        "majority": experts.ensemble.majority_vote(vectors) > 0,
        "pa": experts.ensemble.vote(vectors) > 0,
    }


def _compare_detection(corpus: Corpus) -> dict[str, Any]:
    news, later_news = _split(corpus.news.latest(_MOST_POSTS))
    ordinary, later_ordinary = _split(corpus.ordinary.sample(_MOST_POSTS))
    if len(ordinary) < FEWEST_ORDINARY / 2 or not len(news):
        return {}
    experts = ExpertClassifier.fit(news, {account: corpus.pa_scores[account] for account in news.timelines}, ordinary)
    detector, _ = corpus.fit_detector(news, ordinary, corpus.headlines[-_MOST_POSTS:])

    def table(posts: Posts, is_news: np.ndarray, default: np.ndarray) -> dict[str, Any]:
        return compare_detectors(is_news, published_detections(experts, posts) | {"default": default > 0}, "default")

    tables = {}
    later = Posts.join([later_news, later_ordinary])
    if len(later) >= FEWEST_TO_TEST:
        from_expert = np.arange(len(later)) < len(later_news)
        tables["detection_later"] = table(later, from_expert, detector.log_odds(later, experts.vote(later)))
    if len(corpus.labelled) >= FEWEST_TO_TEST:
        tables["detection_marked"] = table(corpus.labelled, corpus.labels, _out_of_fold(corpus, experts, detector))
    return tables


def _out_of_fold(corpus: Corpus, experts: ExpertClassifier, detector: Detector) -> np.ndarray:
    """The default learns from labels, so each labelled post is judged by a detector that had only the other folds."""
    labelled, vote = corpus.labelled, experts.vote(corpus.labelled)
    log_odds, folds = np.zeros(len(labelled)), np.arange(len(labelled)) * _FOLDS // len(labelled)
    for fold in range(_FOLDS):
        held = folds == fold
        corrected = detector.corrected_by(labelled[~held], corpus.labels[~held], vote[~held])
        log_odds[held] = corrected.log_odds(labelled[held], vote[held])
    return log_odds


def _compare_sorting(corpus: Corpus) -> dict[str, Any]:
    earlier, later = _split(corpus.valued(published=True).latest(_MOST_POSTS))
    tests = {"sorting_later": later}
    if not corpus.use_ratings:
        tests["sorting_rated"] = corpus.rated
    tests = {name: posts for name, posts in tests.items() if len(posts) >= FEWEST_TO_TEST}
    if len(earlier) < FEWEST_VALUES or not tests:
        return {}
    corpus = replace(corpus, ordinary=corpus.ordinary.sample(_MOST_POSTS))
    default, published = (corpus.fit_sorter(earlier, published=choice) for choice in (False, True))
    all_words = ValueTransfer.fit(earlier.words(), earlier.values)

    def table(posts: Posts) -> dict[str, Any]:
        predictions = {
            "words": all_words.predict(posts.words()),
            "bav": published.predict(posts).values,
            "default": default.predict(posts).values,
        }
        return compare_sorters(posts, predictions, "default")

    return {name: table(posts) for name, posts in tests.items()}
