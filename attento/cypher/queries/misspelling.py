"""Conservative typo matching between a requested name and a stored one."""

import re

from attento.nlp.languages import get_zipf_frequency, singularize
from attento.nlp.spelling import compute_edit_distance

_ROMAN = re.compile(r"x{0,3}(ix|iv|v?i{0,3})")
_NUMBERS = re.compile(r"\d+(?:\.\d+)*")
_MIN_WORD_LENGTH = 5
"""A shorter word is one edit from too many others."""
_MIN_TWO_EDIT_LENGTH = 9
_MAX_TYPO_ZIPF = 2.0
"""A more frequent word is not a typo: "planer" does not match "planet"."""
# A long word may be more frequent and still be a typo, if the intended word is more frequent by the gap.
_MIN_LONG_TYPO_LENGTH, _MAX_LONG_TYPO_ZIPF, _MIN_ZIPF_GAP = 8, 3.0, 1.3


def count_typos(requested_key: str, stored_key: str, *, plurals: bool) -> int | None:
    """Return the edit distance between two name keys, or None if they may be different names."""
    if _extract_numbers(requested_key) != _extract_numbers(stored_key):
        return None
    if requested_key.replace(" ", "") == stored_key.replace(" ", ""):
        return 0
    requested_words, stored_words = requested_key.split(), stored_key.split()
    if len(requested_words) != len(stored_words):
        return None
    total = 0
    for typed, intended in zip(requested_words, stored_words, strict=True):
        if typed == intended or (plurals and typed.isalpha() and singularize(typed) == singularize(intended)):
            continue
        if not _is_typo(typed, intended):
            return None
        total += compute_edit_distance(typed, intended)
    return total


def _extract_numbers(key: str) -> list[str]:
    return _NUMBERS.findall(key) + [word for word in key.split() if _ROMAN.fullmatch(word)]


def _is_typo(typed: str, intended: str) -> bool:
    both, distance, frequency = (
        typed + intended,
        compute_edit_distance(typed, intended),
        get_zipf_frequency(typed),
    )
    # One Han character, or one letter of a model number, makes a different name.
    if not (both.isascii() and both.isalpha()) or typed[0] != intended[0] or len(intended) < _MIN_WORD_LENGTH:
        return False
    if frequency < _MAX_TYPO_ZIPF:
        return distance <= (2 if len(intended) >= _MIN_TWO_EDIT_LENGTH else 1)
    is_long_typo = len(typed) >= _MIN_LONG_TYPO_LENGTH and frequency < _MAX_LONG_TYPO_ZIPF and distance == 1
    return is_long_typo and get_zipf_frequency(intended) - frequency >= _MIN_ZIPF_GAP
