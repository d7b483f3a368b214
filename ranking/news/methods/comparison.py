"""The paper's comparisons, beside the default, on posts that the systems were not trained on. All is plain JSON."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.stats import rankdata, spearmanr

from ranking.learning.learners.value_transfer import ValueTransfer
from ranking.news.methods.detection import Detector
from ranking.news.methods.experts import ExpertClassifier
from ranking.news.methods.importance import FEWEST_VALUES
from ranking.news.methods.model import Corpus
from ranking.news.methods.posts import Posts
from ranking.news.methods.selection import FEWEST_ORDINARY

_MOST_POSTS = 15_000
_LATER = 0.8
_FOLDS = 5
_RANKS, _POINTS, _FEWEST_RANKS_A_POINT = 100, 20, 3
_FEWEST_TO_TEST = 10
_FEWEST_BY_AN_ACCOUNT = 5


def compare(corpus: Corpus) -> dict[str, Any]:
    """Systems are trained afresh on the earlier four fifths of each account's latest posts."""
    return _compare_detection(corpus) | _compare_sorting(corpus)


def _split(posts: Posts) -> tuple[Posts, Posts]:
    return posts[posts.timeline_positions < _LATER], posts[posts.timeline_positions >= _LATER]


def detection_measures(is_news: np.ndarray, found: np.ndarray) -> dict[str, float | None]:
    """The rows of the paper's table 2, and F1. A share of no posts is None."""

    def share(hits: np.ndarray) -> float | None:
        return float(hits.mean()) if len(hits) else None

    either = is_news.sum() + found.sum()
    return {
        "news_precision": share(is_news[found]),
        "news_recall": share(found[is_news]),
        "other_precision": share(~is_news[~found]),
        "other_recall": share(~found[~is_news]),
        "accuracy": share(is_news == found),
        "f1": float(2 * (is_news & found).sum() / either) if either else None,
    }


def _compare_detection(corpus: Corpus) -> dict[str, Any]:
    news, later_news = _split(corpus.news.latest(_MOST_POSTS))
    ordinary, later_ordinary = _split(corpus.ordinary.sample(_MOST_POSTS))
    if len(ordinary) < FEWEST_ORDINARY / 2 or not len(news):
        return {}
    experts = ExpertClassifier.fit(news, {account: corpus.pa_scores[account] for account in news.timelines}, ordinary)
    single = experts.pooled()
    detector, _ = corpus.fit_detector(news, ordinary, corpus.headlines[-_MOST_POSTS:])

    def table(posts: Posts, is_news: np.ndarray, default: np.ndarray) -> dict[str, Any]:
        vectors = experts.vectors(posts)
        votes = {
            "single": single.vote(vectors),
            "majority": experts.ensemble.majority_vote(vectors),
            "pa": experts.ensemble.vote(vectors),
            "default": default,
        }
        systems = {name: detection_measures(is_news, vote > 0) for name, vote in votes.items()}
        return {"posts": len(posts), "news": int(is_news.sum()), "systems": systems}

    tables = {}
    later = Posts.join([later_news, later_ordinary])
    if len(later) >= _FEWEST_TO_TEST:
        from_expert = np.arange(len(later)) < len(later_news)
        tables["detection_later"] = table(later, from_expert, detector.log_odds(later, experts.vote(later)))
    if len(corpus.labelled) >= _FEWEST_TO_TEST:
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


def spearman(real: np.ndarray, predicted: np.ndarray) -> float:
    """0 where either is constant, since that orders nothing."""
    if np.ptp(real) == 0 or np.ptp(predicted) == 0:
        return 0.0
    return float(spearmanr(real, predicted).statistic)


def rank_curve(real: np.ndarray, predicted: np.ndarray) -> list[float]:
    """The paper's figure 1: in random folds of 100 posts, the mean predicted rank at each real rank. 1 is the top.

    Neighbouring ranks are averaged, to 20 points or fewer, where the paper draws a fitted line.
    """
    size = min(_RANKS, len(real))
    folds = np.random.default_rng(0).permutation(len(real))[: len(real) // size * size].reshape(-1, size)
    in_real_order = np.take_along_axis(folds, np.argsort(-real[folds], axis=1, kind="stable"), axis=1)
    ranks = rankdata(-predicted[in_real_order], axis=1).mean(axis=0)
    return [round(float(part.mean()), 2) for part in np.array_split(ranks, min(_POINTS, size // _FEWEST_RANKS_A_POINT))]


def _compare_sorting(corpus: Corpus) -> dict[str, Any]:
    earlier, later = _split(corpus.valued(published=True).latest(_MOST_POSTS))
    tests = {"sorting_later": later}
    if not corpus.use_ratings:
        tests["sorting_rated"] = corpus.rated
    tests = {name: posts for name, posts in tests.items() if len(posts) >= _FEWEST_TO_TEST}
    if len(earlier) < FEWEST_VALUES or not tests:
        return {}
    corpus = replace(corpus, ordinary=corpus.ordinary.sample(_MOST_POSTS))
    default, published = (corpus.fit_sorter(earlier, published=choice) for choice in (False, True))
    all_words = ValueTransfer.fit(earlier.words(), earlier.values)

    def table(posts: Posts) -> dict[str, Any]:
        predictions = {
            "random": np.random.default_rng(1).random(len(posts)),
            "words": all_words.predict(posts.words()),
            "bav": published.predict(posts).values,
            "default": default.predict(posts).values,
        }
        accounts = [rows for rows in posts.timelines.values() if len(rows) >= _FEWEST_BY_AN_ACCOUNT]
        systems = {}
        for name, predicted in predictions.items():
            within = [spearman(posts.values[rows], predicted[rows]) for rows in accounts]
            systems[name] = {
                "within": float(np.mean(within)) if within else None,
                "overall": spearman(posts.values, predicted),
                "ranks": rank_curve(posts.values, predicted),
            }
        untied = np.arange(len(posts))
        return {"posts": len(posts), "systems": systems, "real_ranks": rank_curve(untied, untied)}

    return {name: table(posts) for name, posts in tests.items()}
