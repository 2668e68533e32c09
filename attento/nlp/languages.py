"""The registered languages, and operations that dispatch on the language of a text.

Languages import `nlp` modules, so no `nlp` module may read `LANGUAGES` or `LEXICON` while it is imported.
"""

from functools import cache, reduce
from operator import add, or_
from typing import TYPE_CHECKING, Any, cast

from attento.registry import Registry

if TYPE_CHECKING:
    from attento.nlp.language import Language, Lexicon

LANGUAGES: "Registry[Language]" = Registry(
    "attento.languages", {"zh": "attento.nlp.zh.language:Chinese", "en": "attento.nlp.en.language:English"}
)
"""In detection order. The last one is the default."""


class _MergedLexicon:
    def __getattr__(self, name: str) -> Any:
        values = [getattr(language.lexicon, name) for language in reversed(_list_languages())]
        return vars(self).setdefault(name, reduce(add if isinstance(values[0], tuple) else or_, values))


LEXICON = cast("Lexicon", _MergedLexicon())
"""The union of all lexicons, since one text may mix languages."""


@cache
def _list_languages() -> "list[Language]":
    return list(LANGUAGES)


def get_default_language() -> "Language":
    return _list_languages()[-1]


def detect_language(text: str) -> "Language":
    for language in _list_languages():
        if language.matches_text(text):
            break
    return language


def singularize(word: str) -> str:
    return detect_language(word).morphology.singularize(word)


def pluralize(word: str) -> str:
    return detect_language(word).morphology.pluralize(word)


def is_plural(word: str) -> bool:
    return detect_language(word).morphology.is_plural(word)


def is_countable(word: str) -> bool:
    return detect_language(word).morphology.is_countable(word)


def lemmatize_verb(word: str) -> str:
    return detect_language(word).morphology.lemmatize_verb(word)


def get_zipf_frequency(word: str) -> float:
    return detect_language(word).morphology.get_zipf_frequency(word)
