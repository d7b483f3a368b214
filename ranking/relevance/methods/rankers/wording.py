"""Word weights, learned across queries by ridge regression.

There are three sets: for being on topic in a pool that mostly is not, for being on topic in a focused pool, and for
being informative once on topic.
"""

from collections.abc import Sequence

import numpy as np

from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.signals.reasons import WORDING
from ranking.relevance.methods.terms import Lookup

NO_WORDS = Lookup(np.zeros(0, np.uint64), np.zeros((0, len(WORDING)), np.float32))

_PENALTY = 1.5
_PENALTY_FROM_PRIOR = 4  # learned weights deserve more trust than zeros
_SMALLEST_SHARE = 0.1
_FEWEST_QUERIES = 2  # a word that only one query has says something about that event, and nothing about the next
INNER_FOLDS = 3
_MOST_WORDS = 100_000


def fit_wording(examples: Sequence[Example], prior: Lookup) -> tuple[Lookup, list[np.ndarray]]:
    """The weights, and each example's scores by weights that were learned without it.

    Scores on its own training data would flatter the wording, and the ranker would trust it too much.
    """
    table = _Table(examples, prior)
    folds = np.arange(len(examples)) % INNER_FOLDS
    without = [table.solve(folds != fold) for fold in range(min(INNER_FOLDS, len(examples)))]
    held_out = [example.signals.phrasing.scores(without[fold]) for example, fold in zip(examples, folds, strict=True)]
    return table.solve(np.ones(len(examples), bool)), held_out


def evening_weight(grades: np.ndarray | int) -> np.ndarray:
    """For each grade of a query that has this many, so that a query four times the size counts only double."""
    return np.sqrt(500 / np.maximum(grades, 100))


def strongest(words: Lookup, most: int) -> Lookup:
    kept = np.sort(np.argsort(-abs(words.values).max(axis=1), kind="stable")[:most])
    return Lookup(words.keys[kept], words.values[kept])


class _Table:
    """The graded posts × the features that several queries share."""

    def __init__(self, examples: Sequence[Example], prior: Lookup) -> None:
        from scipy import sparse

        blocks = []
        for example in examples:
            phrasing = example.signals.phrasing
            shape = (phrasing.size, len(phrasing.keys))
            block = sparse.csr_array((phrasing.values, (phrasing.rows, phrasing.columns)), shape)[example.graded]
            blocks.append((block, phrasing.keys, np.bincount(block.indices, minlength=shape[1]) > 0))
        keys, counts = np.unique(np.concatenate([keys[used] for _, keys, used in blocks]), return_counts=True)
        self.keys = np.union1d(keys[counts >= _FEWEST_QUERIES], prior.keys)
        self.prior = prior.get(self.keys)

        # Column 0 gathers the features that are left out.
        numbering = Lookup(self.keys, np.arange(1, len(self.keys) + 1))
        renumbered, self.used = [], []
        for block, keys, used in blocks:
            columns = numbering.get(keys).astype(np.int32)
            shape = (block.shape[0], len(self.keys) + 1)
            renumbered.append(sparse.csr_array((block.data, columns[block.indices], block.indptr), shape))
            self.used.append(columns[used])
        self.matrix = sparse.vstack(renumbered, "csr")[:, 1:]
        self.queries = np.repeat(np.arange(len(examples)), [len(example.graded) for example in examples])
        self.focus = np.array([example.signals.focus for example in examples])[self.queries]
        self.grades = np.concatenate([example.grades[example.graded] for example in examples])
        self.weights = np.concatenate([example.weights for example in examples])

    def solve(self, chosen: np.ndarray) -> Lookup:
        """From the queries that a mask chooses."""
        holders = np.zeros(len(self.keys) + 1, int)
        for query in np.flatnonzero(chosen):
            holders[self.used[query]] += 1
        free, rows, on_topic = holders[1:] >= _FEWEST_QUERIES, chosen[self.queries], self.grades > 0
        problems = (
            (rows * (1 - self.focus), on_topic),
            (rows * self.focus, on_topic),
            (rows * on_topic * self.focus.clip(0.2), self.grades),
        )
        weights = [self._ridge(*problem, free, prior) for problem, prior in zip(problems, self.prior.T, strict=True)]
        return strongest(Lookup(self.keys, np.column_stack(weights)), _MOST_WORDS)

    def _ridge(self, shares: np.ndarray, targets: np.ndarray, free: np.ndarray, prior: np.ndarray) -> np.ndarray:
        """Least squares on differences within each query, drawn towards the prior. `shares` weigh the posts."""
        from scipy.sparse.linalg import LinearOperator, cg

        rows = shares > _SMALLEST_SHARE
        if not rows.any() or not free.any():
            return prior
        matrix, queries, posts = self.matrix[rows], self.queries[rows], self.weights[rows]
        sizes = np.bincount(queries, posts)[queries]
        weights = posts * shares[rows] * evening_weight(sizes)

        def pull(values: np.ndarray) -> np.ndarray:
            within = values - np.bincount(queries, posts * values)[queries] / sizes
            return free * (matrix.T @ (weights * within).astype(np.float32))

        penalty = _PENALTY_FROM_PRIOR if prior.any() else _PENALTY
        normal = LinearOperator((len(free),) * 2, lambda x: pull(matrix @ x) + penalty * x, dtype=np.float32)
        return prior + cg(normal, pull(targets[rows] - matrix @ prior), rtol=0.02, maxiter=25)[0]
