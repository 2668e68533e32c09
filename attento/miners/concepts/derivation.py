"""Parent concepts by common suffix (GIANT 3.1), or by head noun where the head comes first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from attento.nlp.languages import LEXICON
from attento.nlp.noun_phrases import find_head_index
from attento.nlp.terms import Tokens, has_digit
from attento.sources.concepts import Concept, ConceptKey
from attento.sources.validator import ConceptValidator


def derive_parent_concepts(concepts: list[Concept], validators: Sequence[ConceptValidator]) -> list[Concept]:
    """Return the valid suffixes that occur with two or more modifiers. Earlier `validators` have priority."""
    existing_keys = {concept.key for concept in concepts}
    profiles = [validator.profile for validator in validators]
    modifiers: dict[tuple[Tokens, int], set[Tokens]] = defaultdict(set)
    for concept in concepts:
        for suffix, modifier in _iterate_suffixes(concept.phrase):
            modifiers[suffix, profiles.index(concept.profile)].add(modifier)

    parents = []
    for suffix, index in sorted(entry for entry in modifiers if len(modifiers[entry]) > 1):
        key = ConceptKey.from_phrase(suffix)
        if key not in existing_keys and validators[index].is_concept_phrase(suffix):
            existing_keys.add(key)
            parents.append(Concept(suffix, profiles[index]))
    return parents


def _iterate_suffixes(phrase: Tokens) -> Iterator[tuple[Tokens, Tokens]]:
    """Yield each shorter phrase with the same head, and the adjacent words that were removed."""
    end = find_head_index(phrase) + 1
    if end < len(phrase):
        yield phrase[:end], phrase[end:]
    for start in range(1, end):
        if phrase[start] not in LEXICON.stop_words and not has_digit(phrase[start]):
            modifier_length = 2 if start > 1 and phrase[start - 1] in LEXICON.stop_words else 1
            yield phrase[start:end], phrase[start - modifier_length : start]
