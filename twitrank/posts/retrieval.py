"""Picks a capped set of posts worth ranking for some words."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from twitrank.posts import index
from twitrank.posts.frequencies import corpus_frequencies


def retrieve(
    terms: Sequence[str],
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    platform: str = "",
    language: str = "",
    limit: int = 1000,
) -> list[int]:
    """Keys of posts with all the terms, then of those that lack ever more of the common ones."""
    counts = corpus_frequencies().count(terms)
    rarest_first = sorted((term for term in counts if counts[term]), key=counts.__getitem__)
    find = partial(index.find, since=since, until=until, platform=platform, language=language, limit=limit)
    steps = [rarest_first[:size] for size in range(len(rarest_first), 0, -1)] + [[term] for term in rarest_first[1:]]
    found: dict[int, None] = {}
    for required in steps:
        found.update(dict.fromkeys(find(required)))
        if len(found) >= limit:
            break
    return list(found)[:limit]
