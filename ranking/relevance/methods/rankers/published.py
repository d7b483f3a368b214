"""The paper's ranker: multinomial logistic regression on nine signals, ranking by the expected grade."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranking.learning.model_format import Saved
from ranking.learning.numeric import known_mean
from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.rankers.base import Explanation
from ranking.relevance.methods.signals import Signals
from ranking.relevance.methods.signals.published import NINE


@dataclass(frozen=True)
class PublishedRanker:
    means: np.ndarray
    grades: np.ndarray
    weights: np.ndarray  # signals × grades
    intercepts: np.ndarray

    method = "published"

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> "PublishedRanker":
        from sklearn.linear_model import LogisticRegression

        values = np.concatenate([example.signals.values[example.graded, : len(NINE)] for example in examples])
        grades = np.concatenate([example.grades[example.graded] for example in examples])
        means, seen = known_mean(values), np.unique(grades)
        weights, intercepts = np.zeros((len(NINE), len(seen))), np.zeros(len(seen))
        if len(seen) > 1:
            centred = np.nan_to_num(values - means).astype(float)
            spread = centred.std(axis=0) + 1e-3
            model = LogisticRegression(solver="newton-cholesky").fit(centred / spread, grades)
            # With two grades there is one set of coefficients: the higher grade's against the lower's.
            weights[:, -len(model.coef_) :] = (model.coef_ / spread).T
            intercepts[-len(model.coef_) :] = model.intercept_
        return cls(means, seen, weights, intercepts)

    def scores(self, signals: Signals) -> np.ndarray:
        return self._expected_grade(self._values(signals))

    def explain(self, signals: Signals) -> Explanation:
        """A signal's contribution is what the expected grade would lose if the post had the average value."""
        values = self._values(signals)
        average = values.mean(axis=0)
        without = [self._expected_grade(np.where(one, average, values)) for one in np.eye(len(NINE), dtype=bool)]
        return Explanation(NINE, values - average, (self._expected_grade(values) - np.array(without)).T)

    def save(self) -> Saved:
        return {"means": self.means, "grades": self.grades, "weights": self.weights, "intercepts": self.intercepts}

    @classmethod
    def load(cls, saved: Saved) -> "PublishedRanker":
        return cls(saved["means"], saved["grades"], saved["weights"], saved["intercepts"])

    def _values(self, signals: Signals) -> np.ndarray:
        """What is unknown is taken to be the training data's mean."""
        return np.nan_to_num(signals.values[:, : len(NINE)].astype(float) - self.means)

    def _expected_grade(self, values: np.ndarray) -> np.ndarray:
        logits = values @ self.weights + self.intercepts
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds @ self.grades / odds.sum(axis=1)
