"""Head noun detection in phrases and product titles."""

import re
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from itertools import chain

from attento.nlp.languages import detect_language
from attento.nlp.rules.concepts import get_concept_lexicon
from attento.nlp.terms import Tokens, find_subsequence, has_digit, tokenize


def find_head_index(phrase: Tokens) -> int:
    """Return the index of the last word, or of the word before a link as in "movies about time travel"."""
    lexicon = get_concept_lexicon()
    if len(phrase) > 1 and phrase[-1] in lexicon.postmodifiers:
        return find_head_index(phrase[:-1])
    if _get_link_first_words().isdisjoint(phrase):
        return len(phrase) - 1
    indexes = (find_subsequence(link, phrase[1:-1]) for link in lexicon.head_links)
    return min((index for index in indexes if index is not None), default=len(phrase) - 1)


def iterate_product_phrases(title: str) -> Iterator[Tokens]:
    """Yield the prefixes of a product title that may be its noun phrase, most probable first.

    For "Acme 24 in. Oak Vanity in White (2-Pack)" the first ends at "vanity".
    """
    for boundary in _compile_phrase_boundary().finditer(title):
        phrase = tokenize(title[: boundary.start()])
        if len(phrase) > 1 and not has_digit(phrase[-1]):
            yield phrase
    phrase = tokenize(title)
    while phrase and has_digit(phrase[-1]):
        phrase = phrase[:-1]
    yield phrase


def segment_product_tokens(phrase: Tokens, heads: Container[str] = ()) -> Tokens:
    """Segment `phrase` again as a product title, and split a final word in `heads`: 智能手机 is a 手机."""
    if all(map(str.isascii, phrase)):
        return phrase
    parts: list[str] = []
    for word in chain.from_iterable(map(_split_product_word, phrase)):
        offsets = (
            offset for offset in range(2, len(word) - 1) if word[offset:] in heads and not word.isascii()
        )
        parts += (word[:offset], word[offset:]) if (offset := next(offsets, 0)) else (word,)
    return tuple(parts)


@lru_cache(maxsize=1 << 16)
def _split_product_word(word: str) -> list[str]:
    return detect_language(word).concept_rules.split_product_word(word)


@cache
def _get_link_first_words() -> set[str]:
    return {link[0] for link in get_concept_lexicon().head_links}


@cache
def _compile_phrase_boundary() -> re.Pattern[str]:
    links = "|".join(sorted(get_concept_lexicon().title_links))
    return re.compile(rf"(?i:(?<![\d-]) (?:{links}) )|\s[-–—|/]\s?|[(\[;]|,(?!\d)|-[A-Z]{{6,}}$")
