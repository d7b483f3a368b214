"""What groups of posts say, where, when and of what kind of happening: one row a group, so that rows add up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ranking.news.methods.common_terms import usual_shares
from ranking.news.methods.story_posts import StoryPost
from twitrank.text.happenings import kinds
from twitrank.text.likeness import presence_of
from twitrank.text.vectors import tf_idf

_RAREST_SHARE = 1e-4
_RARITY_POWER = 1.8
_SLIGHTEST_WEIGHT = 0.04  # lighter words would pair every post with every other, and tell nothing
_COPY_WEIGHT = 0.1
_IMAGINED_POSTS = 100
_HAPPENING_SHARE = 0.35  # of a word's posts; if so many tell a kind of happening, the word is part of one
_SIGNATURE_POSTS = 8
_SIGNATURE_SHARE = 0.7


@dataclass
class Profiles:
    words: csr_array  # the sum of the posts' unit vectors
    countries: csr_array  # how many of the posts name each
    regions: csr_array
    kinds: np.ndarray
    telling: np.ndarray  # how many name any country, any region, and any kind
    terms: np.ndarray  # how many the posts have in all
    size: np.ndarray
    first: np.ndarray  # in hours
    last: np.ndarray

    def __len__(self) -> int:
        return len(self.size)

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    def summed(self, groups: np.ndarray, weights: np.ndarray | None = None) -> Self:
        """`groups` has a number for each row, and leaves none out from 0 to the highest."""
        rows = np.arange(len(groups))
        adding = csr_array((np.ones(len(rows)) if weights is None else weights, (groups, rows)))
        first, last = np.full(adding.shape[0], np.inf), np.full(adding.shape[0], -np.inf)
        np.minimum.at(first, groups, self.first)
        np.maximum.at(last, groups, self.last)
        counts = self.words, self.countries, self.regions, self.kinds, self.telling, self.terms, self.size
        words, countries, regions, told, telling, terms, size = (adding @ each for each in counts)
        return type(self)(words, countries, regions, told, telling, terms, size, first, last)


def story_profiles(posts: Sequence[StoryPost], stories: np.ndarray, is_news: np.ndarray) -> tuple[Profiles, np.ndarray]:
    """The profiles of stories, given each post's by number, and the usual share of the term in each column of words.

    A story counts as the root of its posts, and copies for little, so that a viral one does not become its event.
    """
    presence, terms = presence_of([post.terms + post.tags for post in posts])
    places, numbers = presence_of([post.places for post in posts])
    countries, regions = places[:, numbers > 0], places[:, numbers < 0]
    told = (presence @ csr_array(kinds().of_terms(terms))).toarray() > 0
    telling = np.c_[np.diff(countries.indptr) > 0, np.diff(regions.indptr) > 0, told.any(axis=1)]
    is_original = np.array([post.wording == post.key for post in posts])

    usual = usual_shares()[terms]
    counted = np.flatnonzero(is_news & is_original)
    sample, authors = presence[counted], np.array([post.author for post in posts])[counted]
    shares = usual + _standing_shares(sample, telling[counted, 2]) ** 2 + _is_signature(sample, authors)
    words = tf_idf(presence, (-np.log(np.minimum(shares + _RAREST_SHARE, 0.99))) ** _RARITY_POWER)
    words.data[words.data < _SLIGHTEST_WEIGHT] = 0
    words.eliminate_zeros()

    hours = np.array([post.hours for post in posts])
    weights = np.where(is_original, 1, _COPY_WEIGHT)
    weights /= np.sqrt(np.bincount(stories, weights))[stories]
    lengths = np.diff(presence.indptr)
    of_posts = Profiles(words, countries, regions, told, telling, lengths, np.ones(len(posts)), hours, hours)
    return of_posts.summed(stories, weights), usual


def _standing_shares(presence: csr_array, tells_a_kind: np.ndarray) -> np.ndarray:
    """How common each term is here, apart from happenings: a town's name is in all of its news, whatever about."""
    holding = presence.sum(axis=0)
    standing = holding - (tells_a_kind @ presence) / _HAPPENING_SHARE
    return np.maximum(standing, 0) / (presence.shape[0] + _IMAGINED_POSTS)


def _is_signature(presence: csr_array, authors: np.ndarray) -> np.ndarray:
    """Whether one account puts the term in most of its posts, and others seldom use it."""
    signatures = np.zeros(presence.shape[1], bool)
    if len(known := np.flatnonzero(authors)):
        _, accounts, posts = np.unique(authors[known], return_inverse=True, return_counts=True)
        uses = (csr_array((np.ones(len(known)), (accounts, known)), (len(posts), len(authors))) @ presence).tocoo()
        needed = _SIGNATURE_SHARE * np.maximum(posts[uses.row], presence.sum(axis=0)[uses.col])
        signatures[uses.col[uses.data >= np.maximum(needed, _SIGNATURE_POSTS)]] = True
    return signatures
