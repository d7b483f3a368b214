"""What the features and learners do with SciPy's sparse rows."""

import numpy as np
from scipy import sparse

from ranking.learning.model_format import Saved


def renumbered(matrix: sparse.csr_array, columns: np.ndarray, width: int) -> sparse.csr_array:
    """The matrix with each stored value moved to a new column, or dropped where that is -1."""
    kept = columns >= 0
    row_starts = np.concatenate([np.zeros(1, np.int32), np.cumsum(kept, dtype=np.int32)])[matrix.indptr]
    return sparse.csr_array((matrix.data[kept].astype(np.float32), columns[kept], row_starts), (matrix.shape[0], width))


def side_by_side(*blocks: sparse.csr_array | np.ndarray) -> sparse.csr_array:
    return sparse.hstack([sparse.csr_array(block, dtype=np.float32) for block in blocks], format="csr")


def save_matrix(matrix: sparse.csr_array) -> Saved:
    return {"shape": matrix.shape, "values": matrix.data, "columns": matrix.indices, "row_starts": matrix.indptr}


def load_matrix(saved: Saved) -> sparse.csr_array:
    return sparse.csr_array((saved["values"], saved["columns"], saved["row_starts"]), tuple(saved["shape"]))
