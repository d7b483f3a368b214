"""Likeness in meaning, from sentence vectors of the query and the posts."""

from typing import NamedTuple

import numpy as np

from ranking.learning.numeric import standardise
from ranking.relevance.methods.signals.candidates import Columns
from ranking.relevance.methods.signals.feedback import log_rank

_DEPTHS = (5, 20, 60)
_NEIGHBOURS = 300
_FEW_BEST, _MANY_BEST = 20, 100
_CLOSE = 0.6
_SHARPNESS = 12


class Meaning(NamedTuple):
    """Unit vectors. A post that has none has a row of zeros."""

    query: np.ndarray
    posts: np.ndarray

    @property
    def known(self) -> np.ndarray:
        return np.asarray(self.posts.any(axis=1))


def semantic_signals(meaning: Meaning, first_pass: np.ndarray) -> Columns:
    """A post without a vector gets the values that are usual for posts that match as well as it does."""
    known = meaning.known
    found = _similarities(meaning.query, meaning.posts[known], first_pass[known])
    basis = np.column_stack([np.ones(len(known)), first_pass])
    values = np.column_stack(list(found.values()))
    filled = basis @ np.linalg.lstsq(basis[known], values)[0]
    filled[known] = values
    return dict(zip(found, filled.T, strict=True))


def _similarities(query: np.ndarray, posts: np.ndarray, first_pass: np.ndarray) -> Columns:
    to_query = posts @ query
    blend = standardise(first_pass) + standardise(to_query)
    order = np.argsort(-blend, kind="stable")
    mean = posts.mean(axis=0)
    found = {"means_query": to_query, "means_query_standardised": standardise(to_query), "means_all": posts @ mean}
    for depth in _DEPTHS:
        centre = posts[order[:depth]].mean(axis=0)
        found[f"means_best_{depth}"] = posts @ _unit(centre)
        found[f"means_best_not_all_{depth}"] = posts @ _unit(centre - mean)

    best = order[:_NEIGHBOURS]
    to_best = posts @ posts[best].T
    to_best[best, np.arange(len(best))] = 0
    closeness = np.exp(_SHARPNESS * to_best)
    return found | {
        "means_best_standardised": standardise(found["means_best_20"]),
        "means_one_of_best": to_best[:, :_FEW_BEST].max(axis=1),
        "means_many_of_best": np.log1p((to_best[:, :_MANY_BEST] > _CLOSE).sum(axis=1)),
        "neighbours_match": closeness @ blend[best] / closeness.sum(axis=1),
        "match_and_meaning": blend,
        "match_and_meaning_rank": log_rank(blend),
    }


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) + 1e-4)
