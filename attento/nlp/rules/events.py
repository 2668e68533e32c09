"""Language-specific rules of event and topic mining. The defaults abstain."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from attento.nlp.annotation import Annotation
from attento.nlp.languages import get_zipf_frequency
from attento.nlp.normalization import to_name_key

if TYPE_CHECKING:
    from attento.nlp.models import TextModels

_MAX_TRIGGERS = 2
_MIN_LITERAL_PATTERN_LENGTH = 4
_MAX_NAME_FREQUENCY = 4.3  # On the Zipf scale.
_TITLE_CASE_RATIO = 0.7

RoleName = Literal["entity", "location"]
Texts = Sequence[str]
CoverRank = Callable[[Texts, str], str]  # Returns the part of a title that best covers the queries.


class EntitySpan(NamedTuple):
    entity: str
    start: int
    end: int
    text: str
    is_demonym: bool
    is_location: bool


class EventText(NamedTuple):
    name: str
    text: str  # The representative title, or the query of an event without documents.
    parse: Annotation | None
    mentions: Sequence[EntitySpan]
    predicted_triggers: tuple[str, ...]
    predicted_locations: tuple[str, ...]


class Pattern(NamedTuple):
    """A predicate without its subject: "recall electric car". An unparsed predicate is all in `verb`."""

    verb: str
    modifiers: tuple[str, ...] = ()
    noun: str = ""
    complement: str = ""


class PatternMatch(NamedTuple):
    pattern: Pattern
    subject: str | None
    has_countable_object: bool = False


class StoryReference(NamedTuple):
    noun: str
    entity: str | None
    surface_form: str


class EventAnalysis(NamedTuple):
    roles: Sequence[tuple[EntitySpan, RoleName | None]] = ()
    triggers: tuple[str, ...] = ()
    event_types: Sequence[str] = ()
    pattern_match: PatternMatch | None = None
    story_references: Sequence[StoryReference] = ()
    story_nouns: Collection[str] = ()  # From anywhere in the text.


def limit_triggers(triggers: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(triggers))[:_MAX_TRIGGERS]


class EventRules:
    needs_parse = False  # Whether `analyze_event` reads `EventText.parse`.
    event_types: frozenset[str] = frozenset()  # Unambiguous event nouns, such as "flood".
    long_story_nouns: frozenset[str] = frozenset()  # A location has one such story at a time: "war".
    negation_units: frozenset[str] = frozenset()  # Names that differ in one of these are not duplicates.
    number_words: Mapping[str, str] = {}

    def classify_titles(
        self, titles: Texts, has_evidence: Sequence[bool], models: "TextModels"
    ) -> list[bool]:
        """Return whether each title reports an event, unlike a list, a guide, a question or a name.

        A title without evidence (a date, or a click for an event query) must state its event explicitly.
        """
        return [False] * len(titles)

    def is_advice(self, text: str) -> bool:
        return False

    def has_event_word(self, text: str) -> bool:
        return False

    def has_verb(self, text: str) -> bool:
        """Return whether a dictionary tagger finds a verb, for CoverRank."""
        return False

    def is_event_query(self, query: str, is_bursty: bool) -> bool:
        """Reject a bare name or a how-to query. A burst is evidence for words that the lexicon lacks."""
        return False

    def is_headline_query(self, query: str) -> bool:
        """Return whether `query` states an event by itself, for logs without documents or times."""
        return False

    def is_negated(self, title: str) -> bool:
        """Return whether the first clause says that something was rejected, canceled or not done."""
        return False

    def is_sentence(self, title: str) -> bool:
        return False

    def shorten_sentence(self, text: str, parse: Annotation) -> str:
        return text

    def capitalize_name(self, name: str) -> str:
        return name

    def name_event(
        self, phrase: str, queries: Texts, titles: Texts, rank: CoverRank, models: "TextModels"
    ) -> str:
        """Return the mined `phrase` if it is well-formed, else a clause of a title; "" rejects the event."""
        return phrase

    def get_blocking_key(self, name: str) -> str:
        """Return a key that all duplicates of an event's `name` have in common."""
        return to_name_key(name)

    def extract_names(self, title: str, words: Sequence[str]) -> set[str]:
        """Return the capitalized words of `title`, or its rare `words` if case is not informative."""
        cased_words = re.findall(r"[^\W\d_]{2,}", title)
        names = {to_name_key(word) for word in cased_words if word[0].isupper()}
        if 0 < len(names) <= _TITLE_CASE_RATIO * len(cased_words):
            return names
        return {word for word in words if word.isalpha() and get_zipf_frequency(word) < _MAX_NAME_FREQUENCY}

    def analyze_event(self, event: EventText) -> EventAnalysis:
        return EventAnalysis()

    def is_argument(self, event: EventText, start: int, end: int) -> bool:
        """Return whether the span of `event.text` is a subject or an object, not a modifier."""
        return False

    def format_pattern(self, pattern: Pattern, object_phrase: str) -> tuple[str, str, tuple[str, ...]]:
        """Return the topic name without a subject (or ""), the text that follows a subject, and triggers."""
        is_specific = pattern.noun or len(pattern.verb) >= _MIN_LITERAL_PATTERN_LENGTH
        return pattern.verb if is_specific else "", pattern.verb + object_phrase, ()

    def format_story_name(self, noun: str, location_name: str) -> str:
        """`location_name` may be empty."""
        return location_name + noun

    def find_definite_articles(self, titles: Iterable[EventText]) -> dict[str, str]:
        """Return the prefix ("the ") of each location that needs one, by entity id."""
        return {}
