"""Embeds a text as the weighted sum of its subword vectors, much faster than a transformer."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from tokenizers import Tokenizer

from attento.numeric.arrays import Vectors, normalize_rows_l2

_BATCH_SIZE = 10_000


class WordVectors:
    def __init__(self, tokenizer: Tokenizer, rows: NDArray[np.int32], table: Vectors) -> None:
        """`rows` maps each token id to its row of `table`, where frequent tokens have less weight."""
        self._tokenizer = tokenizer
        self._rows = rows
        self._table = table

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        """Return a unit row for each text; zeros for a text with no token in the table."""
        vectors = np.empty((len(texts), self._table.shape[1]), np.float32)
        for start in range(0, len(texts), _BATCH_SIZE):
            vectors[start : start + _BATCH_SIZE] = self._embed_batch(texts[start : start + _BATCH_SIZE])
        return vectors

    def _embed_batch(self, texts: Sequence[str]) -> Vectors:
        token_ids = [
            encoding.ids
            for encoding in self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        ]
        indptr = np.cumsum([0, *map(len, token_ids)])
        columns = self._rows[np.fromiter(chain.from_iterable(token_ids), np.int64, indptr[-1])]
        counts = sparse.csr_array(
            (np.ones(len(columns), np.float32), columns, indptr), shape=(len(token_ids), len(self._table))
        )
        return normalize_rows_l2(counts @ self._table)
