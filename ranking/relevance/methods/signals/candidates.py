"""One query's posts, read once for all the signals."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from operator import attrgetter
from urllib.parse import unquote

import numpy as np

from ranking.learning.features.terms import TermMatrix, Tokens, UnitVectors, term_keys
from ranking.relevance.methods.records import CandidatePost, CorpusSample, QueryContext
from twitrank.text.idf import idf
from twitrank.text.terms import needle
from twitrank.text.tokens import STOP_WORDS, URL, query_terms, token_string

Columns = dict[str, np.ndarray]

_MOST_TERMS = 24
# Search words are matched in the whole post. Likeness and wording read only its start, which bounds their cost.
_LEAD_CHARACTERS = 240
_STOP_KEYS = np.sort(term_keys(STOP_WORDS))
_LINK_WORD = re.compile(r"[^\W\d_]{2,}")
_PAGE_ENDING = re.compile(r"\.(?:s?html?|php|aspx?)$")
_LONGEST_LINK = 400
_FEWEST_LINK_WORDS = 3
_COMPARED_ONE_BY_ONE = 10


def link_words(link: str) -> str:
    """The headline that news sites spell out in a link's path, or "" for a link without one."""
    path = unquote(link[:_LONGEST_LINK].partition("?")[0].partition("://")[2].partition("/")[2])
    words = max(map(_LINK_WORD.findall, _PAGE_ENDING.sub("", path).split("/")), key=len)
    return " ".join(words) if len(words) >= _FEWEST_LINK_WORDS else ""


@lru_cache(maxsize=5_000)
def _link_tokens(link: str) -> str:
    return token_string(link_words(link))


def is_among(keys: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """As `np.isin`, which would sort the keys, for a short list that is sorted already."""
    if len(ordered) <= _COMPARED_ONE_BY_ONE:
        return (ordered[:, None] == keys).any(axis=0)
    return ordered.take(ordered.searchsorted(keys), mode="clip") == keys


def group_sizes(labels: Iterable[Hashable]) -> np.ndarray:
    """For each label, how many are equal to it. A label that is None stands alone."""
    labels = list(labels)
    counts = Counter(labels)
    counts[None] = 1
    return np.array([counts[label] for label in labels], float)


class CandidateSet:
    def __init__(self, query: QueryContext, posts: Sequence[CandidatePost], corpus: CorpusSample) -> None:
        self.query, self.posts, self.corpus, self.size = query, posts, corpus, len(posts)
        self.terms = query_terms(query.words)[:_MOST_TERMS]
        self.needles = [needle([term]) for term in self.terms]
        self.token_strings = [f" {post.tokens} " for post in posts]

    def subset(self, indices: Iterable[int]) -> "CandidateSet":
        return CandidateSet(self.query, [self.posts[index] for index in indices], self.corpus)

    def numbers(self, field: str) -> np.ndarray:
        """NaN where a post does not say."""
        return np.array(list(map(attrgetter(field), self.posts)), float)

    def occurrences(self, needles: Sequence[str], strings: Sequence[str]) -> np.ndarray:
        """posts × needles."""
        return np.array([[s.count(wanted) for s in strings] for wanted in needles], float).reshape(-1, self.size).T

    def holds(self, needles: Sequence[str]) -> np.ndarray:
        """posts × needles."""
        held = [[wanted in tokens for tokens in self.token_strings] for wanted in needles]
        return np.array(held, bool).reshape(len(needles), self.size).T

    @cached_property
    def texts(self) -> list[str]:
        return [URL.sub("", post.text) if "/" in post.text else post.text for post in self.posts]

    @cached_property
    def term_counts(self) -> np.ndarray:
        return self.occurrences(self.needles, self.token_strings)

    @cached_property
    def term_idf(self) -> np.ndarray:
        holding = np.array([self.corpus.counts[term] for term in self.terms], float)
        return idf(holding, np.maximum(self.corpus.size, holding))  # the size is an estimate, and may be the smaller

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
    def is_searched(self) -> np.ndarray:
        """For each of `tokens`."""
        return is_among(self.tokens.keys, self._term_keys)

    @cached_property
    def _term_keys(self) -> np.ndarray:
        return np.sort(term_keys(self.terms))

    @cached_property
    def matrix(self) -> TermMatrix:
        """The terms of each post and of its link."""
        links = Tokens(self.link_strings)
        rows, keys = np.r_[self.tokens.rows, links.rows], np.r_[self.tokens.keys, links.keys]
        return TermMatrix.of_tokens(self.size, rows, keys)

    @cached_property
    def sample_counts(self) -> np.ndarray:
        return self.corpus.by_key.get(self.matrix.keys)

    @cached_property
    def idf(self) -> np.ndarray:
        return idf(self.sample_counts, self.corpus.size)

    @cached_property
    def is_stop_word(self) -> np.ndarray:
        return is_among(self.matrix.keys, _STOP_KEYS)

    @cached_property
    def whole(self) -> UnitVectors:
        return UnitVectors(self.matrix, self.idf * ~self.is_stop_word)

    @cached_property
    def context(self) -> UnitVectors:
        """What posts say besides the search words."""
        searched = is_among(self.matrix.keys, self._term_keys)
        return UnitVectors(self.matrix, self.idf * ~self.is_stop_word * ~searched)
