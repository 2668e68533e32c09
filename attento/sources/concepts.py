"""The records that concept miners return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from attento.nlp.languages import LEXICON
from attento.nlp.noun_phrases import find_head_index
from attento.nlp.rules.concepts import get_concept_lexicon
from attento.nlp.terms import Tokens, join_tokens, to_term
from attento.ontology.ids import compute_node_id
from attento.ontology.records import Kind
from attento.sources.profile import SourceProfile


class ConceptKey(NamedTuple):
    """A phrase without its inflection, word order and function words."""

    head: str
    modifiers: Tokens

    @classmethod
    def from_phrase(cls, phrase: Tokens) -> "ConceptKey":
        index, links = find_head_index(phrase), get_concept_lexicon().key_links
        others = phrase[:index] + phrase[index + 1 :]
        modifiers = {to_term(word) for word in others if word not in LEXICON.stop_words or word in links}
        return cls(to_term(phrase[index]), tuple(sorted(modifiers)))

    @property
    def terms(self) -> frozenset[str]:
        return frozenset((self.head, *self.modifiers)) - LEXICON.stop_words


class QueryRelation(Enum):
    """How a query relates to the concept that was extracted from it."""

    SPELLING = auto()
    """The same words, up to plurals, order and typos."""
    ALIAS = auto()
    """Different words with the same referent."""
    NARROWER = auto()
    """The query adds a constraint, so it contributes its clicks but not its text."""


class ConceptCandidate(NamedTuple):
    query: int
    phrase: Tokens
    profile: SourceProfile
    relation: QueryRelation


@dataclass(frozen=True)
class Concept:
    phrase: Tokens
    profile: SourceProfile
    queries: Mapping[int, QueryRelation] = field(default_factory=dict)
    franchise_title: str | None = None
    """Set only for a franchise: its name as its items' titles spell it."""
    franchise_items: tuple[int, ...] = ()

    @cached_property
    def key(self) -> ConceptKey:
        if self.franchise_title:
            return ConceptKey(join_tokens(tuple(map(to_term, self.phrase))), ())
        return ConceptKey.from_phrase(self.phrase)

    @property
    def name(self) -> str:
        return self.franchise_title or join_tokens(self.phrase)

    @property
    def id(self) -> str:
        if self.franchise_title:
            return compute_node_id(Kind.CONCEPT, f"series {self.key.head}")
        return compute_concept_id(self.phrase)


def compute_concept_id(phrase: Tokens) -> str:
    key = ConceptKey.from_phrase(phrase)
    return compute_node_id(Kind.CONCEPT, " ".join((*key.modifiers, key.head)))
