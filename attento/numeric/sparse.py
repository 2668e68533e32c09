"""Row-wise operations on CSR matrices."""

from array import array
from collections.abc import Callable, Iterable
from itertools import chain, pairwise

import numpy as np
from scipy.sparse import csr_array, vstack

from attento.numeric.arrays import Array

_MIN_PARTITION_LENGTH = 20


def get_row(matrix: csr_array, row: int) -> tuple[Array, Array]:
    """Return the columns and the values of `row`."""
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[span], matrix.data[span]


def list_row_columns(matrix: csr_array) -> list[list[int]]:
    columns = matrix.indices.tolist()
    return [columns[start:end] for start, end in pairwise(matrix.indptr.tolist())]


def list_entry_rows(matrix: csr_array) -> Array:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def gather_rows(matrix: csr_array, rows: Array) -> tuple[Array, Array, Array]:
    """Return, for each entry of `rows`, the index of its row in `rows`, its column and its value.

    For a few rows this is ten times as fast as SciPy's indexing.
    """
    starts = matrix.indptr[rows]
    lengths = matrix.indptr[rows + 1] - starts
    row_indices = np.repeat(np.arange(len(rows)), lengths)
    entries = np.arange(len(row_indices)) + (starts + lengths - lengths.cumsum())[row_indices]
    return row_indices, matrix.indices[entries], matrix.data[entries]


def sum_rows(matrix: csr_array, rows: Array, weights: Array) -> Array:
    """Return the dense weighted sum of `rows`."""
    row_indices, columns, values = gather_rows(matrix, rows)
    return np.bincount(columns, values * weights[row_indices], matrix.shape[1]).astype(np.float64, copy=False)


def scale_rows(matrix: csr_array, factors: Array) -> csr_array:
    data = matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def normalize_rows_l1(matrix: csr_array) -> csr_array:
    normalized = matrix.astype(np.float64)
    normalized.data /= np.repeat(normalized.sum(axis=1), np.diff(normalized.indptr))
    return normalized


def normalize_csr_rows_l2(matrix: csr_array) -> csr_array:
    normalized = csr_array(matrix, dtype=np.float32, copy=True)
    normalized.eliminate_zeros()
    norms = np.sqrt(normalized.multiply(normalized).sum(axis=1))
    normalized.data /= np.repeat(norms, np.diff(normalized.indptr))
    return normalized


def select_top_k_per_row(matrix: csr_array, k: int, min_value: float = 0.0) -> csr_array:
    """Keep each row's `k` largest entries of at least `min_value`, in descending order, ties by column."""
    rows = list_entry_rows(matrix)
    # Rounding prevents the order of a floating-point sum from breaking a tie.
    values = matrix.data.round(9)
    thresholds = np.full(matrix.shape[0], min_value, values.dtype if values.dtype.kind == "f" else np.float64)
    # Partitioning is cheaper than sorting, so most entries of a long row are discarded before the sort.
    for row in np.flatnonzero(np.diff(matrix.indptr) > 2 * k + _MIN_PARTITION_LENGTH).tolist():
        row_values = values[matrix.indptr[row] : matrix.indptr[row + 1]]
        thresholds[row] = max(thresholds[row], np.partition(row_values, -k)[-k])
    candidates = np.flatnonzero(values >= thresholds[rows])
    order = candidates[np.lexsort((matrix.indices[candidates], -values[candidates], rows[candidates]))]
    selected = order[np.arange(len(order)) - _compute_indptr(rows[order], matrix)[rows[order]] < k]
    parts = matrix.data[selected], matrix.indices[selected], _compute_indptr(rows[selected], matrix)
    return csr_array(parts, shape=matrix.shape)


def _compute_indptr(rows: Array, matrix: csr_array) -> Array:
    return np.concatenate(([0], np.bincount(rows, minlength=matrix.shape[0]).cumsum()))


def multiply_top_k(
    left: csr_array,
    right: csr_array,
    k: int,
    chunk_size: int,
    adjust: Callable[[int, csr_array], csr_array] = lambda _, products: products,
    rerank: Callable[[int, csr_array], csr_array] = lambda _, candidates: candidates,
) -> csr_array:
    """Return the top `k` of each row of `left @ right`, computing `chunk_size` rows at a time.

    `adjust` transforms a chunk before the selection and `rerank` after it. Both receive its first row index.
    """
    chunks = [
        rerank(row, select_top_k_per_row(adjust(row, left[row : row + chunk_size] @ right), k))
        for row in range(0, max(left.shape[0], 1), chunk_size)
    ]
    return vstack(chunks, format="csr")


def build_indicator_matrix(cells: Iterable[tuple[int, int]], shape: tuple[int, int]) -> csr_array:
    rows, columns = np.fromiter(chain.from_iterable(cells), np.int32).reshape(-1, 2).T
    matrix = csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
    matrix.data[:] = 1
    return matrix


class RowReader:
    """Reads one row of an integer matrix as a dict, several times as fast as SciPy."""

    def __init__(self, matrix: csr_array) -> None:
        self._indptr, self._columns, self._values = (
            array(code, part.astype(code).tobytes())
            for code, part in zip("qiq", (matrix.indptr, matrix.indices, matrix.data), strict=True)
        )

    def __getitem__(self, row: int) -> dict[int, int]:
        start, end = self._indptr[row], self._indptr[row + 1]
        if end - start == 1:
            return {self._columns[start]: self._values[start]}
        return dict(zip(self._columns[start:end], self._values[start:end], strict=True))
