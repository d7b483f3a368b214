"""How many posts have each token. Common tokens are estimated from a sample, so storing a post costs nothing here."""

import math
from collections import Counter
from collections.abc import Iterable

from django.db.models import F

from twitrank.posts import index
from twitrank.posts.keys import SERIAL_MASK
from twitrank.posts.models import Post, Tally
from twitrank.text.tokens import is_prefix_term

_SAMPLE_SIZE = 20_000
_TRUSTED_SAMPLE_COUNT = 30
_MAX_EXACT_COUNT = 5_000


class Frequencies:
    def __init__(self, tally: Tally) -> None:
        self.total, self.serial = tally.posts, tally.serial
        self.stride = max(1, round(self.total / _SAMPLE_SIZE))
        sampled = Post.objects.alias(turn=F("pk").bitand(SERIAL_MASK) % self.stride).filter(turn=0).values("pk")
        self.sample: Counter[str] = Counter()
        for tokens in Post.objects.filter(pk__in=sampled).values_list("tokens", flat=True):
            self.sample.update(set(tokens.split()))

    def estimate(self, token: str) -> int:
        return self.sample.get(token, 0) * self.stride

    def count(self, terms: Iterable[str]) -> dict[str, int]:
        """For a query's few terms: rare ones, which a sample misses, are counted in the index."""
        return {
            term: self.estimate(term)
            if self.sample[term] >= _TRUSTED_SAMPLE_COUNT and not is_prefix_term(term)
            else len(index.find([term], limit=_MAX_EXACT_COUNT))
            for term in terms
        }

    def idf(self, token: str) -> float:
        return math.log((self.total + 1) / (self.estimate(token) + 0.5 * self.stride))


_cached: list[Frequencies] = []


def corpus_frequencies() -> Frequencies:
    """Sampled again once the store has changed by a tenth."""
    tally = Tally.current()
    if (
        not _cached
        or max(abs(tally.serial - _cached[0].serial), abs(tally.posts - _cached[0].total)) * 10 > tally.posts
    ):
        _cached[:] = [Frequencies(tally)]
    return _cached[0]


def forget_frequencies() -> None:
    _cached.clear()
