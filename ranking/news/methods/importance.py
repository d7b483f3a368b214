"""Importance at birth: the paper's BAV + VTC, and the default, which adds the wording, the account and the hour."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from ranking.news.methods.levels import Levels
from ranking.news.methods.linear import fit_ridge, side_by_side
from ranking.news.methods.ngrams import NgramSpace
from ranking.news.methods.posts import Posts
from ranking.news.methods.selection import moving_average
from ranking.news.methods.transfer import ValueTransfer
from ranking.news.methods.vectors import Vocabulary, renumbered

FEWEST_VALUES = 20
_MOST_POSTS = 60_000
_FEWEST_USES = 3
_PENALTY = 3.0
_NEIGHBOURS = 300
_RECENCY = 1.5  # an account's newest post weighs e ** 1.5 times its oldest
# What each block of features is scaled by, which sets how freely its coefficients move.
_OWN_SCALE, _LEAD_SCALE, _CIRCUMSTANCE_SCALE = 0.7, 0.5, 0.3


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


@dataclass
class AccountWording:
    """A column for each pair of an account and an n-gram that it has used often, since audiences differ in taste."""

    accounts: dict[str, int]
    pairs: np.ndarray

    @classmethod
    def fit(cls, posts: Posts, wording: sparse.csr_array) -> Self:
        found = cls({account: number for number, account in enumerate(posts.timelines)}, np.zeros(0))
        pairs, uses = np.unique(found._pairs_in(posts, wording), return_counts=True)
        # The last pair is beyond any real one, so that a search always lands on some pair.
        found.pairs = np.append(pairs[uses >= _FEWEST_USES], np.iinfo(np.int64).max)
        return found

    def _pairs_in(self, posts: Posts, wording: sparse.csr_array) -> np.ndarray:
        numbers = np.array([self.accounts.get(account, -1) for account in posts.accounts], np.int64)
        return np.repeat(numbers * wording.shape[1], np.diff(wording.indptr)) + wording.indices

    def vectors(self, posts: Posts, wording: sparse.csr_array) -> sparse.csr_array:
        pairs = self._pairs_in(posts, wording)
        columns = np.searchsorted(self.pairs, pairs).astype(np.int32)
        return renumbered(wording, np.where(self.pairs[columns] == pairs, columns, -1), len(self.pairs))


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
    own_wording: AccountWording
    leads: NgramSpace
    circumstances: Vocabulary
    coefficients: np.ndarray

    @classmethod
    def fit(cls, news: Posts, ordinary: Posts, *, by_platform: bool) -> Self:
        news = news.latest(_MOST_POSTS)
        surprises, unit = _surprises(news)
        wording = NgramSpace.fit(news.ngrams)
        sorter = cls(
            Levels.fit(news, ordinary, by_platform=by_platform),
            ValueTransfer.fit(_bav_keys(news), surprises),
            wording,
            AccountWording.fit(news, wording.presence(news.ngrams)),
            NgramSpace.fit(news.lead_ngrams),
            Vocabulary.fit(_circumstances(news))[0],
            np.zeros(0),
        )
        features = sorter._features(news, sorter.transfer.predict_left_out(_bav_keys(news), surprises))
        weights = np.exp(_RECENCY * news.lateness)
        sorter.coefficients = unit * fit_ridge(features, surprises, weights / weights.mean(), _PENALTY)
        return sorter

    def _features(self, posts: Posts, transferred: np.ndarray) -> sparse.csr_array:
        wording = self.wording.vectors(posts.ngrams)
        return side_by_side(
            wording,
            self.own_wording.vectors(posts, wording) * _OWN_SCALE,
            self.leads.vectors(posts.lead_ngrams) * _LEAD_SCALE,
            self.circumstances.counts(_circumstances(posts)) * _CIRCUMSTANCE_SCALE,
            transferred[:, None],
        )

    def predict(self, posts: Posts) -> Importance:
        features = self._features(posts, self.transfer.predict(_bav_keys(posts)))
        logs = self.levels.of_authors(posts) + features @ self.coefficients
        standing = expit((logs - self.levels.of_platforms(posts)) / self.levels.width)
        # Softplus keeps the order among posts that are expected to get next to nothing.
        return Importance(np.expm1(np.logaddexp(0, 4 * logs) / 4), standing)
