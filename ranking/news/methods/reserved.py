"""The posts that no version learns from, the starter included, so that any two can be compared on them."""

import zlib
from dataclasses import replace

import numpy as np

from ranking.news.methods.model import Corpus
from ranking.news.methods.posts import Posts

ONE_IN = 20
_FEWEST_TO_SPARE = 2000  # of outlets' posts


def is_reserved(posts: Posts) -> np.ndarray:
    """By their text, so that every site and every version agree. Saved models depend on this rule."""
    return np.array([zlib.crc32(text.encode(errors="replace")) % ONE_IN == 0 for text in posts.texts], bool)


def without_reserved(corpus: Corpus) -> Corpus:
    """Editors' marks and ratings stay: they are too few to spare, and are compared by cross-validation."""
    news, below, ordinary = (
        posts[~is_reserved(posts)] for posts in (corpus.news, corpus.below_the_cut, corpus.ordinary)
    )
    pa_scores = {account: score for account, score in corpus.pa_scores.items() if account in news.timelines}
    return replace(corpus, news=news, below_the_cut=below, ordinary=ordinary, pa_scores=pa_scores)


def can_spare_reserved(corpus: Corpus) -> bool:
    """Whether the corpus is large enough to do without them, and every expert keeps some posts."""
    keep_posts = set(corpus.news.accounts[~is_reserved(corpus.news)])
    return len(corpus.outlets) >= _FEWEST_TO_SPARE and keep_posts.issuperset(corpus.pa_scores)
