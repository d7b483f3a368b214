"""How urgent a post is by its own words: a shipped regression, the harm that it reports, and what editors taught."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from ranking.learning.features.matrices import side_by_side
from ranking.learning.learners.linear import fit_ridge
from ranking.learning.learners.ngram_weights import NgramWeights
from ranking.learning.model_format import Saved, from_bytes
from ranking.news.methods.cues import cue_names
from ranking.news.methods.harm import REASON_POINTS, find_reason
from ranking.news.methods.posts import Posts
from ranking.news.starter import FOLDER
from twitrank.text.languages.signs import Sign

FILE_NAME = "urgency.npz"
FEWEST_RATINGS = 10
_MOST_NGRAMS = 60_000
_LOG_ODDS_A_RATING = 1.0
_RATING_PENALTY, _RATING_CUE_SCALE = 1.0, 0.3


class Reading:
    """What urgency reads in posts, beside the n-grams and cues that the detector has found already."""

    def __init__(self, posts: Posts) -> None:
        self.posts = posts
        self.names = [*cue_names(posts.language), *(f"sign of {sign}" for sign in Sign), "constant"]
        self._signs = posts.signs
        self.reasons = list(map(find_reason, posts.own_words, self._signs))

    @cached_property
    def cues(self) -> np.ndarray:
        """A column for each of `names`."""
        columns = {sign: column for column, sign in enumerate(Sign)}
        signs = np.zeros((len(self.posts), len(columns)), np.float32)
        for row, found in enumerate(self._signs):
            for sign in found:
                signs[row, columns[sign]] = 1
        return np.column_stack([self.posts.cues, signs, np.ones(len(signs))])

    @property
    def harm_points(self) -> np.ndarray:
        return np.array([REASON_POINTS[reason] for reason in self.reasons])


@dataclass
class Regression:
    """Ridge regression. Cues go by name, so a language gets the weights of those that it shares with another."""

    cues: dict[str, float]
    wording: NgramWeights | None = None

    @classmethod
    def on_cues(cls, reading: Reading, targets: np.ndarray, weights: np.ndarray, penalty: float) -> Self:
        coefficients = fit_ridge(side_by_side(reading.cues), targets, weights, penalty)
        return cls(_by_name(reading, coefficients))

    @classmethod
    def on_wording_too(
        cls, reading: Reading, targets: np.ndarray, weights: np.ndarray, penalty: float, cue_scale: float
    ) -> Self:
        """The smaller `cue_scale`, the more is left to the n-grams."""
        cues: dict[str, float] = {}

        def learn(rows: sparse.csr_array) -> np.ndarray:
            coefficients = fit_ridge(side_by_side(rows, reading.cues * cue_scale), targets, weights, penalty)
            cues.update(_by_name(reading, coefficients[rows.shape[1] :] * cue_scale))
            return coefficients[: rows.shape[1]]

        return cls(cues, NgramWeights.fit(reading.posts.ngrams, learn, _MOST_NGRAMS))

    def predict(self, reading: Reading) -> np.ndarray:
        by_cues = reading.cues @ [self.cues.get(name, 0.0) for name in reading.names]
        return by_cues + self.wording.predict(reading.posts.ngrams) if self.wording else by_cues

    def save(self) -> Saved:
        return {"cues": self.cues, "wording": self.wording.save() if self.wording else None}

    @classmethod
    def load(cls, saved: Saved) -> Self:
        return cls(saved["cues"], NgramWeights.load(saved["wording"]) if saved["wording"] else None)


def _by_name(reading: Reading, coefficients: np.ndarray) -> dict[str, float]:
    return dict(zip(reading.names, coefficients.astype(float).round(4).tolist(), strict=True))


@dataclass
class UrgencyWeights:
    """All are in log odds."""

    language: str  # of the labelled posts
    own: Regression
    other_languages: Regression
    context: dict[str, float]  # for `priority.Context`

    def log_odds(self, reading: Reading) -> np.ndarray:
        regression = self.own if reading.posts.language == self.language else self.other_languages
        return regression.predict(reading) + reading.harm_points

    def save(self) -> Saved:
        regressions = {"own": self.own.save(), "other_languages": self.other_languages.save()}
        return {"language": self.language, "context": self.context} | regressions

    @classmethod
    def load(cls, saved: Saved) -> Self:
        own, others = Regression.load(saved["own"]), Regression.load(saved["other_languages"])
        return cls(saved["language"], own, others, saved["context"])


@cache
def shipped_weights() -> UrgencyWeights:
    return UrgencyWeights.load(from_bytes((FOLDER / FILE_NAME).read_bytes()))


def predict_urgency(posts: Posts, ratings: Regression | None) -> tuple[np.ndarray, list[str]]:
    """Each post's urgency, from 0 to 1, and its key in `harm.REASONS` or ""."""
    reading = Reading(posts)
    log_odds = shipped_weights().log_odds(reading) + (ratings.predict(reading) if ratings else 0)
    return expit(log_odds), reading.reasons


def learn_from_ratings(rated: Posts) -> Regression | None:
    """What editors' ratings add to the shipped log odds.

    Editors rate what they see at the top, so only the differences between their ratings count, and not the level.
    """
    if len(rated) < FEWEST_RATINGS or np.ptp(rated.values) == 0:
        return None
    reading = Reading(rated)
    errors = _LOG_ODDS_A_RATING * rated.values - shipped_weights().log_odds(reading)
    errors, weights = errors - errors.mean(), np.ones(len(rated))
    if np.bincount(rated.ngrams.indices, minlength=1).max() < 2:  # no n-gram to learn, as none is used twice
        return Regression.on_cues(reading, errors, weights, _RATING_PENALTY / _RATING_CUE_SCALE**2)
    return Regression.on_wording_too(reading, errors, weights, _RATING_PENALTY, _RATING_CUE_SCALE)
