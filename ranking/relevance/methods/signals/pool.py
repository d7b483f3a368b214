"""One query's posts, read once for all the signals."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from operator import attrgetter
from urllib.parse import unquote

import numpy as np

from ranking.relevance.methods.records import Corpus, PostRow, QueryContext
from ranking.relevance.methods.terms import TermMatrix, Tokens, term_keys
from twitrank.text.tokens import STOP_WORDS, URL, is_prefix_term, query_terms, token_string

Columns = dict[str, np.ndarray]

_MOST_TERMS = 24
# Search words are matched in the whole post. Likeness and wording read only its start, which bounds their cost.
_LEAD_CHARACTERS = 240
_STOP_KEYS = term_keys(STOP_WORDS)
_LINK_WORD = re.compile(r"[^\W\d_]{2,}")
_PAGE_ENDING = re.compile(r"\.(?:s?html?|php|aspx?)$")
_LONGEST_LINK = 400


def link_words(link: str) -> str:
    """The headline that news sites spell out in a link's path, or "" for a link without one."""
    path = unquote(link[:_LONGEST_LINK].partition("?")[0].partition("://")[2].partition("/")[2])
    words = max(map(_LINK_WORD.findall, _PAGE_ENDING.sub("", path).split("/")), key=len)
    return " ".join(words) if len(words) >= 3 else ""


@lru_cache(maxsize=5_000)
def _link_tokens(link: str) -> str:
    return token_string(link_words(link))


def standardise(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 1e-6)


def group_sizes(labels: Iterable[Hashable]) -> np.ndarray:
    """For each label, how many are equal to it. A label that is None stands alone."""
    labels = list(labels)
    counts = Counter(labels)
    counts[None] = 1
    return np.array([counts[label] for label in labels], float)


class Pool:
    def __init__(self, query: QueryContext, posts: Sequence[PostRow], corpus: Corpus) -> None:
        self.query, self.posts, self.corpus, self.size = query, posts, corpus, len(posts)
        self.terms = query_terms(query.words)[:_MOST_TERMS]
        # What to look for in a token string that has a space at each end.
        self.needles = [f" {term}" if is_prefix_term(term) else f" {term} " for term in self.terms]
        self.token_strings = [f" {post.tokens} " for post in posts]
        self.texts = [URL.sub("", post.text) if "/" in post.text else post.text for post in posts]

    def numbers(self, field: str) -> np.ndarray:
        """NaN where a post does not say."""
        return np.array(list(map(attrgetter(field), self.posts)), float)

    def occurrences(self, needles: Sequence[str], strings: Sequence[str]) -> np.ndarray:
        """posts × needles."""
        return np.array([[s.count(needle) for s in strings] for needle in needles], float).reshape(-1, self.size).T

    @cached_property
    def term_counts(self) -> np.ndarray:
        return self.occurrences(self.needles, self.token_strings)

    @cached_property
    def term_idf(self) -> np.ndarray:
        holding = np.array([self.corpus.counts[term] for term in self.terms], float)
        return np.log1p((np.maximum(self.corpus.size - holding, 0) + 0.5) / (holding + 0.5))

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.array([tokens.count(" ") - 1 for tokens in self.token_strings], float)

    @cached_property
    def hours(self) -> np.ndarray:
        return np.array([post.created_at.timestamp() / 3600 if post.dated else np.nan for post in self.posts])

    @cached_property
    def link_strings(self) -> list[str]:
        return [f" {_link_tokens(post.link)} " if post.link else "  " for post in self.posts]

    @cached_property
    def copies(self) -> np.ndarray:
        """How many posts here have the same words as each, itself included."""
        return group_sizes(post.tokens or None for post in self.posts)

    @cached_property
    def leads(self) -> list[str]:
        return [tokens[: tokens.rfind(" ", 0, _LEAD_CHARACTERS) + 1] for tokens in self.token_strings]

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self.leads)

    @cached_property
    def matrix(self) -> TermMatrix:
        """The terms of each post and of its link."""
        links = Tokens(self.link_strings)
        return TermMatrix(self.size, np.r_[self.tokens.rows, links.rows], np.r_[self.tokens.keys, links.keys])

    @cached_property
    def sample_counts(self) -> np.ndarray:
        return self.corpus.by_key.get(self.matrix.keys)

    @cached_property
    def idf(self) -> np.ndarray:
        return np.log((self.corpus.size + 1) / (self.sample_counts + 0.5))

    @cached_property
    def is_stop_word(self) -> np.ndarray:
        return np.isin(self.matrix.keys, _STOP_KEYS)

    @cached_property
    def whole(self) -> "Vectors":
        return Vectors(self.matrix, self.idf * ~self.is_stop_word)

    @cached_property
    def context(self) -> "Vectors":
        """What posts say besides the search words."""
        searched = np.isin(self.matrix.keys, term_keys(self.terms))
        return Vectors(self.matrix, self.idf * ~self.is_stop_word * ~searched)


class Vectors:
    """Posts as vectors of unit length, over the terms that have a weight."""

    def __init__(self, matrix: TermMatrix, term_weights: np.ndarray) -> None:
        values = term_weights[matrix.columns]
        squares = matrix.per_post(values**2)
        self.own_likeness = (squares > 0).astype(float)
        # A term that only one post holds adds to that post's length, and to no likeness.
        kept = (values > 0) & (matrix.per_term()[matrix.columns] > 1)
        self.size, self.rows = matrix.size, matrix.rows[kept]
        self.columns = np.cumsum(np.diff(matrix.columns[kept], prepend=-1) > 0) - 1
        self.values = values[kept] / np.sqrt(squares[self.rows])
        self.shared = np.bincount(self.rows, self.values**2, self.size)

    def total(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self.columns, self.values * weights[self.rows])

    def length(self, total: np.ndarray, weights: np.ndarray) -> float:
        return float(np.sqrt(total @ total + weights**2 @ (self.own_likeness - self.shared).clip(0)))

    def dot(self, total: np.ndarray) -> np.ndarray:
        return np.bincount(self.rows, self.values * total[self.columns], self.size)

    def likeness(self, weights: np.ndarray) -> np.ndarray:
        """Each post's cosine with the weighted sum of the others."""
        total = self.total(weights)
        return (self.dot(total) - weights * self.shared).clip(0) / (self.length(total, weights) + 1e-9)
