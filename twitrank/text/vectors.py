"""Texts as tf-idf vectors: a sparse row for each text, and a column for each term."""

import numpy as np
from scipy.sparse import csr_array


def idf(
    holding: np.ndarray, texts: float | np.ndarray, smoothing: tuple[float, float | np.ndarray] = (1, 0.5)
) -> np.ndarray:
    """Inverse document frequency, for terms that `holding` of so many `texts` have.

    `smoothing` is a number of imagined texts, and how many of those hold each term. The default gives BM25's weight.
    """
    imagined_texts, imagined_holding = smoothing
    return np.log((texts + imagined_texts) / (holding + imagined_holding))


def tf_idf(counts: csr_array, term_weights: np.ndarray) -> csr_array:
    """Weigh the counts and scale each row to length 1. In place, since a training set is large."""
    counts.data *= term_weights[counts.indices]
    squares = csr_array((counts.data**2, counts.indices, counts.indptr), counts.shape)
    lengths = np.sqrt(squares @ np.ones(counts.shape[1], counts.dtype))
    counts.data /= np.repeat(lengths, np.diff(counts.indptr))
    return counts
