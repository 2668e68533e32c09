"""Document-term matrices and their TF-IDF weights."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain, count, pairwise

import numpy as np
from scipy.sparse import csr_array

from attento.numeric.arrays import Array
from attento.numeric.sparse import normalize_csr_rows_l2

Documents = Iterable[Iterable[str]]


def add_bigrams(terms: Sequence[str]) -> list[str]:
    return [*terms, *map(" ".join, pairwise(terms))]


def build_vocabulary(documents: Documents) -> dict[str, int]:
    return {term: column for column, term in enumerate(sorted(set(chain.from_iterable(documents))))}


def count_terms(documents: Documents, vocabulary: Mapping[str, int]) -> csr_array:
    rows = ([column for column in map(vocabulary.get, terms) if column is not None] for terms in documents)
    return _count_columns(*_flatten_rows(rows), len(vocabulary))


def build_count_matrices(*collections: Documents) -> tuple[dict[str, int], list[csr_array]]:
    """Return the vocabulary of all `collections` and each one's term counts, in one streaming pass."""
    term_ids: dict[str, int] = defaultdict(count().__next__)
    flattened = [_flatten_rows(map(term_ids.__getitem__, terms) for terms in part) for part in collections]
    vocabulary = build_vocabulary([term_ids])
    columns = np.fromiter(map(vocabulary.__getitem__, term_ids), np.int32, len(term_ids))
    return vocabulary, [_count_columns(columns[ids], indptr, len(term_ids)) for ids, indptr in flattened]


def compute_idf(term_counts: csr_array) -> Array:
    """Return the smoothed inverse document frequency of each column of `term_counts`."""
    document_frequencies = np.bincount(term_counts.indices, minlength=term_counts.shape[1])
    return to_idf(document_frequencies, term_counts.shape[0]).astype(np.float32)


def to_idf(document_frequencies: Array, document_count: int, smoothing: float = 0.5) -> Array:
    return np.asarray(np.log1p((document_count + 2 * smoothing) / (document_frequencies + smoothing)))


def weight_columns(matrix: csr_array, weights: Array) -> csr_array:
    """Replace each entry of `matrix` with the weight of its column."""
    return csr_array((weights[matrix.indices], matrix.indices, matrix.indptr), shape=matrix.shape)


def build_similarity_features(documents: Sequence[Iterable[Hashable]]) -> csr_array:
    """Return L2-normalized binary TF-IDF rows, without the terms that only one document contains."""
    term_ids: dict[Hashable, int] = defaultdict(count().__next__)
    columns, indptr = _flatten_rows(map(term_ids.__getitem__, dict.fromkeys(terms)) for terms in documents)
    frequencies = np.bincount(columns, minlength=len(term_ids))
    idf = np.where(frequencies > 1, 1 + np.log((1 + len(documents)) / (1 + frequencies)), 0)
    shape = len(documents), max(len(term_ids), 1)
    return normalize_csr_rows_l2(csr_array((idf[columns], columns, indptr), shape=shape).sorted_indices())


def _flatten_rows(rows: Iterable[Iterable[int]]) -> tuple[Array, Array]:
    columns, indptr = array("i"), array("i", [0])
    for row in rows:
        columns.extend(row)
        indptr.append(len(columns))
    return np.array(columns, np.int32), np.array(indptr, np.int32)


def _count_columns(columns: Array, indptr: Array, width: int) -> csr_array:
    matrix = csr_array((np.ones(len(columns), np.float32), columns, indptr), shape=(len(indptr) - 1, width))
    matrix.sum_duplicates()
    return matrix
