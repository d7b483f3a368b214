"""The one place where posts become numbers, for training, evaluation, the desk and search alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ranking.learning.features.terms import TermMatrix
from ranking.relevance.methods.signals.candidates import CandidateSet
from ranking.relevance.methods.signals.feedback import feedback_signals
from ranking.relevance.methods.signals.focus import focus
from ranking.relevance.methods.signals.match import match_signals
from ranking.relevance.methods.signals.published import published_signals
from ranking.relevance.methods.signals.reasons import SEMANTIC, SIGNALS
from ranking.relevance.methods.signals.semantic import Meaning, semantic_signals
from ranking.relevance.methods.signals.style import style_signals
from ranking.relevance.methods.signals.word_features import word_features

_FEWEST_VECTORS = 5
_FOCUSED = 0.5


@dataclass(frozen=True)
class Signals:
    """One query's posts, a row each."""

    values: np.ndarray  # posts × SIGNALS, NaN where unknown
    words: TermMatrix  # see `word_features`
    focus: float
    semantic: np.ndarray | None = None  # posts × SEMANTIC
    vectors: np.ndarray | None = None  # kept only for a focused query

    def __len__(self) -> int:
        return len(self.values)

    def column(self, name: str) -> np.ndarray:
        return self.values[:, SIGNALS.index(name)]

    def with_meaning(self, meaning: Meaning | None) -> "Signals":
        """Unchanged unless most of the posts have a vector."""
        if meaning is None or meaning.known.sum() < max(_FEWEST_VECTORS, len(self) / 2):
            return self
        # Likeness tells posts on the topic from those off it, so it fades as the latter run out.
        first_pass = np.nan_to_num(self.column("first_pass"))  # which a search among one event's posts lacks
        semantic = _stack(semantic_signals(meaning, first_pass), SEMANTIC) * (1 - self.focus)
        return replace(self, semantic=semantic, vectors=meaning.posts if self.focus > _FOCUSED else None)


def compute_signals(candidates: CandidateSet) -> Signals:
    columns = published_signals(candidates) | style_signals(candidates)
    if candidates.query.is_settled:
        unknown = dict.fromkeys(SIGNALS, np.full(candidates.size, np.nan))
        own = {name: values for name, values in columns.items() if name not in ("keywords", "time")}
        return Signals(_stack(unknown | own, SIGNALS), word_features(candidates), focus=1)
    columns |= match_signals(candidates, columns["link"])
    columns |= feedback_signals(candidates, columns)
    return Signals(_stack(columns, SIGNALS), word_features(candidates), focus(candidates, columns["first_pass"]))


def _stack(columns: dict[str, np.ndarray], names: Sequence[str]) -> np.ndarray:
    return np.array([columns[name] for name in names], np.float32).T
