"""Context-free classification of English words."""

import math
from functools import cache, lru_cache

from attento.nlp.en.countries import COUNTRY_BY_DEMONYM, OTHER_DEMONYMS
from attento.nlp.en.frequencies import get_zipf_frequency
from attento.nlp.en.given_names import GIVEN_NAMES
from attento.nlp.en.inflection import singularize
from attento.nlp.en.name_words import HONORIFICS, ROLES, SHORT_ROLES

_REFERENCE_LANGUAGES = ("de", "fr", "es")
_MAX_RARE_ZIPF = 2.8
_MIN_RELIABLE_ZIPF = 3.5
_MAX_DISTINCTIVE_ZIPF = 4.1
_MIN_ZIPF_MARGIN = 1.05
_TITLES = ROLES | HONORIFICS | SHORT_ROLES.keys()
_PLURAL_TITLES = (ROLES - {"king", "queen", "cardinal", "prince"}) | {"representative"}


def is_dictionary_word(word: str) -> bool:
    """A name is about as frequent in other languages as in English; an English word is not."""
    frequency = get_zipf_frequency(word)
    if word in GIVEN_NAMES or not frequency:
        return False
    if frequency < _MAX_RARE_ZIPF:
        return _is_inflected(word)
    median = sorted(frequencies.get(word, 1e-8) for frequencies in _load_reference_frequencies())[1]
    # Counts of rarer words are noisier, so those need a larger margin.
    margin = _MIN_ZIPF_MARGIN + max(_MIN_RELIABLE_ZIPF - frequency, 0)
    is_english = frequency - (math.log10(median) + 9) > margin
    return is_english or (frequency < _MIN_RELIABLE_ZIPF and _is_inflected(word))


@lru_cache(maxsize=1 << 16)
def is_distinctive(word: str) -> bool:
    is_rare = get_zipf_frequency(word) < _MAX_DISTINCTIVE_ZIPF
    return is_rare and word not in GIVEN_NAMES and not is_dictionary_word(word)


def is_demonym(name: str) -> bool:
    forms = name, name.removesuffix("s")
    return any(form in COUNTRY_BY_DEMONYM or form in OTHER_DEMONYMS for form in forms)


def is_person_title(word: str) -> bool:
    word = normalize_word(word)
    return word in _TITLES or singularize(word) in _PLURAL_TITLES


def normalize_word(word: str) -> str:
    return word.lower().rstrip(".")


def _is_inflected(word: str) -> bool:
    stems = (word.removesuffix(suffix) for suffix in ("ed", "d", "ing", "ly", "s") if word.endswith(suffix))
    return any(get_zipf_frequency(stem) >= _MAX_RARE_ZIPF and is_dictionary_word(stem) for stem in stems)


@cache
def _load_reference_frequencies() -> list[dict[str, float]]:
    from wordfreq import get_frequency_dict

    return [get_frequency_dict(language) for language in _REFERENCE_LANGUAGES]
