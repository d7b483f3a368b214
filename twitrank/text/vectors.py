"""Texts as tf-idf vectors: a sparse row for each text, and a column for each term."""

import numpy as np
from scipy.sparse import csr_array


def tf_idf(counts: csr_array, term_weights: np.ndarray) -> csr_array:
    """Weigh the counts and scale each row to length 1. In place, since a training set is large."""
    counts.data *= term_weights[counts.indices]
    squares = csr_array((counts.data**2, counts.indices, counts.indptr), counts.shape)
    lengths = np.sqrt(squares @ np.ones(counts.shape[1], counts.dtype))
    counts.data /= np.repeat(lengths, np.diff(counts.indptr))
    return counts
