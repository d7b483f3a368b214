"""Which meanings earn high grades: kernel ridge regression on sentence vectors.

It does for "three killed" and "death toll rises" what word weights do for one spelling. It is for focused queries,
where the question is which posts are informative.
"""

from collections.abc import Sequence

import numpy as np

from ranking.learning.learners.kernel_ridge import KernelRidge, NormalEquations
from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.rankers.word_weights import INNER_FOLDS, balancing_weight
from ranking.relevance.methods.signals import Signals

_FREQUENCY = 1.6
_PENALTY = 10


def meaning_scores(model: KernelRidge, signals: Signals) -> np.ndarray:
    """NaN for a post without a vector, and for all posts if no focused query was graded."""
    if signals.vectors is None or not model.directions.size:
        return np.full(len(signals), np.nan, np.float32)
    return np.where(signals.vectors.any(axis=1), model.predict(signals.vectors), np.nan)


def fit_meaning(examples: Sequence[Example]) -> tuple[KernelRidge, list[np.ndarray]]:
    """The model, and each example's scores by one that was learned without it."""
    widths = [example.signals.vectors.shape[1] for example in examples if example.signals.vectors is not None]
    untrained = KernelRidge.untrained(max(widths, default=0), _FREQUENCY)
    if not widths:
        return untrained, [meaning_scores(untrained, example.signals) for example in examples]

    folds = [_equations(untrained, examples[fold::INNER_FOLDS]) for fold in range(INNER_FOLDS)]
    without = [untrained.fitted_to((other for other in folds if other is not fold), _PENALTY) for fold in folds]
    held_out = [meaning_scores(without[index % INNER_FOLDS], each.signals) for index, each in enumerate(examples)]
    return untrained.fitted_to(folds, _PENALTY), held_out


def _equations(model: KernelRidge, examples: Sequence[Example]) -> NormalEquations:
    equations = NormalEquations()
    for example in examples:
        if (vectors := example.signals.vectors) is None:
            continue
        known = example.graded[vectors[example.graded].any(axis=1)]
        if len(known):
            equations.add_group(model.features(vectors[known]), example.grades[known], balancing_weight(len(known)))
    return equations
