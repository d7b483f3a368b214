"""Who the experts are: candidates by profile, then professionalism, activity, the PA score and the cut at k."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from ranking.learning.features.vocabulary import Vocabulary
from ranking.learning.learners.naive_bayes import Ensemble, NaiveBayes, draw
from ranking.learning.numeric import moving_average
from ranking.news.methods.posts import Posts
from ranking.news.methods.starter import starter_for
from twitrank.text.languages import language_for
from twitrank.text.tokens import URL, tokenize

FEW_CANDIDATES = 40  # below this there is no curve in which to look for a drop
FEWEST_ORDINARY = 20
_FEW_REPOSTS = 50
_MOSTLY = 0.5
LEAST_REPORTING = 0.25  # parody and magazines write headlines too, but under this share of their posts are reports


def unlikely_news(ordinary: Posts) -> Posts:
    """The paper's negatives: short posts that few passed on. Where there are hardly any, every post serves."""
    short_post = language_for(ordinary.language).detection.short_post
    short = np.array([len(URL.sub("", text).strip()) < short_post for text in ordinary.texts], bool)
    unlikely = ordinary[short & ~(ordinary.reposts >= _FEW_REPOSTS)]
    return unlikely if len(unlikely) >= FEWEST_ORDINARY else ordinary


@dataclass
class HeadlineClassifier:
    """Tells outside headlines from idle posts. It is not accurate, but good enough to rank candidates."""

    vocabulary: Vocabulary
    classifier: Ensemble

    @classmethod
    def fit(cls, headlines: Sequence[str], ordinary: Posts) -> Self:
        negatives = unlikely_news(ordinary).sample(len(headlines))
        vocabulary, counts = Vocabulary.fit(chain(map(tokenize, headlines), negatives.words()), least=2)
        vectors = vocabulary.weigh(counts)
        drawn = draw(vectors[len(headlines) :], len(headlines), np.random.default_rng(0))
        return cls(vocabulary, Ensemble([NaiveBayes.fit(vectors[: len(headlines)], drawn)], np.ones(1)))

    def professionalism(self, posts: Posts) -> float:
        """The share of the posts that read like headlines."""
        return float(np.mean(self.classifier.vote(self.vocabulary.vectors(posts.words())) > 0))


def reporting(posts: Posts) -> float:
    """The share of the posts that the starter takes for news."""
    return float(np.mean(starter_for(posts.language).detector.log_odds(posts) > 0))


def activity(times: np.ndarray) -> float:
    """Posts a day, over the days on which there were any, so that gaps in an archive do not count against it."""
    return len(times) / len(np.unique(times // 86_400))


def pa_scores(professionalism: np.ndarray, activity: np.ndarray, alpha: float) -> np.ndarray:
    return alpha * professionalism / (professionalism.max() or 1) + (1 - alpha) * activity / (activity.max() or 1)


def choose_k(descending: np.ndarray, window: int) -> int:
    """How many scores come before the one that falls furthest below its moving average."""
    shortfall = moving_average(descending, window) - descending
    whole_windows = shortfall[window // 2 : len(descending) - (window - 1) // 2]
    if not len(whole_windows) or whole_windows.max() < 1e-9:
        return len(descending)
    return window // 2 + int(whole_windows.argmax())


def above_the_cut(descending: np.ndarray, professionalism: np.ndarray, window: int, k: int | None) -> np.ndarray:
    """Which candidates, in falling order of PA, are experts."""
    if k is None and len(descending) < FEW_CANDIDATES:
        return professionalism >= _MOSTLY
    return np.arange(len(descending)) < (k or choose_k(descending, window))
