"""The default ranker: ordinal logistic regression on all the signals and on learned word weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.rankers.base import Explanation, Saved
from ranking.relevance.methods.rankers.ordinal import at_focus, fit_ordinal
from ranking.relevance.methods.rankers.wording import NO_WORDS, fit_wording
from ranking.relevance.methods.signals import Signals, centre
from ranking.relevance.methods.signals.reasons import SIGNALS, WORDING
from ranking.relevance.methods.terms import Lookup

COLUMNS = (*SIGNALS, *WORDING)


@dataclass(frozen=True)
class LogisticRanker:
    weights: np.ndarray  # 2 × COLUMNS: see `at_focus`
    words: Lookup

    method = "logistic"

    @classmethod
    def untrained(cls) -> "LogisticRanker":
        """Ranks by the fixed first pass. It stands in where there are no starter coefficients."""
        weights = np.zeros((2, len(COLUMNS)))
        weights[:, COLUMNS.index("first_pass")] = 1.5, 0.2
        return cls(weights, NO_WORDS)

    @classmethod
    def fit(cls, examples: Sequence[Example], starter: "LogisticRanker") -> "LogisticRanker":
        return cls.fit_with_values(examples, starter)[0]

    @classmethod
    def fit_with_values(
        cls, examples: Sequence[Example], starter: "LogisticRanker"
    ) -> tuple["LogisticRanker", list[np.ndarray]]:
        """The ranker, and the values that it was fitted to, for a ranker that builds on it."""
        words, wording = fit_wording(examples, starter.words)
        values = [_values(example.signals, scores) for example, scores in zip(examples, wording, strict=True)]
        return cls(fit_ordinal(examples, values, COLUMNS, starter.weights), words), values

    def values(self, signals: Signals) -> np.ndarray:
        return _values(signals, signals.phrasing.scores(self.words))

    def scores(self, signals: Signals) -> np.ndarray:
        return self.values(signals) @ at_focus(self.weights, signals.focus)

    def explain(self, signals: Signals) -> Explanation:
        values = self.values(signals)
        return Explanation(COLUMNS, values, values * at_focus(self.weights, signals.focus))

    def save(self) -> Saved:
        weights = dict(zip(COLUMNS, self.weights.T.tolist(), strict=True))
        return Saved({"weights": weights}, {"word_keys": self.words.keys, "word_weights": self.words.values})

    @classmethod
    def load(cls, saved: Saved) -> "LogisticRanker":
        weights = np.array([saved.parameters["weights"][name] for name in COLUMNS]).T
        return cls(weights, Lookup(saved.arrays["word_keys"], saved.arrays["word_weights"]))


def _values(signals: Signals, wording: np.ndarray) -> np.ndarray:
    return centre(np.hstack([signals.values, wording], dtype=np.float32))
