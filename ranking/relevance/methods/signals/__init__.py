"""The one place where posts become numbers, for training, evaluation, the desk and search alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ranking.relevance.methods.signals.feedback import feedback_signals, focus
from ranking.relevance.methods.signals.matching import matching_signals
from ranking.relevance.methods.signals.phrasing import Phrasing, phrasing_of
from ranking.relevance.methods.signals.pool import Pool
from ranking.relevance.methods.signals.published import published_signals
from ranking.relevance.methods.signals.reasons import SEMANTIC, SIGNALS
from ranking.relevance.methods.signals.semantic import Meaning, semantic_signals
from ranking.relevance.methods.signals.style import style_signals

_FEWEST_VECTORS = 5


@dataclass(frozen=True)
class Signals:
    """One query's posts, a row each."""

    values: np.ndarray  # posts × SIGNALS, NaN where unknown
    phrasing: Phrasing
    focus: float
    semantic: np.ndarray | None = None  # posts × SEMANTIC
    vectors: np.ndarray | None = None  # kept only for a focused pool

    def __len__(self) -> int:
        return len(self.values)

    def column(self, name: str) -> np.ndarray:
        return self.values[:, SIGNALS.index(name)]

    def with_meaning(self, meaning: Meaning | None) -> "Signals":
        """Unchanged unless most of the posts have a vector."""
        if meaning is None or meaning.known.sum() < max(_FEWEST_VECTORS, len(self) / 2):
            return self
        # Likeness tells posts on the topic from those off it, so it fades as a pool runs out of the latter.
        semantic = _stack(semantic_signals(meaning, self.column("first_pass")), SEMANTIC) * (1 - self.focus)
        return replace(self, semantic=semantic, vectors=meaning.posts if self.focus > 0.5 else None)


def compute_signals(pool: Pool) -> Signals:
    columns = published_signals(pool) | style_signals(pool)
    columns |= matching_signals(pool, columns["link"])
    columns |= feedback_signals(pool, columns)
    return Signals(_stack(columns, SIGNALS), phrasing_of(pool), focus(pool, columns["first_pass"]))


def centre(values: np.ndarray) -> np.ndarray:
    """Each column less its mean. What is unknown becomes 0, and so counts neither for nor against a post."""
    return np.nan_to_num(values - known_mean(values))


def known_mean(values: np.ndarray) -> np.ndarray:
    """Each column's mean over the values that are known; 0 where there are none."""
    return (np.nansum(values, axis=0, dtype=float) / (~np.isnan(values)).sum(axis=0).clip(1)).astype(np.float32)


def _stack(columns: dict[str, np.ndarray], names: Sequence[str]) -> np.ndarray:
    return np.array([columns[name] for name in names], np.float32).T
