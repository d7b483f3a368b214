"""Picks a capped set of posts worth ranking: those with the most of the words, rare ones counting more."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate

from twitrank.posts import index
from twitrank.posts.frequencies import corpus_frequencies

# After posts with every word come those with these shares of the words' weight, and last those with any word.
_SHARES = (0.7, 0.45, 0.28)
_MAX_COMBINED_TERMS = 5  # five terms make at most ten combinations a share
_MAX_TERMS = 16
_COUNTED_EXACTLY = 200
_RARE_PART = 5  # the rarest terms may fill a fifth of the limit

Group = tuple[str, ...]


def _post_counts(terms: Sequence[str]) -> dict[str, int]:
    """Rarest first, without the terms that no post has. Those that the sample missed are counted in the index."""
    corpus = corpus_frequencies()
    counts = {term: corpus.estimate(term) or len(index.find([term], limit=_COUNTED_EXACTLY)) for term in terms}
    return {term: counts[term] for term in sorted(counts, key=counts.__getitem__) if counts[term]}


def _groups_weighing(weights: list[tuple[str, float]], needed: float) -> Iterator[Group]:
    """The smallest groups of terms, heaviest first, whose weights add up to `needed`."""
    for position, (term, weight) in enumerate(weights):
        if weight >= needed:
            yield (term,)
        else:
            yield from ((term, *rest) for rest in _groups_weighing(weights[position + 1 :], needed - weight))


def _tiers(terms: Sequence[str], limit: int) -> list[tuple[Group, ...]]:
    """Ever looser demands, each a choice of groups of terms."""
    counts = _post_counts(terms)
    present = list(counts)
    if not present:
        return []
    # The rarest terms bring so few posts that all are taken, which leaves the combinations to the others.
    few = sum(posts <= limit // _RARE_PART for posts in accumulate(counts.values()))
    rare = [(term,) for term in present[:few]]
    total = max(corpus_frequencies().total, *counts.values())
    weights = [(term, math.log(1 + total / counts[term])) for term in present[few : few + _MAX_COMBINED_TERMS]]
    whole = sum(weight for _, weight in weights)
    partial = [(*rare, *_groups_weighing(weights, share * whole)) for share in _SHARES]
    return list(dict.fromkeys([(tuple(present),), *partial, tuple((term,) for term in present[:_MAX_TERMS])]))


def retrieve(
    terms: Sequence[str],
    *,
    phrases: Sequence[Sequence[str]] = (),
    excluded: Sequence[Sequence[str]] = (),
    scope: index.Scope = index.EVERYWHERE,
    limit: int = 1000,
    closest_only: bool = False,
) -> list[int]:
    """Keys of posts with all the terms, then of those that lack ever more of them. Each tier comes newest first.

    Every post has all the `phrases` and none of the `excluded`. `closest_only` stops at the first tier with a post.
    """
    in_phrases = {token for phrase in phrases for token in phrase}
    tiers = _tiers([term for term in terms if term not in in_phrases], limit)
    found: dict[int, None] = {}
    for groups in [*tiers, ()] if phrases or not terms else tiers:
        keys = index.find(phrases, groups, excluded, scope=scope, limit=limit)
        found.update(dict.fromkeys(keys))
        if len(found) >= limit or (found and closest_only):
            break
    return list(found)[:limit]
