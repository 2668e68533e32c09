"""Singular and plural, by rule, with word frequencies to choose between the rules."""

from functools import lru_cache

from attento.nlp.en.frequencies import get_zipf_frequency
from attento.nlp.word_lists import parse_word_set

_IRREGULAR = {
    "child": "children", "foot": "feet", "goose": "geese", "man": "men", "mouse": "mice", "person": "people",
    "tooth": "teeth", "woman": "women", "cactus": "cacti", "calf": "calves", "half": "halves",
    "knife": "knives", "leaf": "leaves", "life": "lives", "loaf": "loaves", "scarf": "scarves",
    "shelf": "shelves", "bookshelf": "bookshelves", "thief": "thieves", "wife": "wives", "wolf": "wolves",
    "hero": "heroes", "superhero": "superheroes", "potato": "potatoes", "tomato": "tomatoes", "gas": "gases",
    "bus": "buses",
}  # fmt: skip
_SINGULARS = {plural: singular for singular, plural in _IRREGULAR.items()}
_NOT_PLURAL = parse_word_set(
    "always atlas canvas christmas diabetes does economics lens mathematics news perhaps physics politics "
    "series species"
)
_MASS_NOUNS = parse_word_set(
    "butter cheese chocolate coffee cream flour food juice oil rice salt sugar tea water"
)
_SIBILANTS = ("s", "x", "z", "ch", "sh")


@lru_cache(maxsize=1 << 18)
def singularize(word: str) -> str:
    if word in _SINGULARS:
        return _SINGULARS[word]
    if (
        word.endswith("men")
        and pluralize(word[:-3] + "man") == word
        and get_zipf_frequency(word[:-3] + "man") >= 2.5
    ):
        return word[:-3] + "man"
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is")) or word in _NOT_PLURAL:
        return word
    candidates = [word[:-1]]
    if word.endswith("ies"):
        candidates.append(word[:-3] + "y")
    elif word.endswith("es") and word[:-2].endswith(_SIBILANTS):
        candidates.append(word[:-2])
    best = max(candidates, key=get_zipf_frequency)
    # "Texas" is far more frequent than "Texa"; a real plural is seldom 30 times as frequent as its singular.
    return (
        best
        if get_zipf_frequency(best) >= get_zipf_frequency(word) - 1.5 or get_zipf_frequency(word) < 3
        else word
    )


def is_plural(word: str) -> bool:
    return word.isalpha() and singularize(word) != word


def pluralize(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if is_plural(word) or word in _NOT_PLURAL:
        return word
    if word.endswith("man") and get_zipf_frequency(word[:-3] + "men") > get_zipf_frequency(word + "s"):
        return word[:-3] + "men"
    if word.endswith(_SIBILANTS):
        return word + "es"
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + "s"


@lru_cache(maxsize=1 << 16)
def is_countable(noun: str) -> bool:
    """Return whether the plural is in ordinary use: "drills" is, "floorings" and "mulches" are not."""
    singular = singularize(noun)
    threshold = (
        1.0
        if singular.endswith("er") or get_zipf_frequency(singular) < 3
        else max(get_zipf_frequency(singular) - 1.45, 1.9)
    )
    return (
        singular not in _MASS_NOUNS
        and not singular.endswith("ing")
        and get_zipf_frequency(pluralize(singular)) > threshold
    )
