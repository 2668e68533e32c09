"""Finds names in a text, with Aho-Corasick over whole words."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from attento.nlp.languages import detect_language
from attento.nlp.normalization import HAN, to_name_key

_LETTER = rf"(?:[^\W_{HAN}]|[\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff])"
# One Han character, or a run that `to_name_key` keeps as one word: "o'neill", "1.5", "c++".
_UNIT = re.compile(rf"([{HAN}]|{_LETTER}+(?:(?:['’‘`´]|(?<=\d)\.(?=\d)){_LETTER}+)*(?:(?<=[A-Za-z])[+#]+)?)")
# The same for ASCII, where it is several times faster.
_ASCII_UNIT = re.compile(
    r"([A-Za-z0-9]++(?:['`.](?:(?<!\.)|(?<=\d\.)(?=\d))[A-Za-z0-9]++)*+(?:(?<=[A-Za-z])[+#]+)?)"
)
_BREAK = re.compile(r"[,;!?|\n，。；！？、]|(?<=[a-z]{4})\.\s")
_POSSESSIVES = ("'s", "’s", "'S", "’S")
_MAX_POSSESSIVE_UNITS = 6
_MAX_SHORT_NAME_LENGTH = 3


class NameMatch(NamedTuple):
    start: int
    end: int
    names: tuple[int, ...]
    """The indices of the names that have this surface form."""


class NameMatcher:
    """Compares names as `to_name_key` does, so case, accents, width and hyphens make no difference."""

    def __init__(self, names: Sequence[str]) -> None:
        indices_by_pattern: dict[str, list[int]] = {}
        for index, name in enumerate(names):
            if pattern := "".join(map(_fold_unit, split_match_units(name))):
                indices_by_pattern.setdefault(pattern, []).append(index)
        self._names = names
        self._plain_pattern_count = len(indices_by_pattern)
        possessive_patterns = [
            pattern for pattern in indices_by_pattern if pattern.count(" ") <= 2 * _MAX_POSSESSIVE_UNITS
        ]
        self._name_indices = [
            tuple(indices_by_pattern[pattern]) for pattern in (*indices_by_pattern, *possessive_patterns)
        ]
        self._automaton = AhoCorasick(
            [*indices_by_pattern, *(f"{pattern[:-1]}s " for pattern in possessive_patterns)],
            store_patterns=False,
            implementation=Implementation.ContiguousNFA,
        )

    def find_longest(self, text: str) -> list[NameMatch]:
        """Return the leftmost longest matches, without overlaps."""
        return select_longest_matches(self.find_all(text))

    def find_all(self, text: str) -> list[NameMatch]:
        """Return every match, by start offset and then by descending length."""
        segments = (_ASCII_UNIT if text.isascii() else _UNIT).split(text)
        units = list(map(_fold_unit, segments[1::2]))
        hits = self._automaton.find_matches_as_indexes("".join(units), overlapping=True)
        if not hits:
            return []
        unit_offsets = list(accumulate(map(len, units), initial=0))
        ends = list(accumulate(map(len, segments)))
        boundaries = (
            None if text.isascii() or detect_language(text).has_spaces else _find_word_boundaries(text)
        )
        matches = []
        for pattern, first, last in hits:
            first_unit, end_unit = bisect_left(unit_offsets, first), bisect_left(unit_offsets, last)
            if unit_offsets[first_unit] != first or unit_offsets[end_unit] != last:
                continue
            start, end = ends[2 * first_unit], ends[2 * end_unit - 1]
            if pattern >= self._plain_pattern_count:
                if not text.endswith(_POSSESSIVES, start, end):
                    continue
                end -= 2
            names = self._name_indices[pattern]
            if (
                end_unit - first_unit > 1
                and _BREAK.search(text, start, end)
                and not any(_BREAK.search(self._names[index]) for index in names)
            ):
                continue
            if boundaries is None or _is_word_aligned(
                text[start:end], start in boundaries, end in boundaries
            ):
                matches.append(NameMatch(start, end, names))
        return sorted(matches, key=_get_sort_key)


def split_match_units(text: str) -> list[str]:
    """Return the words and Han characters of `text`."""
    return (_ASCII_UNIT if text.isascii() else _UNIT).findall(text)


def fold_unit_variants(unit: str) -> tuple[str, str]:
    """Return the folded `unit`, with and without a possessive suffix."""
    folded = _fold_unit(unit)
    return folded, f"{folded[:-2]} " if unit.endswith(_POSSESSIVES) else folded


def select_longest_matches(matches: Iterable[NameMatch]) -> list[NameMatch]:
    selected: list[NameMatch] = []
    for match in sorted(matches, key=_get_sort_key):
        if not selected or match.start >= selected[-1].end:
            selected.append(match)
    return selected


def matches_capitalization(name: str, surface_form: str) -> bool:
    """Return whether case-sensitive text refers to `name`: "us" is not "US", nor "apple" "Apple"."""
    if name.isupper() and sum(map(str.isalpha, name)) <= 4:
        return surface_form.isupper()
    return not surface_form.islower() or name.islower()


def _get_sort_key(match: NameMatch) -> tuple[int, int]:
    return match.start, -match.end


@lru_cache(maxsize=1 << 18)
def _fold_unit(unit: str) -> str:
    """A space on both sides lets the automaton match whole words only."""
    return f" {to_name_key(unit)} "


def _find_word_boundaries(text: str) -> set[int]:
    return set(accumulate(map(len, detect_language(text).segment_text(text)), initial=0))


def _is_word_aligned(name: str, starts_at_boundary: bool, ends_at_boundary: bool) -> bool:
    """The segmenter knows few names, so only a short one, which may match by chance, must align with it."""
    if len(name) > _MAX_SHORT_NAME_LENGTH or detect_language(name).has_spaces:
        return True
    return (
        (starts_at_boundary or ends_at_boundary)
        if len(name) == _MAX_SHORT_NAME_LENGTH
        else (starts_at_boundary and ends_at_boundary)
    )
