"""Two news models of one language, measured on posts that neither learned from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from ranking.news.methods.harm import REASON_POINTS
from ranking.news.methods.model import Corpus, LanguageModel
from ranking.news.methods.posts import Posts
from ranking.news.methods.prominence import post_points
from ranking.news.methods.starter import starter_for
from ranking.news.methods.urgency import predict_urgency
from twitrank.core.translation import gettext

FEWEST_ANSWERS, FEWEST_POSTS = 20, 50
_FOLDS = 5
_MOST_POSTS = 5000
_FEWEST_OF_A_KIND = 10
_STANDARD_ERRORS = 2  # with up to eight measures, one alone would hold back most models that are as good
_LEAST_MARGIN = 0.01
_LEAST_MARGIN_ON_PLAIN_CASES = 0.05  # the starter's own cues pick them, which flatters it by a few points
_PLAINLY_NEWS, _PLAINLY_TALK = 1.0, -2.0  # bounds on the cues' log odds


class Result(NamedTuple):
    measure: str
    judged_on: str
    new: float
    old: float
    margin: float  # a difference within this is noise


@dataclass
class Contender:
    """A model, and which of today's marks and ratings it had."""

    model: LanguageModel
    had_marks: np.ndarray
    had_ratings: np.ndarray
    use_ratings: bool


def on_reserved_posts(new: Contender, old: Contender, outlets: Posts, others: Posts) -> Iterator[Result]:
    outlets, others = outlets.sample(_MOST_POSTS), others.sample(_MOST_POSTS)
    yield from _plain_cases(new.model, old.model, outlets, others)
    if not new.use_ratings:  # an admin who chose ratings does not ask for spread
        yield from _spread(new.model, old.model, outlets.with_values())


def on_editors_answers(new: Contender, old: Contender, corpus: Corpus) -> Iterator[Result]:
    """Both models learn from these, so each fifth is judged by copies that were taught by the others alone."""
    marked, rated = corpus.labelled, corpus.rated
    if len(marked) >= FEWEST_ANSWERS:

        def agrees(contender: Contender, held: np.ndarray) -> np.ndarray:
            taught = contender.had_marks & ~held
            model = contender.model.taught_by_marks(marked[taught], corpus.labels[taught])
            return (model.probabilities(marked[held]) > 0.5) == corpus.labels[held]

        scores = [_out_of_fold(each, len(marked), agrees) for each in (new, old)]
        yield _result(
            gettext("Detection (accuracy)"), gettext("{count:,} posts that editors marked", count=len(marked)), *scores
        )
    if len(rated) >= FEWEST_ANSWERS and np.ptp(rated.values):

        def points(contender: Contender, held: np.ndarray) -> np.ndarray:
            taught = replace(corpus, rated=rated[contender.had_ratings & ~held], use_ratings=contender.use_ratings)
            model, posts = contender.model.taught_by_ratings(taught), rated[held]
            urgencies, reasons = predict_urgency(posts, model.ratings)
            harms = np.array([REASON_POINTS[reason] for reason in reasons])
            return post_points(model.importance(posts).normalised, urgencies, harms)

        scores = [_spearman_terms(rated.values, _out_of_fold(each, len(rated), points)) for each in (new, old)]
        yield _result(
            gettext("Priority (Spearman)"), gettext("{count:,} posts that editors rated", count=len(rated)), *scores
        )


def _out_of_fold(contender: Contender, count: int, score: Callable[[Contender, np.ndarray], np.ndarray]) -> np.ndarray:
    """The folds are stretches of time, so that one story's posts seldom lie on both sides."""
    folds = np.arange(count) * _FOLDS // count
    return np.concatenate([score(contender, folds == fold) for fold in range(_FOLDS)]).astype(float)


def _plain_cases(new: LanguageModel, old: LanguageModel, outlets: Posts, others: Posts) -> Iterator[Result]:
    """Who wrote a post is no yardstick, as it would reward calling eyewitnesses talk. So the cues pick plain cases."""
    posts = Posts.join([outlets, others])
    by_outlet, cues = np.arange(len(posts)) < len(outlets), starter_for(posts.language).detector.by_traits(posts)
    is_news = cues > _PLAINLY_NEWS
    kinds = [by_outlet & is_news, ~by_outlet & is_news, ~by_outlet & (cues < _PLAINLY_TALK)]
    kinds = [kind for kind in kinds if kind.sum() >= _FEWEST_OF_A_KIND]
    weights = sum((kind / kind.sum() / len(kinds) for kind in kinds), np.zeros(len(posts)))
    plain = weights > 0
    if plain.sum() >= FEWEST_POSTS:
        posts, weights = posts[plain], weights[plain] * plain.sum()
        scores = [weights * ((model.probabilities(posts) > 0.5) == is_news[plain]) for model in (new, old)]
        result = _result(
            gettext("Detection (balanced accuracy)"),
            gettext("{count:,} plain reports and plain talk", count=len(posts)),
            *scores,
        )
        yield result._replace(margin=max(result.margin, _LEAST_MARGIN_ON_PLAIN_CASES))


def _spread(new: LanguageModel, old: LanguageModel, posts: Posts) -> Iterator[Result]:
    """Within an account, since telling large accounts from small is easy."""
    timelines = [
        rows for rows in posts.timelines.values() if len(rows) >= _FEWEST_OF_A_KIND and np.ptp(posts.values[rows])
    ]
    if (count := sum(map(len, timelines))) >= FEWEST_POSTS:
        predictions = [model.importance(posts).values for model in (new, old)]
        scores = [
            np.concatenate([_spearman_terms(posts.values[rows], predicted[rows]) for rows in timelines])
            for predicted in predictions
        ]
        yield _result(
            gettext("Importance (Spearman)"), gettext("the spread of {count:,} posts by outlets", count=count), *scores
        )


def _spearman_terms(real: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Their mean is Spearman's coefficient, or 0 where either side is constant."""
    one, other = (ranks - ranks.mean() for ranks in (rankdata(real), rankdata(predicted)))
    return one * other / (one.std() * other.std() or 1)


def _result(measure: str, judged_on: str, new: np.ndarray, old: np.ndarray) -> Result:
    """From each post's score. The margin follows the standard error of the mean difference."""
    margin = max(_STANDARD_ERRORS * float((new - old).std() / np.sqrt(len(new))), _LEAST_MARGIN)
    return Result(measure, judged_on, float(new.mean()), float(old.mean()), margin)
