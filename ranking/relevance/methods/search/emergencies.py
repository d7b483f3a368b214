"""What kind of emergency posts tell of, if any. They are given as their tokens."""

from collections.abc import Sequence
from functools import cache

from twitrank.text.tokens import query_terms
from twitrank.text.word_lists import lines_of

_HARM = "attack killed injured evacuate 死亡 遇难 受伤 疏散 疫情"  # of no one kind
_LEAST_TELLING = 0.2  # of the posts
_POSTS_READ = 100


@cache
def _kinds() -> dict[str, str]:
    """By term."""
    lines = (line.partition(":") for line in lines_of("happenings.txt"))
    return dict.fromkeys(query_terms(_HARM), "") | {
        term: kind for kind, _, words in lines for term in query_terms(words)
    }


def tell_of_an_emergency(posts: Sequence[str]) -> bool:
    """Any subject has busier days. Only in a flood or a shooting does what a post reports outweigh how it matches."""
    read, terms = posts[:: 1 + len(posts) // _POSTS_READ], _kinds().keys()
    return sum(not terms.isdisjoint(tokens.split()) for tokens in read) >= _LEAST_TELLING * len(read)


def first_kind(tokens: str) -> str:
    """A typhoon that brings floods is a storm. Empty where no kind is named."""
    return next(filter(None, map(_kinds().get, tokens.split())), "")
