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

_COSINE_NEEDED = 0.27
_SIZE_COST = 0.015  # times the logarithm of the smaller's size: a wrong merge of two events cannot be mended
_LARGEST_LOG_SIZE = 4
_GAP_COST = 0.03  # times ln(1 + the gap in quarter days)
_ONE_WORD_COST = 0.6  # of the cosine that the weightiest shared word gives
_ONE_WORD_HOURS = 48  # across this gap, that word counts for nothing: it may be the name of a town

# Long posts say much besides, so two on one matter share less of their words. Chinese ones have many terms.
_LENGTH_ALLOWANCE, _SHORT_POST, _LONG_POST = 0.2, 40, 75  # in terms
_LENGTH_HOURS = 96  # across this gap, nothing is allowed

_SAME_KIND, _SAME_PLACE, _SAME_KIND_AND_PLACE = 0.08, 0.02, 0.08
_OTHER_KIND, _OTHER_COUNTRY, _OTHER_REGION, _OTHER_NAMES = 0.45, 0.25, 0.3, 0.3
_PEERS = 1.5  # so many times more between groups of a size: a large event may spread, but two alike are two
_AGREEMENT = 0.3  # the cosine of two groups' places, kinds or names, below which they begin to differ
_TELLING_SHARE = 0.3  # of a group's posts, for its place or kind to be sure
_NAME_SHARE = 1e-4  # of posts at large; a rarer word is taken for a name
_NAMING_SHARE = 0.25  # of a group's words by weight, for its names to be sure

_PULL = 0.045  # of a happening, times the logarithm of its size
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
        self.is_name = usual_shares < _NAME_SHARE
        self.size = np.maximum(groups.size, 1)
        self.log_size = np.log(self.size)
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
        words, gaps = _Overlap(self.groups.words, pairs), self._gaps(pairs)
        setting, alike = self._setting(pairs)
        # How far the larger is a happening that the smaller can be expected to be about.
        expected = self.sure[larger, 2] * (self.crisis + (1 - self.crisis) * alike)
        own_words = words.total(words.mine**2 * words.counts / self.uses[words.columns])
        pull = _PULL * np.minimum(self.log_size[larger], _LARGEST_LOG_SIZE) + _OWN_WORDS_PULL * own_words
        pull *= expected / self.groups.size[smaller] ** _PULL_FADING

        doubt = _ONE_WORD_COST * (1 - expected) / np.sqrt(self.size[larger]) + np.minimum(gaps / _ONE_WORD_HOURS, 1)
        costs = (
            doubt * words.largest_product()
            + _OTHER_NAMES * self._name_difference(words, pairs) / self.size[larger]
            + _SIZE_COST * np.minimum(self.log_size[smaller], _LARGEST_LOG_SIZE)
            + _gap_cost(gaps)
        )
        return words.cosines() + setting + pull + self._allowance(pairs, gaps) - costs - _COSINE_NEEDED

    def _allowance(self, pairs: Pairs, gaps: np.ndarray) -> np.ndarray:
        """For the length of their posts. It fades as the smaller grows, since the asides then cancel out."""
        lengths = self.groups.terms / self.groups.size
        shorter = np.minimum(lengths[pairs.smaller], lengths[pairs.larger])
        allowance = np.interp(shorter, [_SHORT_POST, _LONG_POST], [0, _LENGTH_ALLOWANCE])
        return allowance * np.maximum(1 - gaps / _LENGTH_HOURS, 0) / np.sqrt(self.size[pairs.smaller])

    def _setting(self, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        """What places and kinds add to the fit; and from 0 to 1, how far the smaller tells the larger's."""
        in_country, in_region, of_a_kind = (self.sure[pairs.smaller] * self.sure[pairs.larger]).T
        country, region = (_Overlap(places, pairs).cosines() for places in (self.groups.countries, self.groups.regions))
        kind = self._kind_cosines(pairs)
        same_place = np.maximum(in_region * region, (1 - in_region) * in_country * country)
        agreement = _SAME_PLACE * same_place + of_a_kind * kind * (_SAME_KIND + _SAME_KIND_AND_PLACE * same_place)
        conflict = (
            _OTHER_KIND * of_a_kind * _difference(kind)
            + _OTHER_COUNTRY * in_country * _difference(country)
            + _OTHER_REGION * in_region * _difference(region)
        )
        conflict *= 1 + _PEERS * self.size[pairs.smaller] / self.size[pairs.larger]
        return agreement - conflict, self.sure[pairs.smaller, 2] * kind * (_KIND_ALONE + (1 - _KIND_ALONE) * same_place)

    def _name_difference(self, words: "_Overlap", pairs: Pairs) -> np.ndarray:
        """For places that no list has. It tells only between small groups: a large one's posts name many things."""
        naming = (self.groups.words.power(2) @ self.is_name + 1e-9) / self.lengths**2
        mine, theirs = naming[pairs.smaller], naming[pairs.larger]
        cosines = words.total(words.products * self.is_name[words.columns]) / np.sqrt(mine * theirs)
        return np.minimum(mine / _NAMING_SHARE, 1) * np.minimum(theirs / _NAMING_SHARE, 1) * _difference(cosines)

    def _gaps(self, pairs: Pairs) -> np.ndarray:
        first, last = self.groups.first, self.groups.last
        return np.maximum(first[pairs.smaller] - last[pairs.larger], first[pairs.larger] - last[pairs.smaller]).clip(0)

    def _kind_cosines(self, pairs: Pairs) -> np.ndarray:
        def dot(one: np.ndarray, other: np.ndarray) -> np.ndarray:
            return np.einsum("ij,ij->i", one @ kinds().likeness, other)

        one, other = self.groups.kinds[pairs.smaller], self.groups.kinds[pairs.larger]
        return dot(one, other) / np.sqrt(dot(one, one) * dot(other, other) + 1e-9)


class _Overlap:
    """Each entry of the smaller rows, beside the larger row's. Copying a large event's row for every pair is slow."""

    def __init__(self, matrix: csr_array, pairs: Pairs) -> None:
        entries, lengths = matrix[pairs.smaller].tocoo(), _lengths(matrix)
        self.pair, self.pair_count, self.columns = entries.row, len(pairs.smaller), entries.col
        self.counts = _values_at(matrix, pairs.larger[self.pair], self.columns)  # the larger's
        self.mine = entries.data / lengths[pairs.smaller][self.pair]
        self.products = self.mine * self.counts / lengths[pairs.larger][self.pair]

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.pair, values, self.pair_count)

    def cosines(self) -> np.ndarray:
        return self.total(self.products)

    def largest_product(self) -> np.ndarray:
        largest = np.zeros(self.pair_count)
        np.maximum.at(largest, self.pair, self.products)
        return largest


def _values_at(matrix: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`matrix[rows, columns]`, which would read through a large event's whole row for each."""
    matrix.sort_indices()
    height, width = matrix.shape
    cells = np.repeat(np.arange(height) * width, np.diff(matrix.indptr)) + matrix.indices
    wanted = rows.astype(np.int64) * width + columns
    places = cells.searchsorted(wanted).clip(max=matrix.nnz - 1)
    return matrix.data[places] * (cells[places] == wanted)


def _lengths(matrix: csr_array) -> np.ndarray:
    return np.sqrt(matrix.power(2).sum(axis=1) + 1e-9)


def _difference(cosines: np.ndarray) -> np.ndarray:
    return np.maximum(1 - cosines / _AGREEMENT, 0)


def _gap_cost(hours: np.ndarray) -> np.ndarray:
    return _GAP_COST * np.log1p(hours / 6)
