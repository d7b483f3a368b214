"""Which of a query's posts are most worth grading next.

A Gaussian-process classifier starts from the ranker's scores and learns from the query's own grades: posts rise with
their likeness, in words, signals and time, to those graded relevant, and fall with their likeness to the rest.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from ranking.learning.features.terms import TermMatrix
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


class Slice(NamedTuple):
    """What the order keeps of some candidates, a row each. It takes a tenth of the memory that finding it took."""

    scores: np.ndarray
    signals: np.ndarray
    hours: np.ndarray
    words: TermMatrix

    @classmethod
    def of(cls, candidates: CandidateSet, signals: Signals, scores: np.ndarray) -> Self:
        adjusted = np.column_stack([signals.column(name) for name in _ADJUSTED.split()])
        return cls(scores, adjusted, candidates.hours, candidates.whole.with_every_term())


class Plan(NamedTuple):
    order: Iterator[int]  # the indices of the posts that are waiting
    probably_exhausted: bool


class _Owed(NamedTuple):
    turn: int
    group: int


def _turns(groups: np.ndarray, every: int) -> Iterator[_Owed]:
    return map(_Owed, count(every, every), groups.tolist())


def _stacked(matrices: Sequence[TermMatrix]) -> sparse.csr_array:
    keys = np.unique(np.concatenate([matrix.keys for matrix in matrices]))
    parts = [
        sparse.csr_array((each.values, (each.rows, keys.searchsorted(each.keys)[each.columns])), (each.size, len(keys)))
        for each in matrices
    ]
    return sparse.vstack(parts, "csr")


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
    """For candidates that are newest first. What depends on no grade is computed once, here.

    Of n slices, each has every nth candidate, so that its signals are those of a fair sample of the list.
    """

    def __init__(self, slices: Sequence[Slice], copy_keys: np.ndarray, seed: int) -> None:
        rows = np.argsort(np.concatenate([np.arange(len(part.scores)) for part in slices]), kind="stable")
        scores = np.concatenate([part.scores for part in slices])[rows]
        even_odds_rank = min(_EVEN_ODDS_RANK, 1 + len(scores) // 3)
        self.prior = scores - np.sort(scores)[-even_odds_rank]
        self.words = _stacked([part.words for part in slices])[rows]
        self.is_wordless = np.diff(self.words.indptr) == 0
        values = centre(np.concatenate([part.signals for part in slices])[rows])
        scaled = values / (values.std(axis=0) + _SMALLEST_SPREAD)
        self.traits = np.column_stack(
            [scaled * _SIGNAL**0.5, self.prior * _SCORE**0.5, np.full(len(scores), _LEVEL**0.5)]
        )
        self.hours = np.nan_to_num(np.concatenate([part.hours for part in slices])[rows])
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
        shown = np.full(len(done), -1)
        shown[self.groups[waiting]] = np.flatnonzero(waiting)
        order = (int(shown[group]) for group in self._mix(best_first(group_chances), shown >= 0, int(done.sum())))

        found, left = (group_grades >= RELEVANT).sum(), group_chances[~done].sum()
        few_are_left = left <= max(_MOST_SHARE_LEFT * found, 1)
        return Plan(order, bool(done.sum() >= _FEWEST_TO_STOP and few_are_left))

    def chances(self, graded: np.ndarray, grades: np.ndarray) -> np.ndarray:
        """Each post's chance of being relevant, at the posterior's mode."""
        stride = 1 + len(graded) // (_MOST_LEARNED_FROM + 1)
        graded, worth = graded[::stride], _WORTH[grades[::stride]]
        words, traits, hours = self.words[graded], self.traits[graded], self.hours[graded]
        own = _WORDS * self.is_wordless[graded]  # such a post is still like itself
        covariance = _WORDS * (words @ words.T).toarray() + traits @ traits.T + _TIME * _closeness(hours, hours)
        coefficients = fit_coefficients(self.prior[graded], covariance + np.diag(own), worth)
        # Part by part, since the covariance of every post with the graded ones would take gigabytes.
        shift = _WORDS * (self.words @ (words.T @ coefficients)) + self.traits @ (traits.T @ coefficients)
        shift += _TIME * _closeness_times(self.hours, hours, coefficients)
        shift[graded] += own * coefficients
        return sigmoid(self.prior + shift)

    def _mix(self, promising: np.ndarray, waiting: np.ndarray, graded: int) -> Iterator[int]:
        """The nth post of a side list is owed by a fixed turn, so reordering can delay it and never starve it."""
        side_lists = heapq.merge(_turns(self.newest, NEWEST_EVERY), _turns(self.random_order, RANDOM_EVERY))
        owed, rest = next(side_lists), iter(promising.tolist())
        for turn in range(graded + 1, graded + 1 + int(waiting.sum())):
            while not waiting[owed.group]:
                owed = next(side_lists)
            group = owed.group if owed.turn <= turn else next(group for group in rest if waiting[group])
            waiting[group] = False
            yield group
