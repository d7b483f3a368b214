"""Apart from `vectors`, since web processes need it and load no SciPy."""

import numpy as np


def idf(
    holding: np.ndarray, texts: float | np.ndarray, smoothing: tuple[float, float | np.ndarray] = (1, 0.5)
) -> np.ndarray:
    """Inverse document frequency, for terms that `holding` of so many `texts` have.

    `smoothing` is a number of imagined texts, and how many of those hold each term. The default gives BM25's weight.
    """
    imagined_texts, imagined_holding = smoothing
    return np.log((texts + imagined_texts) / (holding + imagined_holding))
