"""The nine signals of the TwitRank paper, in the order of its table. Counts and times are logged."""

import numpy as np

from ranking.relevance.methods.signals.candidates import CandidateSet, Columns
from twitrank.text.places import nearness

NINE = ("length", "keywords", "reposts", "nearness", "time", "followers", "following", "statuses", "favourites")
_COUNTS = ("reposts", "followers", "following", "statuses", "favourites")


def published_signals(candidates: CandidateSet) -> Columns:
    query = candidates.query
    reference = query.event_time or query.query_time
    origin = reference.timestamp() / 3600 if reference else np.fmax.reduce(candidates.hours)
    return {
        "length": np.log1p([len(post.text) for post in candidates.posts]),
        "keywords": (candidates.term_counts > 0).sum(axis=1) / max(len(candidates.terms), 1),
        "nearness": np.array(
            [nearness(post.author_location, query.place) if query.place else None for post in candidates.posts], float
        ),
        "time": np.log1p(abs(candidates.hours - origin)),
        **{name: np.log1p(candidates.numbers(name).clip(0)) for name in _COUNTS},
    }
