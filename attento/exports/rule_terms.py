"""Selects and normalizes the names and aliases that are safe in a search engine's rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from attento.cypher.queries.dump import GraphDump
from attento.nlp.languages import LEXICON, get_default_language
from attento.nlp.normalization import normalize_text, to_name_key
from attento.nlp.tokenization import split_words
from attento.ontology.records import Kind, Node

RULE_KINDS = (Kind.CATEGORY, Kind.CONCEPT, Kind.ENTITY)
"""Events and topics are too short-lived for rules."""

_CONNECTIVES = ("and", "for", "in", "of", "with", "的")
_HIGH_ZIPF_FREQUENCY = 5.5
_CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f]")


@dataclass(frozen=True, slots=True)
class OmittedTerm:
    """A text that a format cannot represent."""

    text: str


def normalize_term(text: str) -> str:
    return normalize_text(_CONTROL_CHARACTER.sub(" ", text))


def is_indexable(text: str) -> bool:
    """An analyzer removes punctuation, emoji and stop words; an empty term can invalidate the whole file."""
    words = to_name_key(normalize_term(text)).split()
    return any(any(map(str.isalnum, word)) and word not in LEXICON.stop_words for word in words)


class AliasIndex:
    """Detects ambiguous aliases, which refer to several names and therefore get no rule."""

    def __init__(self, graph: GraphDump) -> None:
        self._graph = graph
        self._names: set[str] = set()
        self._name_by_alias: dict[str, str | None] = {}
        for node in graph.stream_nodes(*RULE_KINDS):
            self._names.add(name := to_name_key(node.name))
            for key in map(to_name_key, node.aliases):
                self._name_by_alias[key] = name if self._name_by_alias.get(key, name) == name else None

    def is_unambiguous(self, alias: str, node: Node) -> bool:
        key, name = to_name_key(alias), to_name_key(node.name)
        return key == name or (key not in self._names and self._name_by_alias.get(key) == name)

    def list_spellings(self, node: Node) -> list[str]:
        """Return the name of `node`, then its other safe spellings."""
        safe = (text for text in node.spellings if self.is_unambiguous(text, node) and _is_safe(text, node))
        return list(dict.fromkeys(map(normalize_term, (node.name, *safe))))

    def generate_synonym_sets(self) -> Iterator[tuple[str, ...] | OmittedTerm]:
        emitted: set[tuple[str, ...]] = set()
        for node in self._graph.stream_nodes(*RULE_KINDS):
            if len(spellings := self.list_spellings(node)) > 1:
                yield from (OmittedTerm(text) for text in spellings if not is_indexable(text))
                terms = tuple(filter(is_indexable, spellings))
                if len(terms) > 1 and terms not in emitted:
                    emitted.add(terms)
                    yield terms


def _is_safe(spelling: str, node: Node) -> bool:
    """Reject a high-frequency word ("us") or an extra stop word ("are rug" is "area rug", not "rugs")."""
    words, name_words = split_words(spelling), split_words(node.name)
    extra_stop_words = LEXICON.stop_words.intersection(words).difference(name_words, _CONNECTIVES)
    get_frequency = get_default_language().morphology.get_zipf_frequency
    is_frequent = len(words) == 1 and words != name_words and get_frequency(words[0]) >= _HIGH_ZIPF_FREQUENCY
    return not (extra_stop_words or is_frequent) or not is_indexable(spelling)
