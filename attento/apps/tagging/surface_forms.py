"""Matching millions of surface forms: a hash filter selects the few that a batch of texts may contain."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Self
from zlib import crc32

import numpy as np

from attento.nlp.name_matching import NameMatch, NameMatcher, fold_unit_variants, split_match_units
from attento.numeric.arrays import Array
from attento.runtime.preemption import iterate_preemptibly

_PREFIX_LENGTH = 4  # In words.
_MAX_UNFILTERED_FORMS = 50_000  # One matcher for this many is quick to build, and needs no filter.
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class SurfaceForms:
    texts: Annotated[Sequence[str], "texts"]
    node_rows: Annotated[Array, "bearers"]  # By form.
    prefix_hashes: Annotated[Array, "keys"]  # Sorted.
    form_rows: Annotated[Array, "rows"]  # By hash.

    @classmethod
    def from_pairs(cls, pairs: Sequence[tuple[str, int]]) -> Self:
        """Each of `pairs` is a surface form and the row of its node."""
        texts = [text for text, _ in pairs]
        hashes = np.fromiter(map(_hash_prefix, texts), np.uint64, len(texts))
        order = np.argsort(hashes, kind="stable").astype(np.int32)
        return cls(texts, np.array([row for _, row in pairs], np.int32), hashes[order], order)

    def find_candidate_rows(self, texts: Iterable[str]) -> list[int]:
        """Return the sorted rows of every form that occurs in `texts`, and a few false positives."""
        hash_pairs = [
            _hash_unit(unit) for text in iterate_preemptibly(texts) for unit in split_match_units(text)
        ]
        unit_hashes = np.array(hash_pairs, np.uint64).reshape(-1, 2)
        rolling_hashes, ngram_hashes = np.zeros(len(unit_hashes), np.uint64), []
        for length in range(_PREFIX_LENGTH):
            rolling_hashes = rolling_hashes[: len(unit_hashes[length:])]
            ngram_hashes.append(((rolling_hashes[:, None] + unit_hashes[length:]) * _HASH_MULTIPLIER).ravel())
            rolling_hashes = (rolling_hashes + unit_hashes[length:, 0]) * _HASH_MULTIPLIER
        hashes = np.unique(np.concatenate(ngram_hashes))
        starts, ends = (
            self.prefix_hashes.searchsorted(hashes),
            self.prefix_hashes.searchsorted(hashes, "right"),
        )
        spans = zip(starts[starts < ends].tolist(), ends[starts < ends].tolist(), strict=True)
        return sorted(row for start, end in spans for row in self.form_rows[start:end].tolist())


class SurfaceFormMatcher:
    def __init__(self, forms: SurfaceForms) -> None:
        self._forms = forms
        self._matcher = NameMatcher(forms.texts) if len(forms.texts) <= _MAX_UNFILTERED_FORMS else None

    def find_all(self, texts: Sequence[str]) -> list[list[NameMatch]]:
        if self._matcher:
            return list(map(self._matcher.find_all, iterate_preemptibly(texts)))
        rows = self._forms.find_candidate_rows(texts)
        matcher = NameMatcher([self._forms.texts[row] for row in rows])
        return [
            [NameMatch(start, end, tuple(rows[index] for index in names)) for start, end, names in matches]
            for matches in map(matcher.find_all, iterate_preemptibly(texts))
        ]


def _hash_prefix(text: str) -> int:
    value = 0
    for unit in split_match_units(text)[:_PREFIX_LENGTH]:
        value = (value + _hash_unit(unit)[0]) * int(_HASH_MULTIPLIER) % 2**64
    return value


@lru_cache(maxsize=1 << 18)
def _hash_unit(unit: str) -> tuple[int, int]:
    """Return the hashes of `unit` as written, and without a possessive suffix."""
    full, base = fold_unit_variants(unit)
    return crc32(full.encode(errors="replace")) + 1, crc32(base.encode(errors="replace")) + 1
