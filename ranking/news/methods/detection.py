"""Is a post news? The paper's answer is the experts' vote. The default weighs that with the cues and the wording."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain
from operator import add
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from ranking.news.methods.cues import cue_log_odds
from ranking.news.methods.ensemble import Ensemble, NaiveBayes, draw
from ranking.news.methods.linear import fit_logistic, side_by_side
from ranking.news.methods.ngrams import NgramSpace, hash_ngrams
from ranking.news.methods.posts import Posts, lead_of
from ranking.news.methods.selection import unlikely_news
from ranking.news.methods.vectors import Vocabulary

_KEPT_NEGATIVES = 20_000
_MOST_POSTS = 60_000
_POST_WEIGHT, _MARK_WEIGHT = 3.0, 8.0
_HEADLINE_WORTH = 0.3  # in posts
# Bounds on the cues' log odds. Posts between them teach nothing, as their source and their wording disagree.
_SURELY_NOT_NEWS, _PLAUSIBLY_NEWS, _LOOKS_LIKE_NEWS = -2.0, -0.5, 0.0
# Cues, wording, lead, vote and constant: fitted on model-labelled posts by held-out accounts.
_BLEND = {"en": (0.7, 0.25, 0.35, 0.6, 0.0), "zh": (0.75, 0.4, 0.4, 0.2, 0.7)}


@dataclass
class Panel:
    """The expert ensemble, with all that it needs to read posts and to go on learning."""

    vocabulary: Vocabulary
    ensemble: Ensemble
    negatives: sparse.csr_array

    @classmethod
    def fit(cls, news: Posts, pa_scores: dict[str, float], ordinary: Posts) -> Self:
        """The members are in the order of `pa_scores`."""
        # Against short posts alone, Chinese experts learn that any long post is news.
        negatives = ordinary if ordinary.language == "zh" else unlikely_news(ordinary)
        vocabulary, counts = Vocabulary.fit(chain(news.words(), negatives.words()), least=2)
        vectors, random = vocabulary.weigh(counts), np.random.default_rng(0)
        pool = vectors[len(news) :]
        timelines = [news.timelines[account] for account in pa_scores]
        members = [NaiveBayes.fit(vectors[rows], draw(pool, len(rows), random)) for rows in timelines]
        weights = np.maximum(list(pa_scores.values()), 1e-6)
        return cls(vocabulary, Ensemble(members, weights), draw(pool, min(len(negatives), _KEPT_NEGATIVES), random))

    def vectors(self, posts: Posts) -> sparse.csr_array:
        return self.vocabulary.vectors(posts.words())

    def vote(self, posts: Posts) -> np.ndarray:
        return self.ensemble.vote(self.vectors(posts))

    def pooled(self) -> Ensemble:
        """The paper's baseline: a single classifier that has seen all that the experts have."""
        return Ensemble([reduce(add, self.ensemble.members)], np.ones(1))

    def lesson(self, news: Posts, seed: int) -> NaiveBayes:
        """What an expert learns from new posts: add it to that member, and no other changes."""
        return NaiveBayes.fit(self.vectors(news), draw(self.negatives, len(news), np.random.default_rng(seed)))


def clean_labels(from_expert: np.ndarray, by_parody: np.ndarray, cues: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which posts to learn as news, and which as not news.

    An outlet's greetings and teasers change sides. Reports by other accounts are set aside, unless they are parody.
    """
    not_news = np.where(from_expert, cues < _SURELY_NOT_NEWS, by_parody | (cues < _LOOKS_LIKE_NEWS))
    return from_expert & (cues > _PLAUSIBLY_NEWS), not_news


@dataclass
class NgramClassifier:
    """Logistic regression in which the two classes weigh the same."""

    space: NgramSpace
    coefficients: np.ndarray

    @classmethod
    def fit(cls, ngrams: sparse.csr_array, is_news: np.ndarray, weights: np.ndarray) -> Self:
        space = NgramSpace.fit(ngrams)
        shares = weights / np.where(is_news, weights[is_news].sum(), weights[~is_news].sum())
        rows = side_by_side(space.vectors(ngrams), np.ones((len(is_news), 1)))
        return cls(space, fit_logistic(rows, is_news, _POST_WEIGHT * len(is_news) / 2 * shares))

    def log_odds(self, ngrams: sparse.csr_array) -> np.ndarray:
        return self.space.vectors(ngrams) @ self.coefficients[:-1] + self.coefficients[-1]


@dataclass
class Lessons:
    """What the editors' marks add to the log odds of the detector that they corrected."""

    space: NgramSpace
    coefficients: np.ndarray

    @classmethod
    def fit(cls, marked: Posts, is_news: np.ndarray, log_odds: np.ndarray) -> Self:
        lessons = cls(NgramSpace.fit(marked.ngrams, least=1), np.zeros(0))
        lessons.coefficients = fit_logistic(
            lessons._features(marked), is_news, np.full(len(marked), _MARK_WEIGHT), log_odds
        )
        return lessons

    def _features(self, posts: Posts) -> sparse.csr_array:
        # Rows are scaled by all their n-grams, known or not, so one shared word does not make two posts alike.
        lengths = np.sqrt(np.maximum(np.diff(posts.ngrams.indptr), 1))
        general = np.column_stack([posts.cues, np.ones(len(posts))]) * 0.1
        return side_by_side(self.space.presence(posts.ngrams) / lengths[:, None], general)

    def correction(self, posts: Posts) -> np.ndarray:
        return self._features(posts) @ self.coefficients


@dataclass
class Detector:
    wording: NgramClassifier
    leads: NgramClassifier  # it also learns from the outside headlines, which cover more subjects than a few outlets
    cleaning: dict[str, int]
    lessons: Lessons | None = None

    @classmethod
    def fit(cls, news: Posts, ordinary: Posts, parodies: set[str], headlines: Sequence[str]) -> Self:
        news = news.latest(_MOST_POSTS)
        posts = Posts.join([news, ordinary.sample(_MOST_POSTS)])
        from_expert = np.arange(len(posts)) < len(news)
        by_parody = np.array([account in parodies for account in posts.accounts], bool)
        is_news, not_news = clean_labels(from_expert, by_parody, cue_log_odds(posts.cues, posts.language))
        cleaning = {
            "news": int(is_news.sum()),
            "experts_not_news": int((from_expert & not_news).sum()),
            "experts_set_aside": int((from_expert & ~is_news & ~not_news).sum()),
            "others_not_news": int((~from_expert & not_news).sum()),
            "others_set_aside": int((~from_expert & ~not_news).sum()),
        }
        posts, is_news = posts[is_news | not_news], is_news[is_news | not_news]
        outside = hash_ngrams([lead_of(headline, posts.language) for headline in headlines], posts.language)
        leads = NgramClassifier.fit(
            sparse.vstack([posts.lead_ngrams, outside], format="csr"),
            np.append(is_news, np.ones(len(headlines), bool)),
            np.repeat([1, _HEADLINE_WORTH], [len(posts), len(headlines)]),
        )
        return cls(NgramClassifier.fit(posts.ngrams, is_news, np.ones(len(posts))), leads, cleaning)

    def signals(self, posts: Posts, vote: np.ndarray) -> np.ndarray:
        read = self.wording.log_odds(posts.ngrams), self.leads.log_odds(posts.lead_ngrams)
        return np.column_stack([cue_log_odds(posts.cues, posts.language), *read, vote, np.ones(len(posts))])

    def log_odds(self, posts: Posts, vote: np.ndarray) -> np.ndarray:
        log_odds = self.signals(posts, vote) @ _BLEND[posts.language]
        return log_odds + self.lessons.correction(posts) if self.lessons else log_odds

    def probabilities(self, posts: Posts, vote: np.ndarray) -> np.ndarray:
        return expit(self.log_odds(posts, vote))

    def corrected_by(self, marked: Posts, is_news: np.ndarray, vote: np.ndarray) -> Self:
        return replace(self, lessons=Lessons.fit(marked, is_news, self.log_odds(marked, vote))) if len(marked) else self
