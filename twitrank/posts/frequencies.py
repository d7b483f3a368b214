"""How many posts have each token, and how posts spread over time: estimated from a sample, so storing costs nothing."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from typing import NamedTuple

from django.db.models import F

from twitrank.core.caching import Cache
from twitrank.core.sql import select
from twitrank.posts.keys import SERIAL_MASK
from twitrank.posts.models import Post
from twitrank.text.tokens import UNSPACED, token_string

_SAMPLE_SIZE = 20_000
_STALE_SHARE = 0.1
_CHARACTER = re.compile(f"[{UNSPACED}]")
_INSIDE_A_SENTENCE = re.compile(r" (?<=[a-z,] )([A-Za-z]{2,40})\b")
_CASE_SAMPLE = 300  # characters of each post
_FEWEST_WITH_CAPITALS = 0.1  # of the posts


class _Store(NamedTuple):
    serial: int
    posts: int


class Frequencies:
    """`sample` counts tokens and single Chinese characters in every `stride`th post.

    `capitalised` and `lower_case` count how each token is written inside a sentence, which tells names from words.
    """

    def __init__(self, state: _Store) -> None:
        self.total, self.serial = state.posts, state.serial
        self.stride = max(1, round(self.total / _SAMPLE_SIZE))
        sampled = Post.objects.alias(turn=F("pk").bitand(SERIAL_MASK) % self.stride).filter(turn=0).values("pk")
        self.sample: Counter[str] = Counter()
        self._keys: list[int] = []
        written, with_capitals = Counter[str](), 0
        for key, tokens, text in Post.objects.filter(pk__in=sampled).values_list("pk", "tokens", "text").iterator():
            characters = [] if tokens.isascii() else _CHARACTER.findall(tokens)
            self.sample.update({*tokens.split(), *characters})
            self._keys.append(key)
            if not text.islower():  # some people use no capitals at all
                with_capitals += 1
                written.update(_INSIDE_A_SENTENCE.findall(text, 0, _CASE_SAMPLE))
        self._keys.sort()
        self.capitalised: Counter[str] = Counter()
        self.lower_case: Counter[str] = Counter()
        for word, uses in written.items():
            (self.lower_case if word.islower() else self.capitalised)[token_string(word.lower())] += uses
        if with_capitals < _FEWEST_WITH_CAPITALS * len(self._keys):
            self.lower_case.clear()  # a collection that was put into lower case says nothing of names

    def estimate(self, token: str) -> int:
        return self.sample.get(token, 0) * self.stride

    def between(self, low: int, high: int) -> int:
        """About how many posts have keys in this range."""
        return max(bisect_right(self._keys, high) - bisect_left(self._keys, low), 0) * self.stride

    def key_before(self, key: int, posts: int) -> int:
        """The key about that many posts earlier, or 0 if there are not so many."""
        index = bisect_right(self._keys, key) - posts // self.stride - 1
        return self._keys[index] if index > 0 else 0

    def is_stale(self, state: _Store) -> bool:
        changed = max(state.serial - self.serial, abs(state.posts - self.total))
        return changed > _STALE_SHARE * state.posts


_frequencies: Cache[Frequencies] = Cache(serve_stale=True)


def corpus_frequencies() -> Frequencies:
    """Sampled again once the store has changed by a tenth. Other threads use the old sample meanwhile."""
    rows = select("SELECT serial, posts FROM posts_storestate")  # plain SQL, since a search asks several times
    state = _Store(*rows[0]) if rows else _Store(0, 0)
    return _frequencies.get(None, lambda: Frequencies(state), lambda kept: not kept.is_stale(state))
