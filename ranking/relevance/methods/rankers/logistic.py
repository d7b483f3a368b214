"""The default ranker: ordinal logistic regression on all the signals and on learned word weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranking.learning.features.terms import TermTable
from ranking.learning.learners.ordinal import blended
from ranking.learning.model_format import Saved
from ranking.learning.numeric import centre
from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.rankers.base import Explanation
from ranking.relevance.methods.rankers.signal_weights import fit_weights, load_weights, save_weights
from ranking.relevance.methods.rankers.word_weights import NO_WORDS, fit_word_weights
from ranking.relevance.methods.signals import Signals
from ranking.relevance.methods.signals.reasons import SIGNALS, WORDING
from ranking.relevance.methods.signals.word_features import word_scores

COLUMNS = (*SIGNALS, *WORDING)
_FIRST_PASS_WEIGHTS = (1.5, 0.2)  # it says more where most candidates are off topic


@dataclass(frozen=True)
class LogisticRanker:
    weights: np.ndarray  # 2 × COLUMNS: see `signal_weights`
    words: TermTable

    method = "logistic"

    @classmethod
    def untrained(cls) -> "LogisticRanker":
        """Ranks by the fixed first pass. It stands in where there are no starter coefficients."""
        weights = np.zeros((2, len(COLUMNS)))
        weights[:, COLUMNS.index("first_pass")] = _FIRST_PASS_WEIGHTS
        return cls(weights, NO_WORDS)

    @classmethod
    def fit(cls, examples: Sequence[Example], starter: "LogisticRanker") -> "LogisticRanker":
        return cls.fit_with_values(examples, starter)[0]

    @classmethod
    def fit_with_values(
        cls, examples: Sequence[Example], starter: "LogisticRanker"
    ) -> tuple["LogisticRanker", list[np.ndarray]]:
        """The ranker, and the values that it was fitted to, for a ranker that builds on it."""
        words, wording = fit_word_weights(examples, starter.words)
        values = [_values(example.signals, scores) for example, scores in zip(examples, wording, strict=True)]
        return cls(fit_weights(examples, values, COLUMNS, starter.weights), words), values

    def values(self, signals: Signals) -> np.ndarray:
        return _values(signals, word_scores(signals.words, self.words))

    def scores(self, signals: Signals) -> np.ndarray:
        return self.values(signals) @ blended(self.weights, signals.focus)

    def explain(self, signals: Signals) -> Explanation:
        values = self.values(signals)
        return Explanation(COLUMNS, values, values * blended(self.weights, signals.focus))

    def save(self) -> Saved:
        return {
            "weights": save_weights(self.weights, COLUMNS),
            "word_keys": self.words.keys,
            "word_weights": self.words.values,
        }

    @classmethod
    def load(cls, saved: Saved) -> "LogisticRanker":
        return cls(load_weights(saved["weights"], COLUMNS), TermTable(saved["word_keys"], saved["word_weights"]))


def _values(signals: Signals, wording: np.ndarray) -> np.ndarray:
    return centre(np.hstack([signals.values, wording], dtype=np.float32))
