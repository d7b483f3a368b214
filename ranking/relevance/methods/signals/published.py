"""The nine signals of the TwitRank paper, in the order of its table. Counts and times are logged."""

import numpy as np

from ranking.relevance.methods.signals.pool import Columns, Pool
from twitrank.text.places import nearness

NINE = ("length", "keywords", "reposts", "nearness", "time", "followers", "following", "statuses", "favourites")
_COUNTS = ("reposts", "followers", "following", "statuses", "favourites")


def published_signals(pool: Pool) -> Columns:
    query = pool.query
    reference = query.event_time or query.query_time
    origin = reference.timestamp() / 3600 if reference else np.fmax.reduce(pool.hours)
    return {
        "length": np.log1p([len(post.text) for post in pool.posts]),
        "keywords": (pool.term_counts > 0).sum(axis=1) / max(len(pool.terms), 1),
        "nearness": np.array(
            [nearness(post.author_location, query.place) if query.place else None for post in pool.posts], float
        ),
        "time": np.log1p(abs(pool.hours - origin)),
        **{name: np.log1p(pool.numbers(name).clip(0)) for name in _COUNTS},
    }
