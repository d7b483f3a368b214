"""The weights of the signals: how they are fitted, and how they are saved.

There are two rows: for queries whose candidates are mostly off topic, and for those mostly on it. Focus blends them.
"""

from collections.abc import Sequence

import numpy as np

from ranking.learning.learners.ordinal import GradedRows, fit_ordinal
from ranking.learning.model_format import Saved, UnreadableModel
from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.signals.reasons import GROUP_OF
from twitrank.core.translation import gettext

# How firmly weights are held to the prior, per standard deviation of a signal. A grade pulls with about 0.3.
_STRENGTH, _STRENGTH_IF_LEARNED = 500, 2000
_SMALLEST_SPREAD = 0.02
_TOPICAL = {"match", "feedback", "burst", "time", "meaning"}
_CARRIED_OVER = 0.7


def fit_weights(
    examples: Sequence[Example], values: Sequence[np.ndarray], names: Sequence[str], prior: np.ndarray
) -> np.ndarray:
    """From `prior`, and held to it. `values` are each example's centred signals, and `names` their columns."""
    queries = [
        GradedRows(rows[example.graded], example.grades[example.graded], example.weights, example.signals.focus)
        for example, rows in zip(examples, values, strict=True)
        if example.has_varied_grades
    ]
    return fit_ordinal(queries, prior, _penalty(values, names, prior)) if queries else prior


def _penalty(values: Sequence[np.ndarray], names: Sequence[str], prior: np.ndarray) -> np.ndarray:
    """The precision of a Gaussian prior on the change to both rows of weights.

    Taste carries over from one kind of query to the other, so those changes are correlated. Evidence of being on topic
    does not: graders of posts that are all on topic must not teach the search page that the words hardly matter.
    """
    variance = sum((rows**2).sum(axis=0, dtype=float) for rows in values) / sum(map(len, values))
    # The untrained ranker has a single weight, which is a guess.
    learned = prior.any(axis=0) & (np.count_nonzero(prior[0]) > 1)
    strength = np.where(learned, _STRENGTH_IF_LEARNED, _STRENGTH) * (variance + _SMALLEST_SPREAD**2)
    correlation = np.array([0 if GROUP_OF[name].name in _TOPICAL else _CARRIED_OVER for name in names])
    own = np.diag(strength / (1 - correlation**2))
    return np.block([[own, -correlation * own], [-correlation * own, own]])


def save_weights(weights: np.ndarray, names: Sequence[str]) -> Saved:
    return dict(zip(names, weights.T.tolist(), strict=True))


def load_weights(saved: Saved, names: Sequence[str]) -> np.ndarray:
    """A signal that is newer than the model weighs nothing."""
    if unknown := saved.keys() - names:
        raise UnreadableModel(
            gettext("it weighs the signal {unknown!r}, which this TwitRank does not have", unknown=min(unknown))
        )
    weights = np.array([saved.get(name, (0, 0)) for name in names], float).reshape(len(names), 2).T
    if not np.isfinite(weights).all():
        raise UnreadableModel(gettext("one of its weights is not a number"))
    return weights
