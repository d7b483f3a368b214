"""A post's priority: its urgency and importance, and what the posts before it say of its subject.

The subject is followed by the post's terms and not by its story, since stories are merged in the light of later posts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from ranking.news.methods.urgency import shipped_weights
from twitrank.text.likeness import terms_of
from twitrank.text.tokens import STOP_WORDS

_IMPORTANCE_POINTS = 0.5  # log odds between the least and the most important post
_RECENT_HOURS, _REMEMBERED_HOURS = 3, 7 * 24
_REMEMBERED_POSTS = 20_000
_IMAGINED_POSTS = 1  # of ordinary urgency, so that one earlier post does not speak for a term
_SUREST = 1e-4
_PRECISION = 1000  # running sums are of whole numbers, or later posts would change their rounding


class Arrival(NamedTuple):
    hours: float
    origin: str  # its author; "" when unknown
    is_repost: bool
    terms: bytes
    urgency: float
    importance: float  # from 0 to 1, times the probability that it is news


class Context(NamedTuple):
    """What the earlier posts with a post's terms were like. Saved weights go by these names."""

    gravity: np.ndarray  # their mean log odds of urgency
    age: np.ndarray  # the log of their mean age in hours, which is low for a new or growing subject
    confirmation: np.ndarray  # the log of the number of accounts that used its busiest term in the last hours
    copy: np.ndarray  # 1 if one of them had just the same terms
    detail: np.ndarray  # the log of the number of its terms


def priorities(arrivals: Sequence[Arrival]) -> list[float]:
    """From 0 to 1, for posts in time order. None depends on a later one."""
    weights, context = shipped_weights().context, context_of(arrivals)
    log_odds = _log_odds(arrivals) + weights["constant"]
    log_odds += sum(weights[name] * values for name, values in context._asdict().items())
    log_odds += _IMPORTANCE_POINTS * (np.array([arrival.importance for arrival in arrivals]) - 0.5)
    return expit(log_odds).round(4).tolist()


def context_of(arrivals: Sequence[Arrival]) -> Context:
    parts = [np.zeros((len(Context._fields), 0))]
    for start in range(0, len(arrivals), _REMEMBERED_POSTS):
        earliest = max(start - _REMEMBERED_POSTS, 0)
        parts.append(np.array(_context_within(arrivals[earliest : start + _REMEMBERED_POSTS]))[:, start - earliest :])
    return Context(*np.hstack(parts))


def _log_odds(arrivals: Sequence[Arrival]) -> np.ndarray:
    return logit(np.clip([arrival.urgency for arrival in arrivals], _SUREST, 1 - _SUREST))


def _context_within(arrivals: Sequence[Arrival]) -> Context:
    uses, hours = _TermUses(arrivals), np.array([arrival.hours - arrivals[0].hours for arrival in arrivals])
    remembered, recent = uses.first_since(hours, _REMEMBERED_HOURS), uses.first_since(hours, _RECENT_HOURS)
    counts = uses.total(np.ones(len(arrivals)), remembered)
    gravities = uses.total(_log_odds(arrivals), remembered) / (counts + _IMAGINED_POSTS)
    ages = (counts * hours[uses.rows] - uses.total(hours, remembered)) / np.maximum(counts, 1)
    is_copy, accounts = _is_copy(arrivals), np.zeros(len(arrivals))
    confirms = ~is_copy & ~np.array([arrival.is_repost for arrival in arrivals])
    np.maximum.at(accounts, uses.rows, uses.total(confirms, recent, uses.is_new_voice(hours)))
    return Context(
        gravity=uses.mean_by_post(gravities, counts > 0),
        age=uses.mean_by_post(np.log1p(np.maximum(ages, 0)), np.log1p(counts)),
        confirmation=np.log1p(accounts),
        copy=is_copy,
        detail=np.log1p(np.bincount(uses.rows, minlength=len(arrivals))),
    )


def _is_copy(arrivals: Sequence[Arrival]) -> np.ndarray:
    first_rows: dict[bytes, int] = {}
    return np.array([first_rows.setdefault(arrival.terms, row) < row for row, arrival in enumerate(arrivals)])


class _TermUses:
    """Each use of a term by a post, by term and then in time order: a sum over earlier uses is one subtraction."""

    def __init__(self, arrivals: Sequence[Arrival]) -> None:
        self._arrivals = arrivals
        terms = np.frombuffer(b"".join(arrival.terms for arrival in arrivals), np.intc)
        rows = np.repeat(np.arange(len(arrivals)), [len(arrival.terms) // terms.itemsize for arrival in arrivals])
        stop_words = np.frombuffer(b"".join(map(terms_of, STOP_WORDS)), np.intc)
        self._keys = np.sort((terms.astype(np.int64) * len(arrivals) + rows)[~np.isin(terms, stop_words)])
        self.rows = self._keys % len(arrivals)

    def first_since(self, hours: np.ndarray, span: float) -> np.ndarray:
        """For each use, the position of its term's first use in the `span` hours before it."""
        first_rows = np.maximum(np.searchsorted(hours, hours - span), np.arange(len(hours)) - _REMEMBERED_POSTS)
        return np.searchsorted(self._keys, self._keys - self.rows + first_rows[self.rows])

    def total(self, by_post: np.ndarray, first: np.ndarray, counted: np.ndarray | bool = True) -> np.ndarray:
        """For each use, the sum over its term's uses from `first` until just before it."""
        sums = np.r_[0, np.cumsum(np.rint(by_post * _PRECISION).astype(np.int64)[self.rows] * counted)]
        return (sums[:-1] - sums[first]) / _PRECISION

    def is_new_voice(self, hours: np.ndarray) -> np.ndarray:
        """Whether the account had not used the term in the last hours. Unknown authors all differ."""
        first_rows: dict[str | int, int] = {}
        voices = np.array([first_rows.setdefault(post.origin or row, row) for row, post in enumerate(self._arrivals)])
        pairs = self._keys - self.rows + voices[self.rows]
        order = np.argsort(pairs, kind="stable")
        is_new = np.ones(len(order), bool)
        is_new[order[1:]] = (np.diff(pairs[order]) != 0) | (np.diff(hours[self.rows[order]]) > _RECENT_HOURS)
        return is_new

    def mean_by_post(self, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        totals, shares = (np.bincount(self.rows, each, len(self._arrivals)) for each in (values * weights, weights))
        return totals / np.where(shares > 0, shares, 1)
