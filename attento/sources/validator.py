"""The `ConceptValidator` interface: which phrases are concepts in the documents of one source profile."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from attento.config.concepts import ConceptConfig
from attento.nlp.languages import detect_language, get_default_language
from attento.nlp.models import TextModels
from attento.nlp.rules.concepts import ConceptRules
from attento.nlp.terms import Tokens
from attento.sources.catalog.index import Catalog
from attento.sources.concepts import Concept
from attento.sources.profile import SourceProfile


@dataclass(eq=False, repr=False)
class ConceptValidator:
    profile: SourceProfile
    catalog: Catalog
    query_ids: Sequence[int]
    """The queries whose users mostly clicked documents of `profile`."""
    models: TextModels
    config: ConceptConfig

    def __post_init__(self) -> None:
        """Compute the statistics that validation needs."""

    def validate_phrase(self, phrase: Tokens, query: int, titles: Sequence[Tokens]) -> Tokens:
        """Return the concept that `phrase` names, or () if `query` and its cluster's `titles` reject it."""
        raise NotImplementedError

    def is_concept_phrase(self, phrase: Tokens) -> bool:
        """Return whether `phrase` can name a concept without the evidence of a query."""
        return True

    def can_have_concept(self, query: int) -> bool:
        """Return False only if every phrase would be rejected for `query`, which saves its random walk."""
        return True

    def should_run_model(self, query: int, documents: Sequence[int]) -> bool:
        """Return whether to run the learned miner on the cluster of `query`, which has `documents`."""
        return True

    def generate_candidates(self, query: int) -> Iterator[Tokens]:
        """Yield phrases to validate after those of all other miners are rejected."""
        yield from ()

    def find_synonym(self, word: str, concept_terms: frozenset[str]) -> str | None:
        """Return the word that concept phrases use instead of the query word `word`."""
        return None

    def list_franchises(self) -> list[Concept]:
        return []

    def find_franchise(self, query: int) -> Concept | None:
        return None

    def get_rules(self, word: str, context: Tokens) -> ConceptRules:
        """Return the rules for `word`, whose language may be detectable only in the phrase `context`."""
        language = detect_language(word)
        if language is get_default_language():
            context_language = self.models.detect_language(" ".join(context))
            # In a script without spaces, a word that is not detected as that language is a loanword.
            language = context_language if context_language.has_spaces else language
        return language.concept_rules
