"""Importance at birth: the paper's BAV + VTC, and the default, which adds the wording, the account and the hour."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from ranking.news.methods.levels import Levels
from ranking.news.methods.linear import fit_ridge, side_by_side
from ranking.news.methods.ngrams import NgramSpace, hash_ngrams
from ranking.news.methods.posts import Posts
from ranking.news.methods.selection import moving_average
from ranking.news.methods.transfer import ValueTransfer
from ranking.news.methods.vectors import Vocabulary

FEWEST_VALUES = 20
_MOST_POSTS = 60_000
_PENALTY = 2.0
_NEIGHBOURS = 300
_RECENCY = 1.5  # an account's newest post weighs e ** 1.5 times its oldest
# What each block of features is scaled by, which sets how freely its coefficients move.
_LEAD_SCALE, _CIRCUMSTANCE_SCALE, _TRANSFER_SCALE = 0.5, 0.3, 1.0
_CHINESE_HEADLINE = re.compile("【[^】]*】")


class Importance(NamedTuple):
    values: np.ndarray  # in the units that were learned: spread on the post's own platform, or a rating
    standing: np.ndarray  # the same from 0 to 1, comparable across platforms and languages


def _bav_keys(posts: Posts, *, published: bool = False) -> Iterator[tuple[str, ...]]:
    return (bav.keys for bav in posts.bavs(published=published))


@dataclass
class PublishedSorter:
    transfer: ValueTransfer
    centre: float
    width: float

    @classmethod
    def fit(cls, news: Posts) -> Self:
        transfer = ValueTransfer.fit(_bav_keys(news, published=True), news.values)
        sample = news.sample(1000)
        usual = np.log1p(np.maximum(transfer.predict_left_out(_bav_keys(sample, published=True), sample.values), 0))
        return cls(transfer, float(np.median(usual)), max(float(usual.std()), 0.1))

    def predict(self, posts: Posts) -> Importance:
        values = self.transfer.predict(_bav_keys(posts, published=True))
        return Importance(values, expit((np.log1p(values) - self.centre) / self.width))


def _circumstances(posts: Posts) -> Iterator[list[str]]:
    """When a post went out and what form it has, in general and for its account."""
    for text, account, time in zip(posts.texts, posts.accounts, posts.times.tolist(), strict=True):
        length, links = int(3 * math.log2(len(text) + 1)), min(text.count("http"), 3)
        general, own = [f"length {length}", f"links {links}"], [f"length {length // 2}", f"links {links}"]
        if not math.isnan(time):
            hour, weekend = int(time // 3600 % 24), (time // 86_400 + 3) % 7 >= 5
            general += f"hour {hour}", f"weekend {weekend}"
            own += f"hour {hour // 3}", f"weekend {weekend}"
        yield general + [f"{account} {fact}" for fact in own]


def _lead_ngrams(posts: Posts) -> sparse.csr_array:
    """What a reader sees first counts twice."""
    if posts.language == "zh":
        leads = [(_CHINESE_HEADLINE.search(text, 0, 200) or [text[:25]])[0] for text in posts.texts]
    else:
        leads = [" ".join(text.split(maxsplit=3)[:3]) for text in posts.texts]
    return hash_ngrams(leads, posts.language)


def _surprises(news: Posts) -> tuple[np.ndarray, float]:
    """How far each post stood out from its account's posts of the same period, and the unit that this is in."""
    deviations, widths = np.log1p(news.values), np.ones(len(news))
    overall = deviations.mean()
    for rows in news.timelines.values():
        trust = len(rows) / (len(rows) + 2)
        deviations[rows] -= trust * moving_average(deviations[rows], _NEIGHBOURS) + (1 - trust) * overall
    unit = max(float(deviations.std()), 0.01)
    for rows in news.timelines.values():
        widths[rows] = math.sqrt(((deviations[rows] ** 2).sum() + 20 * unit**2) / (len(rows) + 20))
    return np.clip(deviations / widths, -2.5, 2.5), unit


@dataclass
class Sorter:
    """The account's usual level, plus a ridge regression on how far a post will stand out from it."""

    levels: Levels
    transfer: ValueTransfer
    wording: NgramSpace
    leads: NgramSpace
    circumstances: Vocabulary
    coefficients: np.ndarray

    @classmethod
    def fit(cls, news: Posts, ordinary: Posts, *, by_platform: bool) -> Self:
        news = news.latest(_MOST_POSTS)
        surprises, unit = _surprises(news)
        sorter = cls(
            Levels.fit(news, ordinary, by_platform=by_platform),
            ValueTransfer.fit(_bav_keys(news), surprises),
            NgramSpace.fit(news.ngrams),
            NgramSpace.fit(_lead_ngrams(news)),
            Vocabulary.fit(_circumstances(news))[0],
            np.zeros(0),
        )
        features = sorter._features(news, sorter.transfer.predict_left_out(_bav_keys(news), surprises))
        weights = np.exp(_RECENCY * news.lateness)
        sorter.coefficients = unit * fit_ridge(features, surprises, weights / weights.mean(), _PENALTY)
        return sorter

    def _features(self, posts: Posts, transferred: np.ndarray) -> sparse.csr_array:
        return side_by_side(
            self.wording.vectors(posts.ngrams),
            self.leads.vectors(_lead_ngrams(posts)) * _LEAD_SCALE,
            self.circumstances.counts(_circumstances(posts)) * _CIRCUMSTANCE_SCALE,
            transferred[:, None] * _TRANSFER_SCALE,
        )

    def predict(self, posts: Posts) -> Importance:
        features = self._features(posts, self.transfer.predict(_bav_keys(posts)))
        logs = self.levels.of_authors(posts) + features @ self.coefficients
        standing = expit((logs - self.levels.of_platforms(posts)) / self.levels.width)
        # Softplus keeps the order among posts that are expected to get next to nothing.
        return Importance(np.expm1(np.logaddexp(0, 4 * logs) / 4), standing)
