"""Whether capitalization marks a name. Words are classified by the rules of the default language."""

import re

from attento.nlp.languages import get_default_language

_LONG_WORD = re.compile(r"(?<= )[^\W\d_]{4,}")


def has_informative_case(text: str) -> bool:
    """Return False for Title Case, upper case and lower case, in which capitalization marks no name."""
    stop_words = get_default_language().lexicon.stop_words
    words = [word for word in _LONG_WORD.findall(text) if word.lower() not in stop_words]
    return not text.islower() and 6 * sum(map(str.islower, words)) >= max(len(words), 1)


def is_dictionary_word(word: str) -> bool:
    return get_default_language().entity_rules.is_dictionary_word(word)


def is_distinctive(word: str) -> bool:
    return get_default_language().entity_rules.is_distinctive(word)


def is_demonym(name: str) -> bool:
    return get_default_language().entity_rules.is_demonym(name)


def is_person_title(word: str) -> bool:
    return get_default_language().entity_rules.is_person_title(word)
