"""Spelling correction against a vocabulary. Callers supply the thresholds that suit their evidence."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from attento.nlp.languages import LEXICON, get_zipf_frequency
from attento.nlp.terms import Tokens, to_term

HIGH_ZIPF_FREQUENCY = 3.3
"""A word with at least this Zipf frequency is never treated as a typo."""
_DICTIONARY_ZIPF_FREQUENCY = 2.6
_MIN_TYPO_LENGTH = 4
_INFLECTED_SUFFIXES = ("s", "en")
_SIZE_CODE = re.compile(r"x+[sl]|[ivx]+")


def compute_edit_distance(word: str, other: str) -> int:
    """Count insertions, deletions, substitutions and transpositions."""
    return OSA.distance(word, other)


def is_possible_typo(word: str, max_zipf_frequency: float = HIGH_ZIPF_FREQUENCY) -> bool:
    return len(word) >= _MIN_TYPO_LENGTH and get_zipf_frequency(word) < max_zipf_frequency


def find_candidates(
    forms: Iterable[str], vocabulary: Collection[str], max_distance: int
) -> list[tuple[str, int]]:
    """Return the words within `max_distance` of each of `forms`, nearest first, with their distances."""
    return [
        (word, int(distance))
        for form in dict.fromkeys(forms)
        for word, distance, _ in process.extract(
            form, vocabulary, scorer=OSA.distance, score_cutoff=max_distance, limit=None
        )
    ]


def iterate_splits(word: str, min_left: int = 1, min_right: int = 1) -> Iterator[tuple[str, str]]:
    return ((word[:offset], word[offset:]) for offset in range(min_left, len(word) - min_right + 1))


def correct_tokens(
    tokens: Iterable[str],
    should_join: Callable[[str, str], bool],
    correct_token: Callable[[str], Sequence[str]],
) -> list[str]:
    """Join each token to the previous one if `should_join`, or else replace it with `correct_token`."""
    corrected: list[str] = []
    for token in tokens:
        if corrected and should_join(corrected[-1], token):
            corrected[-1] += token.strip()
        else:
            corrected += correct_token(token)
    return corrected


def correct_spelling(query: Tokens, vocabulary: Collection[str]) -> Tokens:
    """Correct the tokens of `query` that are a typo, a join or a split of terms in `vocabulary`."""

    def should_join(left: str, right: str) -> bool:
        are_known = to_term(right) in vocabulary and to_term(left) in vocabulary
        return not are_known and to_term(left + right) in vocabulary

    def correct_token(token: str) -> Tokens:
        if token in LEXICON.stop_words or to_term(token) in vocabulary:
            return (token,)
        return _split_token(token, vocabulary) or (_find_nearest(token, vocabulary),)

    corrected = tuple(correct_tokens(query, should_join, correct_token))
    return query if corrected == query else corrected


def _split_token(token: str, vocabulary: Collection[str]) -> Tokens:
    for left, right in () if token.isdigit() else iterate_splits(token):
        # The first test rejects most splits without computing a term.
        if (
            (left in vocabulary or left.endswith(_INFLECTED_SUFFIXES))
            and to_term(left) in vocabulary
            and to_term(right) in vocabulary
            and not (left[-1].isdigit() and right[0].isdigit())
        ):
            return left, right
    return ()


def _find_nearest(token: str, vocabulary: Collection[str]) -> str:
    if not (token.isascii() and token.isalpha() and is_possible_typo(token)) or _SIZE_CODE.fullmatch(token):
        return token
    # "Crisps" is two edits from "chips", but is a dictionary word.
    max_distance = 1 if len(token) < 6 or get_zipf_frequency(token) >= _DICTIONARY_ZIPF_FREQUENCY else 2
    candidates = [
        (distance, word[0] != token[0], word)
        for word, distance in find_candidates((token, to_term(token)), vocabulary, max_distance)
        if word.isalpha() and (distance == 1 or word[0] == token[0])
    ]
    if candidates:
        return min(candidates)[2]
    return min((word for word in vocabulary if word.startswith(token) and word.isalpha()), default=token)
