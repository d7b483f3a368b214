"""Which of a query's posts are most worth grading next.

A Gaussian-process classifier starts from the ranker's scores and learns from the query's own grades: posts rise with
their likeness, in words, signals and time, to those graded relevant, and fall with their likeness to the rest.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ranking.learning.learners.gaussian_process import fit_coefficients
from ranking.learning.numeric import best_first, centre, sigmoid
from ranking.relevance.methods.examples import UNGRADED
from ranking.relevance.methods.records import RELEVANT
from ranking.relevance.methods.signals import Signals
from ranking.relevance.methods.signals.candidates import CandidateSet

# One post in five is from the top of newest first until those are graded, and one in twenty is drawn at random.
NEWEST_DEPTH, NEWEST_EVERY, RANDOM_EVERY = 10, 5, 20

_WORTH = np.array([0, 0.3, 1, 1])  # by grade
_EVEN_ODDS_RANK = 30
_MOST_LEARNED_FROM = 600
_ADJUSTED = (
    "coverage names scarce_words companion_words topical_words first_word last_word phrase link repost reply "
    "like_best_10 like_best_100 like_all time first_pass length"
)
# The prior variance of each way in which a query may differ from what the ranker expects.
_WORDS, _SIGNAL, _SCORE, _LEVEL, _TIME = 7, 0.1, 0.1, 2, 0.5
_TIME_HOURS = 12
_SMALLEST_SPREAD = 0.02
_FEWEST_TO_STOP, _MOST_SHARE_LEFT = 30, 0.25


class Plan(NamedTuple):
    order: list[int]  # the indices of the posts that are waiting
    probably_exhausted: bool


class _Owed(NamedTuple):
    turn: int
    group: int


def _turns(groups: np.ndarray, every: int) -> list[_Owed]:
    return [_Owed(number * every, group) for number, group in enumerate(groups.tolist(), 1)]


def _closeness(hours: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.exp(-abs(hours[:, None] - others) / _TIME_HOURS)


def _closeness_times(hours: np.ndarray, others: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`_closeness(hours, others) @ weights`. Closeness decays, so the nearest other on each side sums up that side."""
    order = np.argsort(others)
    others, weights = others[order], weights[order]
    among = _closeness(others, others)
    from_earlier, from_later = np.r_[0, np.tril(among) @ weights], np.r_[np.triu(among) @ weights, 0]
    gap, edges = others.searchsorted(hours), np.r_[-np.inf, others, np.inf]
    since, until = hours - edges[gap], edges[gap + 1] - hours
    return from_earlier[gap] * np.exp(-since / _TIME_HOURS) + from_later[gap] * np.exp(-until / _TIME_HOURS)


class SmartOrder:
    """For candidates that are newest first. What depends on no grade is computed once, here."""

    def __init__(
        self, candidates: CandidateSet, signals: Signals, scores: np.ndarray, copy_keys: np.ndarray, seed: int
    ) -> None:
        even_odds_rank = min(_EVEN_ODDS_RANK, 1 + len(scores) // 3)
        self.prior = scores - np.sort(scores)[-even_odds_rank]
        self.words = candidates.whole.shared.to_scipy()
        self.own_words = 1 - candidates.whole.shared_squares
        values = centre(np.column_stack([signals.column(name) for name in _ADJUSTED.split()]))
        scaled = values / (values.std(axis=0) + _SMALLEST_SPREAD)
        self.traits = np.column_stack(
            [scaled * _SIGNAL**0.5, self.prior * _SCORE**0.5, np.full(candidates.size, _LEVEL**0.5)]
        )
        self.hours = np.nan_to_num(candidates.hours)
        _, self.firsts, self.groups = np.unique(copy_keys, return_index=True, return_inverse=True)
        self.newest = np.argsort(self.firsts)[:NEWEST_DEPTH]
        self.random_order = np.random.default_rng(seed).permutation(len(self.firsts))

    def plan(self, grades: np.ndarray, waiting: np.ndarray) -> Plan:
        """`waiting` marks the posts that still want a grade: at most one of each group of copies."""
        group_grades = np.full(len(self.firsts), UNGRADED)
        np.maximum.at(group_grades, self.groups, grades)
        done = group_grades != UNGRADED
        chances = self.chances(self.firsts[done], group_grades[done])
        # A group is as promising as its best copy, whichever of them the editor is shown.
        group_chances = np.zeros(len(done))
        np.maximum.at(group_chances, self.groups, chances)
        shown = dict(zip(self.groups[waiting].tolist(), np.flatnonzero(waiting).tolist(), strict=True))
        order = [shown[group] for group in self._mix(best_first(group_chances), set(shown), int(done.sum()))]

        found, left = (group_grades >= RELEVANT).sum(), group_chances[~done].sum()
        few_are_left = left <= max(_MOST_SHARE_LEFT * found, 1)
        return Plan(order, bool(done.sum() >= _FEWEST_TO_STOP and few_are_left))

    def chances(self, graded: np.ndarray, grades: np.ndarray) -> np.ndarray:
        """Each post's chance of being relevant, at the posterior's mode."""
        stride = 1 + len(graded) // (_MOST_LEARNED_FROM + 1)
        graded, worth = graded[::stride], _WORTH[grades[::stride]]
        words, traits, hours = self.words[graded], self.traits[graded], self.hours[graded]
        own = _WORDS * self.own_words[graded]
        covariance = _WORDS * (words @ words.T).toarray() + traits @ traits.T + _TIME * _closeness(hours, hours)
        coefficients = fit_coefficients(self.prior[graded], covariance + np.diag(own), worth)
        # Part by part, since the covariance of every post with the graded ones would take gigabytes.
        shift = _WORDS * (self.words @ (words.T @ coefficients)) + self.traits @ (traits.T @ coefficients)
        shift += _TIME * _closeness_times(self.hours, hours, coefficients)
        shift[graded] += own * coefficients
        return sigmoid(self.prior + shift)

    def _mix(self, promising: np.ndarray, waiting: set[int], graded: int) -> Iterator[int]:
        """The nth post of a side list is owed by a fixed turn, so reordering can delay it and never starve it."""
        owed = deque(sorted(_turns(self.newest, NEWEST_EVERY) + _turns(self.random_order, RANDOM_EVERY)))
        rest = iter(promising.tolist())
        for turn in range(graded + 1, graded + 1 + len(waiting)):
            while owed[0].group not in waiting:
                owed.popleft()
            group = owed[0].group if owed[0].turn <= turn else next(group for group in rest if group in waiting)
            waiting.remove(group)
            yield group
