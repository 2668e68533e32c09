"""The `Language` interface: everything that Attento knows about one language."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from attento.nlp.rules.concepts import ConceptRules
from attento.nlp.rules.entities import EntityRules
from attento.nlp.rules.events import EventRules

Words = frozenset[str]


@dataclass(frozen=True)
class Lexicon:
    """The word lists that language-independent code reads. `nlp/en/` describes each."""

    stop_words: Words = frozenset()
    articles: Words = frozenset()
    prepositions: Words = frozenset()
    conjunctions: Words = frozenset()
    auxiliaries: Words = frozenset()
    pronouns: Words = frozenset()
    units: Mapping[str, str] = field(default_factory=dict)
    concept_patterns: tuple[str, ...] = ()
    intent_words: Words = frozenset()
    vague_nouns: Words = frozenset()
    collective_nouns: Words = frozenset()
    negating_words: Words = frozenset()
    privative_modifiers: Words = frozenset()
    sentence_cue_words: Words = frozenset()
    media_cue_words: Words = frozenset()
    media_type_synonyms: tuple[tuple[str, ...], ...] = ()
    given_names: Words = frozenset()
    calendar_words: Words = frozenset()
    country_by_name: Mapping[str, str] = field(default_factory=dict)
    country_by_demonym: Mapping[str, str] = field(default_factory=dict)
    site_words: Words = frozenset()
    site_suffixes: Words = frozenset()
    edition_words: Words = frozenset()
    blocklist_patterns: tuple[str, ...] = ()
    allowlist_patterns: tuple[str, ...] = ()


class Morphology:
    """Inflection and frequency of lower-case words. The defaults describe a language with no inflection."""

    def singularize(self, word: str) -> str:
        return word

    def pluralize(self, word: str) -> str:
        return word

    def is_plural(self, word: str) -> bool:
        return word.isalpha() and self.singularize(word) != word

    def is_countable(self, word: str) -> bool:
        return True

    def lemmatize_verb(self, word: str) -> str:
        return word

    def get_zipf_frequency(self, word: str) -> float:
        """Return 3 for once in a million words, 6 for once in a thousand, and 0 for an unknown word."""
        return 0.0


class Language:
    """Subclasses override what differs from a space-separated language with no rules of its own."""

    code: str
    """The BCP 47 tag, and the name in the registry."""
    encoder = "paraphrase-multilingual-MiniLM-L12-v2"
    spacy_pipeline: str | None = None
    has_spaces = True
    """Whether the script separates words with spaces."""
    lexicon = Lexicon()
    morphology = Morphology()
    concept_rules = ConceptRules()
    entity_rules = EntityRules()
    event_rules = EventRules()

    def matches_text(self, text: str) -> bool:
        """Return whether `text`, which may be a single word, is in this language."""
        raise NotImplementedError

    def segment_text(self, text: str) -> list[str]:
        """Return segments that concatenate to `text`. Needed only if `has_spaces` is false."""
        return list(text)

    def tag_words(self, text: str) -> list[tuple[str, str]]:
        """Return words with their part-of-speech tags from a dictionary, much faster than a parser."""
        return [(word, "") for word in self.segment_text(text)]

    def split_words(self, name_key: str) -> list[str]:
        if self.has_spaces:
            return name_key.split()
        return [word for word in self.segment_text(name_key) if not word.isspace()]
