"""How well one group of stories fits into a larger one. From 0 up, they are one event.

Words alone must be close. Less is asked where the larger is plainly a happening of some kind, since its reports
have little in common but a name; and far more where the two name other places, or other kinds of happening.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ranking.news.methods.event_profiles import Profiles
from twitrank.text.happenings import kinds
from twitrank.text.likeness import best_of_each

HORIZON_HOURS = 7 * 24  # after so long a silence, the same words report another event

_COSINE_NEEDED = 0.34
_ONE_WORD_COST = 0.45  # of the cosine that the weightiest shared word gives
_GAP_COST = 0.02  # times ln(1 + the gap in quarter days)
_SAME_KIND, _SAME_PLACE, _SAME_KIND_AND_PLACE = 0.08, 0.02, 0.08
_OTHER_KIND, _OTHER_COUNTRY, _OTHER_REGION = 0.3, 0.25, 0.3
_AGREEMENT = 0.3  # the cosine of two groups' places or kinds, below which they begin to differ
_TELLING_SHARE = 0.3  # of a group's posts, for its place or kind to be sure

_PULL = 0.06  # of a happening, times the logarithm of its size
_LARGEST_PULL = 4
_OWN_WORDS_PULL = 0.6  # times the share of the smaller group's words that belong to the happening
_IMAGINED_USES, _IMAGINED_POSTS = 1.5, 1000  # of a word elsewhere: so many, and its usual share of so many posts
_PULL_FADING = 0.3  # the more the smaller group says, the more its words can be left to decide
_CRISIS_SHARE = 0.6  # where so many posts tell a kind of happening, a vague one is probably about one too
_KIND_ALONE = 0.3  # of the pull, in ordinary times, on a group of the same kind that names no place

_CANDIDATES = 4
_WORTH_TRYING = 0.13
_SIZE_PROMISE = 0.04
_BLOCK = 500


class Pairs(NamedTuple):
    """Rows of the profiles, a pair at each position."""

    smaller: np.ndarray
    larger: np.ndarray


class EventFit:
    def __init__(self, groups: Profiles, usual_shares: np.ndarray, may_take_in: np.ndarray) -> None:
        self.groups, self.may_take_in = groups, may_take_in
        self.lengths = _lengths(groups.words)
        self.sure = np.minimum(groups.telling / groups.size[:, None] / _TELLING_SHARE, 1)
        self.log_size = np.log(np.maximum(groups.size, 1))
        self.uses = may_take_in @ groups.words + _IMAGINED_USES + _IMAGINED_POSTS * usual_shares
        self.crisis = min(may_take_in @ groups.telling[:, 2] / (may_take_in @ groups.size) / _CRISIS_SHARE, 1)
        self.rank = np.lexsort((-np.arange(len(groups)), groups.size, may_take_in)).argsort()

    def candidates(self, is_active: np.ndarray) -> Pairs:
        """The pairs worth trying that have an active group in them: for any group, its few most promising."""
        active, found = np.flatnonzero(is_active), []
        for start in range(0, len(active), _BLOCK):
            block = active[start : start + _BLOCK]
            dots = (self.groups.words @ self.groups.words[block].T).tocoo()
            one, other = block[dots.col], dots.row
            promise = dots.data / (self.lengths[one] * self.lengths[other])
            promise += _SIZE_PROMISE * np.maximum(self.log_size[one], self.log_size[other])
            close = np.flatnonzero(promise > _WORTH_TRYING)
            one, other, promise = one[close], other[close], promise[close]
            is_smaller = self.rank[one] < self.rank[other]
            pairs = Pairs(np.where(is_smaller, one, other), np.where(is_smaller, other, one))
            gaps = self._gaps(pairs)
            # Two active groups are met twice, and each meets itself.
            wanted = (is_smaller | ~is_active[other]) & self.may_take_in[pairs.larger] & (gaps <= HORIZON_HOURS)
            found.append((pairs.smaller[wanted], pairs.larger[wanted], (promise - _gap_cost(gaps))[wanted]))
        smaller, larger, promise = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(smaller, kind="stable")
        best = order[best_of_each(smaller[order], promise[order], _CANDIDATES)]
        return Pairs(smaller[best], larger[best])

    def of(self, pairs: Pairs) -> np.ndarray:
        smaller, larger = pairs
        in_country, in_region, of_a_kind = (self.sure[smaller] * self.sure[larger]).T
        country, region = _cosines(self.groups.countries, pairs), _cosines(self.groups.regions, pairs)
        kind = self._kind_cosines(pairs)
        same_place = np.maximum(in_region * region, (1 - in_region) * in_country * country)
        agreement = _SAME_PLACE * same_place + of_a_kind * kind * (_SAME_KIND + _SAME_KIND_AND_PLACE * same_place)
        conflict = (
            _OTHER_KIND * of_a_kind * _difference(kind)
            + _OTHER_COUNTRY * in_country * _difference(country)
            + _OTHER_REGION * in_region * _difference(region)
        )

        words = _side_by_side(self.groups.words, pairs)
        mine = words.in_smaller / self.lengths[smaller][words.pair]
        shared = mine * words.in_larger / self.lengths[larger][words.pair]
        weightiest = np.zeros(len(smaller))
        np.maximum.at(weightiest, words.pair, shared)
        is_happening = self.sure[larger, 2]
        one_word = (1 - is_happening) * weightiest / np.exp(self.log_size[larger] / 2)
        cosine = np.bincount(words.pair, shared, len(smaller)) - _ONE_WORD_COST * one_word

        own_words = np.bincount(words.pair, mine**2 * words.in_larger / self.uses[words.column], len(smaller))
        pull = _PULL * np.minimum(self.log_size[larger], _LARGEST_PULL) + _OWN_WORDS_PULL * own_words
        alike = self.sure[smaller, 2] * kind * (_KIND_ALONE + (1 - _KIND_ALONE) * same_place)
        pull *= is_happening * (self.crisis + (1 - self.crisis) * alike) / self.groups.size[smaller] ** _PULL_FADING
        return cosine + agreement - conflict + pull - _gap_cost(self._gaps(pairs)) - _COSINE_NEEDED

    def _gaps(self, pairs: Pairs) -> np.ndarray:
        first, last = self.groups.first, self.groups.last
        return np.maximum(first[pairs.smaller] - last[pairs.larger], first[pairs.larger] - last[pairs.smaller]).clip(0)

    def _kind_cosines(self, pairs: Pairs) -> np.ndarray:
        def dot(one: np.ndarray, other: np.ndarray) -> np.ndarray:
            return np.einsum("ij,ij->i", one @ kinds().likeness, other)

        one, other = self.groups.kinds[pairs.smaller], self.groups.kinds[pairs.larger]
        return dot(one, other) / np.sqrt(dot(one, one) * dot(other, other) + 1e-9)


class _Entries(NamedTuple):
    pair: np.ndarray
    column: np.ndarray
    in_smaller: np.ndarray
    in_larger: np.ndarray


def _side_by_side(matrix: csr_array, pairs: Pairs) -> _Entries:
    """The smaller rows' entries, each with the larger row's. Copying a large event's row for every pair is slow."""
    entries = matrix[pairs.smaller].tocoo()
    matrix.sort_indices()
    others = matrix[pairs.larger[entries.row], entries.col] if entries.nnz else entries.data
    return _Entries(entries.row, entries.col, entries.data, others)


def _lengths(matrix: csr_array) -> np.ndarray:
    return np.sqrt(matrix.power(2).sum(axis=1) + 1e-9)


def _cosines(matrix: csr_array, pairs: Pairs) -> np.ndarray:
    entries, lengths = _side_by_side(matrix, pairs), _lengths(matrix)
    dots = np.bincount(entries.pair, entries.in_smaller * entries.in_larger, len(pairs.smaller))
    return dots / (lengths[pairs.smaller] * lengths[pairs.larger])


def _difference(cosines: np.ndarray) -> np.ndarray:
    return np.maximum(1 - cosines / _AGREEMENT, 0)


def _gap_cost(hours: np.ndarray) -> np.ndarray:
    return _GAP_COST * np.log1p(hours / 6)
