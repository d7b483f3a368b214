"""Importance at birth: the paper's BAV + VTC, and the default, which adds the wording, the account and the hour."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from ranking.learning.features.matrices import renumbered, side_by_side
from ranking.learning.features.ngrams import NgramSpace
from ranking.learning.features.vocabulary import Vocabulary
from ranking.learning.learners.linear import fit_ridge
from ranking.learning.learners.value_transfer import ValueTransfer
from ranking.learning.model_format import Saved
from ranking.learning.numeric import moving_average
from ranking.news.methods.levels import LEAST_WIDTH, Levels
from ranking.news.methods.posts import Posts

FEWEST_VALUES = 20
_MOST_POSTS = 60_000
_FEWEST_USES = 3
_PENALTY = 3.0
_NEIGHBOURS = 300
_RECENCY = 1.5  # an account's newest post weighs e ** 1.5 times its oldest
# What each block of features is scaled by, which sets how freely its coefficients move.
_OWN_SCALE, _LEAD_SCALE, _CIRCUMSTANCE_SCALE = 0.7, 0.5, 0.3
_POSTS_FOR_SCALE = 1000
# An account's own mean and spread outweigh those of all accounts after this many posts.
_PRIOR_POSTS_FOR_MEAN, _PRIOR_POSTS_FOR_SPREAD = 2, 20
_LEAST_UNIT, _MOST_DEVIATION = 0.01, 2.5
_SOFTPLUS_SHARPNESS = 4
_THURSDAY, _SATURDAY = 3, 5  # 1970 began on a Thursday


def spread(replies: int | None, reposts: int | None, beta: float) -> float | None:
    """Equation 2. Many sources give no count of replies; without the reposts, though, the spread is unknown."""
    return None if reposts is None else max(replies or 0, 0) + beta * max(reposts, 0)


class Importance(NamedTuple):
    values: np.ndarray  # in the units that were learned: spread on the post's own platform, or a rating
    normalised: np.ndarray  # the same from 0 to 1, comparable across platforms and languages


def importance_from(levels: Levels, posts: Posts, departures: np.ndarray) -> Importance:
    logs = levels.of_authors(posts) + departures
    normalised = expit((logs - levels.of_platforms(posts)) / levels.width)
    # Softplus keeps the order among posts that are expected to get next to nothing.
    positive_logs = np.logaddexp(0, _SOFTPLUS_SHARPNESS * logs) / _SOFTPLUS_SHARPNESS
    return Importance(np.expm1(positive_logs), normalised)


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
        sample = news.sample(_POSTS_FOR_SCALE)
        usual = np.log1p(np.maximum(transfer.predict_left_out(_bav_keys(sample, published=True), sample.values), 0))
        return cls(transfer, float(np.median(usual)), max(float(usual.std()), LEAST_WIDTH))

    def predict(self, posts: Posts) -> Importance:
        values = self.transfer.predict(_bav_keys(posts, published=True))
        return Importance(values, expit((np.log1p(values) - self.centre) / self.width))

    def save(self) -> Saved:
        return {"method": "published", "transfer": self.transfer.save(), "centre": self.centre, "width": self.width}

    @classmethod
    def load(cls, saved: Saved) -> Self:
        return cls(ValueTransfer.load(saved["transfer"]), saved["centre"], saved["width"])


def _circumstances(posts: Posts) -> Iterator[list[str]]:
    """When a post went out and what form it has, in general and for its account. Saved models hold these texts."""
    for text, account, time in zip(posts.texts, posts.accounts, posts.times.tolist(), strict=True):
        length, links = int(3 * math.log2(len(text) + 1)), min(text.count("http"), 3)
        general, own = [f"length {length}", f"links {links}"], [f"length {length // 2}", f"links {links}"]
        if not math.isnan(time):
            hour, weekend = int(time // 3600 % 24), (time // 86_400 + _THURSDAY) % 7 >= _SATURDAY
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

    def save(self) -> Saved:
        return {"accounts": self.accounts, "pairs": self.pairs}

    @classmethod
    def load(cls, saved: Saved) -> Self:
        return cls(saved["accounts"], saved["pairs"])


def deviations_of(news: Posts) -> tuple[np.ndarray, float]:
    """How far each post stood out from its account's posts of the same period, and the unit that this is in."""
    deviations, widths = np.log1p(news.values), np.ones(len(news))
    overall = deviations.mean()
    for rows in news.timelines.values():
        trust = len(rows) / (len(rows) + _PRIOR_POSTS_FOR_MEAN)
        deviations[rows] -= trust * moving_average(deviations[rows], _NEIGHBOURS) + (1 - trust) * overall
    unit = max(float(deviations.std()), _LEAST_UNIT)
    for rows in news.timelines.values():
        squares = (deviations[rows] ** 2).sum() + _PRIOR_POSTS_FOR_SPREAD * unit**2
        widths[rows] = math.sqrt(squares / (len(rows) + _PRIOR_POSTS_FOR_SPREAD))
    return np.clip(deviations / widths, -_MOST_DEVIATION, _MOST_DEVIATION), unit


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
        deviations, unit = deviations_of(news)
        wording = NgramSpace.fit(news.ngrams)
        sorter = cls(
            Levels.fit(news, ordinary, by_platform=by_platform),
            ValueTransfer.fit(_bav_keys(news), deviations),
            wording,
            AccountWording.fit(news, wording.presence(news.ngrams)),
            NgramSpace.fit(news.lead_ngrams),
            Vocabulary.fit(_circumstances(news))[0],
            np.zeros(0),
        )
        features = sorter._features(news, sorter.transfer.predict_left_out(_bav_keys(news), deviations))
        weights = np.exp(_RECENCY * news.timeline_positions)
        sorter.coefficients = unit * fit_ridge(features, deviations, weights / weights.mean(), _PENALTY)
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
        return importance_from(self.levels, posts, features @ self.coefficients)

    def save(self) -> Saved:
        return {
            "method": "default",
            "levels": self.levels.save(),
            "transfer": self.transfer.save(),
            "wording": self.wording.save(),
            "account_wording": self.own_wording.save(),
            "leads": self.leads.save(),
            "circumstances": self.circumstances.save(),
            "coefficients": self.coefficients,
        }

    @classmethod
    def load(cls, saved: Saved) -> Self:
        return cls(
            Levels.load(saved["levels"]),
            ValueTransfer.load(saved["transfer"]),
            NgramSpace.load(saved["wording"]),
            AccountWording.load(saved["account_wording"]),
            NgramSpace.load(saved["leads"]),
            Vocabulary.load(saved["circumstances"]),
            saved["coefficients"],
        )


def load_sorter(saved: Saved) -> PublishedSorter | Sorter:
    return PublishedSorter.load(saved) if saved["method"] == "published" else Sorter.load(saved)
