"""English rules of entity mining."""

from attento.nlp.en.entities import words
from attento.nlp.en.inflection import pluralize
from attento.nlp.en.name_words import ROLES
from attento.nlp.rules.entities import EntityRules, NameRecognizer

_ACRONYMS = {"ceos": "CEOs", "mps": "MPs"}


class EnglishEntityRules(EntityRules):
    hypernym_heads = frozenset({"minister"})
    is_dictionary_word = staticmethod(words.is_dictionary_word)
    is_distinctive = staticmethod(words.is_distinctive)
    is_demonym = staticmethod(words.is_demonym)
    is_person_title = staticmethod(words.is_person_title)

    def load_recognizer_class(self) -> type[NameRecognizer]:
        from attento.nlp.en.entities.recognizer import EnglishNameRecognizer

        return EnglishNameRecognizer

    def format_hypernym(self, hypernym: tuple[str, ...]) -> tuple[str, ...]:
        *modifiers, head = hypernym
        plural = f"{head[:-2]}en" if head in ROLES and head.endswith("man") else pluralize(head)
        return (*modifiers, _ACRONYMS.get(plural, plural))
