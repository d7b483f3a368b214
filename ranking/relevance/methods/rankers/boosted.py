"""LambdaMART over all the signals and likeness in meaning.

The trees start from a linear model of the same signals and learn what it misses, which with a few hundred queries does
better than trees alone. Where a query's posts have no vectors, the logistic ranker inside it answers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

import numpy as np

from ranking.learning.encoder import NEEDS_FULL_EXTRA
from ranking.learning.learners.kernel_ridge import KernelRidge
from ranking.learning.learners.ordinal import blended
from ranking.learning.learners.trees import Forest
from ranking.learning.model_format import Saved
from ranking.learning.numeric import centre
from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.rankers import logistic
from ranking.relevance.methods.rankers.base import Explanation
from ranking.relevance.methods.rankers.logistic import LogisticRanker
from ranking.relevance.methods.rankers.meaning import fit_meaning, meaning_scores
from ranking.relevance.methods.rankers.signal_weights import fit_weights, load_weights, save_weights
from ranking.relevance.methods.signals import Signals
from ranking.relevance.methods.signals.reasons import SEMANTIC
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext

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
    meaning: KernelRidge
    weights: np.ndarray  # 2 × COLUMNS
    forest: Forest

    method = "boosted"

    @classmethod
    def fit(cls, examples: Sequence[Example], starter: LogisticRanker) -> "BoostedRanker":
        plain, plain_values = LogisticRanker.fit_with_values(examples, starter)
        meaning, held_out_scores = fit_meaning(examples)
        usable, values = [], []
        for example, rows, scores in zip(examples, plain_values, held_out_scores, strict=True):
            if example.signals.semantic is not None and example.has_varied_grades:
                usable.append(example)
                values.append(_joined(rows, example.signals.semantic, scores))
        # Where most queries have no vectors, what they taught arrives through the prior.
        prior = (starter if len(usable) > len(examples) / 2 else plain).weights
        weights = fit_weights(
            usable, values, COLUMNS, np.pad(prior, ((0, 0), (0, len(COLUMNS) - len(logistic.COLUMNS))))
        )
        return cls(plain, meaning, weights, _grow(usable, values, weights))

    def scores(self, signals: Signals) -> np.ndarray:
        if (values := self._values(signals)) is None:
            return self.plain.scores(signals)
        return values @ blended(self.weights, signals.focus) + self.forest.predict(values)

    def explain(self, signals: Signals) -> Explanation:
        if (values := self._values(signals)) is None:
            return self.plain.explain(signals)
        from_trees = centre(self.forest.contributions(values))
        return Explanation(COLUMNS, values, values * blended(self.weights, signals.focus) + from_trees)

    def save(self) -> Saved:
        return {
            "logistic": self.plain.save(),
            "kernel_ridge": self.meaning.save(),
            "weights": save_weights(self.weights, COLUMNS),
            "forest": self.forest.save(),
            "forest_signals": COLUMNS,
        }

    @classmethod
    def load(cls, saved: Saved) -> "BoostedRanker":
        weights, forest = load_weights(saved["weights"], COLUMNS), Forest.load(saved["forest"])
        columns = np.array([COLUMNS.index(name) for name in saved["forest_signals"]])
        forest = forest._replace(features=columns[forest.features])
        return cls(LogisticRanker.load(saved["logistic"]), KernelRidge.load(saved["kernel_ridge"]), weights, forest)

    def _values(self, signals: Signals) -> np.ndarray | None:
        if signals.semantic is None:
            return None
        return _joined(self.plain.values(signals), signals.semantic, meaning_scores(self.meaning, signals))


def load_lightgbm() -> ModuleType:
    try:
        return import_module("lightgbm")
    except ModuleNotFoundError:
        raise UserError(NEEDS_FULL_EXTRA) from None
    except OSError as error:
        raise UserError(
            gettext(
                "LightGBM needs OpenMP: `apt install libgomp1` or `dnf install libgomp` on Linux, `brew install"
                " libomp` on macOS."
            )
        ) from error


def _joined(plain: np.ndarray, semantic: np.ndarray, meaning: np.ndarray) -> np.ndarray:
    return np.hstack([plain, centre(semantic), centre(meaning[:, None])], dtype=np.float32)


def _grow(examples: Sequence[Example], values: Sequence[np.ndarray], weights: np.ndarray) -> Forest:
    lightgbm = load_lightgbm()
    if not examples:
        return Forest.from_dump({"tree_info": []})
    lists = []
    for example, rows in zip(examples, values, strict=True):
        graded = example.graded[:_LONGEST_LIST]
        lists.append((rows[graded], example.grades[graded], rows[graded] @ blended(weights, example.signals.focus)))
    table, grades, linear = map(np.concatenate, zip(*lists, strict=True))
    data = lightgbm.Dataset(table, grades, group=[len(rows) for rows, _, _ in lists], init_score=linear)
    # A tree for each query: a handful of queries can support no more than small corrections.
    return Forest.from_dump(lightgbm.train(_OPTIONS, data, min(_MOST_TREES, len(examples))).dump_model())
