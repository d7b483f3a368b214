"""Inverse document frequency: how rare a term is among some texts."""

import numpy as np


def idf(
    holding: np.ndarray, texts: float | np.ndarray, smoothing: tuple[float, float | np.ndarray] = (1, 0.5)
) -> np.ndarray:
    """For terms that `holding` of so many `texts` have.

    `smoothing` is a number of imagined texts, and how many of those hold each term. The default gives BM25's weight.
    """
    imagined_texts, imagined_holding = smoothing
    return np.log((texts + imagined_texts) / (holding + imagined_holding))
