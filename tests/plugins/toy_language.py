"""A language in Cyrillic script with one plural suffix and one list pattern."""

import re

from attento.nlp.language import Language, Lexicon, Morphology
from attento.nlp.rules.concepts import ConceptRules


class ToyMorphology(Morphology):
    def singularize(self, word):
        return word.removesuffix("ы")

    def pluralize(self, word):
        return self.singularize(word) + "ы"


class ToyConceptRules(ConceptRules):
    has_plural_groups = True


class ToyLanguage(Language):
    code = "x-toy"
    encoder = "toy-hash"
    lexicon = Lexicon(stop_words=frozenset({"для"}), concept_patterns=("лучшие *",))
    morphology = ToyMorphology()
    concept_rules = ToyConceptRules()

    def matches_text(self, text):
        return bool(re.search("[а-я]", text.lower()))
