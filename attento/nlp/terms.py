"""Tokens, in which a quantity is one token, and terms, their lemmas. Node ids depend on both."""

import re
import sys
from functools import lru_cache

from attento.nlp.en.units import UNITS
from attento.nlp.languages import LEXICON, detect_language, singularize
from attento.nlp.normalization import normalize_text
from attento.nlp.tokenization import split_words

Tokens = tuple[str, ...]

_NUMBER = r"(?:\d+(?:[.,/-]\d+)*|\.\d+)"
_UNIT = "|".join(sorted(map(re.escape, UNITS), key=len, reverse=True))
_AMOUNT = rf"({_NUMBER})(?:[- ]?({_UNIT})(?![a-wyz])\.?(?: [whdl]\b)?)?"
_AMOUNTS = re.compile(_AMOUNT)
_QUANTITY = re.compile(rf"(?<![\w.])({_AMOUNT}(?: ?x ?{_AMOUNT})*)(?!\w)")
_DIGIT = re.compile(r"\d")
_ROMAN_NUMERALS = {
    numeral: str(value)
    for value, numeral in enumerate(
        ("ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "", "xi", "xii", "xiii", "xiv", "xv", "xvi"), 2
    )
    if numeral
}


def tokenize(text: str) -> Tokens:
    """Return lower-case words, with "24 in." as the one token "24 inch" and "4 ft. x 8 ft." as "4x8"."""
    lowered = normalize_text(text).replace("&", " and ")
    if not detect_language(lowered).has_spaces:
        return tuple(map(sys.intern, split_words(lowered)))
    tokens: list[str] = []
    start = 0
    for quantity in _QUANTITY.finditer(lowered) if _DIGIT.search(lowered) else ():
        tokens += split_words(lowered[start : quantity.start()])
        tokens.append(_normalize_quantity(quantity.group()))
        start = quantity.end()
    tokens += split_words(lowered[start:])
    # Interning saves memory, since a log repeats each word thousands of times.
    return tuple([sys.intern(token) for token in tokens if token[0].isalnum()])


@lru_cache(maxsize=1 << 16)
def _normalize_quantity(text: str) -> str:
    amounts = [
        (("0" if number[0] == "." else "") + re.sub(r",(?=\d{3}\b)", "", number), unit)
        for number, unit in _AMOUNTS.findall(text)
    ]
    if len(amounts) > 1:
        return "x".join(number for number, _ in amounts)
    number, unit = amounts[0]
    return f"{number} {UNITS[unit]}" if unit else str(number)


@lru_cache(maxsize=1 << 18)
def to_term(token: str) -> str:
    """Return the singular of `token`, with Roman numerals as digits."""
    return _ROMAN_NUMERALS.get(token) or (singularize(token) if token.isalpha() else token)


def extract_content_terms(phrase: Tokens) -> frozenset[str]:
    return frozenset([to_term(token) for token in phrase if token not in LEXICON.stop_words])


def strip_articles(phrase: Tokens) -> Tokens:
    """Return the terms of `phrase` without articles, which users often omit from a name."""
    return tuple(to_term(token) for token in phrase if token not in LEXICON.articles) or phrase


def has_digit(token: str) -> bool:
    return not token.isalpha() and any(map(str.isdigit, token))


def extract_numbers(phrase: Tokens) -> list[str]:
    """Phrases whose numbers differ are never synonyms."""
    return sorted(
        number for word in map(to_term, phrase) if not word.isalpha() for number in re.findall(_NUMBER, word)
    )


def join_tokens(phrase: Tokens) -> str:
    """Join with spaces, except next to a script that has none."""
    text = ""
    for token in phrase:
        needs_space = text and detect_language(text[-1]).has_spaces and detect_language(token[0]).has_spaces
        text += f" {token}" if needs_space else token
    return text


def find_subsequence(subsequence: Tokens, sequence: Tokens) -> int | None:
    """Return the offset of the first contiguous occurrence of `subsequence`."""
    if subsequence and subsequence[0] not in sequence:
        return None
    for offset in range(len(sequence) - len(subsequence) + 1):
        if sequence[offset : offset + len(subsequence)] == subsequence:
            return offset
    return None


def extract_leading_amounts(text: str) -> set[str]:
    """Return the first amount of each size, by which users search: "24 inch" for "24 in. x 18 in."."""
    sizes = (_AMOUNTS.match(quantity.group()) for quantity in _QUANTITY.finditer(normalize_text(text)))
    return {_normalize_quantity(amount.group()) for amount in sizes if amount}


def extract_terms(text: str) -> list[str]:
    return list(map(to_term, split_words(text)))
