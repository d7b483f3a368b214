"""Word weights, learned across queries by ridge regression.

There are three sets: for being on topic among candidates that mostly are not, for being on topic among focused ones,
and for being informative once on topic.
"""

from collections.abc import Sequence

import numpy as np

from ranking.learning.features.terms import TermTable
from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.signals.reasons import WORDING
from ranking.relevance.methods.signals.word_features import word_scores

NO_WORDS = TermTable(np.zeros(0, np.uint64), np.zeros((0, len(WORDING)), np.float32))

_PENALTY = 1.5
_PENALTY_FROM_PRIOR = 4  # learned weights deserve more trust than zeros
_SMALLEST_SHARE = 0.1
_FEWEST_QUERIES = 2  # a word that only one query has says something about that event, and nothing about the next
INNER_FOLDS = 3
_MOST_WORDS = 100_000
_USUAL_GRADES, _FEWEST_GRADES = 500, 100  # of a query; one with fewer is weighed as if it had these
_LEAST_FOCUS = 0.2  # every query says something of what is informative


def fit_word_weights(examples: Sequence[Example], prior: TermTable) -> tuple[TermTable, list[np.ndarray]]:
    """The weights, and each example's scores by weights that were learned without it.

    Scores on its own training data would flatter the wording, and the ranker would trust it too much.
    """
    table = _GradedWords(examples, prior)
    folds = np.arange(len(examples)) % INNER_FOLDS
    without = [table.solve(folds != fold) for fold in range(min(INNER_FOLDS, len(examples)))]
    held_out = [word_scores(each.signals.words, without[fold]) for each, fold in zip(examples, folds, strict=True)]
    return table.solve(np.ones(len(examples), bool)), held_out


def balancing_weight(grades: np.ndarray | int) -> np.ndarray:
    """For each grade of a query that has this many, so that a query four times the size counts only double."""
    return np.sqrt(_USUAL_GRADES / np.maximum(grades, _FEWEST_GRADES))


def strongest(words: TermTable, most: int) -> TermTable:
    kept = np.sort(np.argsort(-abs(words.values).max(axis=1), kind="stable")[:most])
    return TermTable(words.keys[kept], words.values[kept])


class _GradedWords:
    """The graded posts × the features that several queries share. Web processes never build one, nor load SciPy."""

    def __init__(self, examples: Sequence[Example], prior: TermTable) -> None:
        from scipy import sparse

        from ranking.learning.features.matrices import renumbered

        blocks = []
        for example in examples:
            words = example.signals.words
            block = words.to_scipy()[example.graded]
            blocks.append((block, words.keys, np.bincount(block.indices, minlength=len(words.keys)) > 0))
        keys, counts = np.unique(np.concatenate([keys[used] for _, keys, used in blocks]), return_counts=True)
        self.keys = np.union1d(keys[counts >= _FEWEST_QUERIES], prior.keys)
        self.prior = prior.get(self.keys)

        numbering = TermTable(self.keys, np.arange(1, len(self.keys) + 1))
        shared_blocks, self.columns_used = [], []
        for block, keys, used in blocks:
            columns = numbering.get(keys).astype(np.int32) - 1  # -1 for a feature that is left out
            shared_blocks.append(renumbered(block, columns[block.indices], len(self.keys)))
            self.columns_used.append(columns[used & (columns >= 0)])
        self.matrix = sparse.vstack(shared_blocks, "csr")
        self.queries = np.repeat(np.arange(len(examples)), [len(example.graded) for example in examples])
        self.focus = np.array([example.signals.focus for example in examples])[self.queries]
        self.grades = np.concatenate([example.grades[example.graded] for example in examples])
        self.weights = np.concatenate([example.weights for example in examples])

    def solve(self, chosen: np.ndarray) -> TermTable:
        """From the queries that a mask chooses."""
        holders = np.zeros(len(self.keys), int)
        for query in np.flatnonzero(chosen):
            holders[self.columns_used[query]] += 1
        free, rows, on_topic = holders >= _FEWEST_QUERIES, chosen[self.queries], self.grades > 0
        problems = (
            (rows * (1 - self.focus), on_topic),
            (rows * self.focus, on_topic),
            (rows * on_topic * self.focus.clip(_LEAST_FOCUS), self.grades),
        )
        weights = [self._ridge(*problem, free, prior) for problem, prior in zip(problems, self.prior.T, strict=True)]
        return strongest(TermTable(self.keys, np.column_stack(weights)), _MOST_WORDS)

    def _ridge(self, shares: np.ndarray, targets: np.ndarray, free: np.ndarray, prior: np.ndarray) -> np.ndarray:
        """Least squares on differences within each query, drawn towards the prior. `shares` weigh the posts."""
        from ranking.learning.learners.linear import fit_ridge_within_groups

        rows = shares > _SMALLEST_SHARE
        if not rows.any() or not free.any():
            return prior
        matrix, queries, posts = self.matrix[rows], self.queries[rows], self.weights[rows]
        sizes = np.bincount(queries, posts)[queries]
        return prior + fit_ridge_within_groups(
            matrix,
            targets[rows] - matrix @ prior,
            queries,
            weights=posts * shares[rows] * balancing_weight(sizes),
            weights_in_means=posts,
            penalty=_PENALTY_FROM_PRIOR if prior.any() else _PENALTY,
            free=free,
        )
