"""LambdaMART over all the signals and likeness in meaning.

The trees start from a linear model of the same signals and learn what it misses, which with a few hundred queries does
better than trees alone. Where a query's posts have no vectors, the logistic ranker inside it answers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.rankers import logistic
from ranking.relevance.methods.rankers.base import Explanation, Saved
from ranking.relevance.methods.rankers.logistic import LogisticRanker
from ranking.relevance.methods.rankers.ordinal import at_focus, fit_ordinal
from ranking.relevance.methods.rankers.senses import Senses, fit_senses
from ranking.relevance.methods.rankers.trees import Forest
from ranking.relevance.methods.signals import Signals, centre
from ranking.relevance.methods.signals.reasons import SEMANTIC

COLUMNS = (*logistic.COLUMNS, *SEMANTIC, "sense")

_MOST_TREES = 100
_LONGEST_LIST = 10_000  # LightGBM's limit for one query
_OPTIONS = {
    "objective": "lambdarank",
    "label_gain": [0, 1, 2, 3],
    "learning_rate": 0.03,
    "num_leaves": 15,
    "max_depth": 4,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.4,
    "extra_trees": True,
    "max_bin": 63,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


@dataclass(frozen=True)
class BoostedRanker:
    plain: LogisticRanker
    senses: Senses
    weights: np.ndarray  # 2 × COLUMNS
    forest: Forest

    method = "boosted"

    @classmethod
    def fit(cls, examples: Sequence[Example], starter: LogisticRanker) -> "BoostedRanker":
        plain, plain_values = LogisticRanker.fit_with_values(examples, starter)
        senses, sense_scores = fit_senses(examples)
        usable, values = [], []
        for example, rows, sense in zip(examples, plain_values, sense_scores, strict=True):
            if example.signals.semantic is not None and example.teaches:
                usable.append(example)
                values.append(_joined(rows, example.signals.semantic, sense))
        # Where most queries have no vectors, what they taught arrives through the prior.
        prior = (starter if len(usable) > len(examples) / 2 else plain).weights
        weights = fit_ordinal(
            usable, values, COLUMNS, np.pad(prior, ((0, 0), (0, len(COLUMNS) - len(logistic.COLUMNS))))
        )
        return cls(plain, senses, weights, _grow(usable, values, weights))

    def scores(self, signals: Signals) -> np.ndarray:
        if (values := self._values(signals)) is None:
            return self.plain.scores(signals)
        return values @ at_focus(self.weights, signals.focus) + self.forest.predict(values)

    def explain(self, signals: Signals) -> Explanation:
        if (values := self._values(signals)) is None:
            return self.plain.explain(signals)
        from_trees = centre(self.forest.contributions(values))
        return Explanation(COLUMNS, values, values * at_focus(self.weights, signals.focus) + from_trees)

    def save(self) -> Saved:
        parameters, arrays = self.plain.save()
        return Saved(parameters, arrays | self.senses._asdict() | self.forest._asdict() | {"linear": self.weights})

    @classmethod
    def load(cls, saved: Saved) -> "BoostedRanker":
        senses = Senses(*(saved.arrays[name] for name in Senses._fields))
        forest = Forest(*(saved.arrays[name] for name in Forest._fields))
        return cls(LogisticRanker.load(saved), senses, saved.arrays["linear"], forest)

    def _values(self, signals: Signals) -> np.ndarray | None:
        if signals.semantic is None:
            return None
        return _joined(self.plain.values(signals), signals.semantic, self.senses.scores(signals))


def _joined(plain: np.ndarray, semantic: np.ndarray, sense: np.ndarray) -> np.ndarray:
    return np.hstack([plain, centre(semantic), centre(sense[:, None])], dtype=np.float32)


def _grow(examples: Sequence[Example], values: Sequence[np.ndarray], weights: np.ndarray) -> Forest:
    import lightgbm

    if not examples:
        return Forest.from_dump({"tree_info": []})
    lists = []
    for example, rows in zip(examples, values, strict=True):
        graded = example.graded[:_LONGEST_LIST]
        lists.append((rows[graded], example.grades[graded], rows[graded] @ at_focus(weights, example.signals.focus)))
    table, grades, linear = map(np.concatenate, zip(*lists, strict=True))
    data = lightgbm.Dataset(table, grades, group=[len(rows) for rows, _, _ in lists], init_score=linear)
    # A tree for each query: a handful of queries can support no more than small corrections.
    return Forest.from_dump(lightgbm.train(_OPTIONS, data, min(_MOST_TREES, len(examples))).dump_model())
