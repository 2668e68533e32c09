"""Detecting the keywords that any tool would suggest."""

from attento.nlp.terms import Tokens, extract_content_terms, to_term

_SUFFIXES = ("ing", "ed", "er")
_MIN_STEM_LENGTH = 4


def is_obvious(keyword: Tokens, seed: Tokens) -> bool:
    """Return whether `keyword` contains `seed` or a variant of it, as defined by Joshi and Motwani."""
    terms = [to_term(word) for word in keyword]
    joined = "".join(terms)
    return "".join(map(to_term, seed)) in (joined, *terms) or all(
        stem in terms or ((len(stem) >= _MIN_STEM_LENGTH or not stem.isascii()) and stem in joined)
        for stem in map(_strip_suffix, extract_content_terms(seed) or seed)
    )


def _strip_suffix(word: str) -> str:
    stems = (word.removesuffix(suffix) for suffix in _SUFFIXES if word.endswith(suffix))
    return next((stem for stem in stems if len(stem) >= _MIN_STEM_LENGTH), word)
