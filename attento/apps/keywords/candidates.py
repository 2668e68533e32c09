"""Keyword candidates: node names, and queries that are publishable, correctly spelled and have results."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from attento.apps.application import MinedTables
from attento.apps.keywords.index import compute_keyword_key
from attento.config.keywords import KeywordConfig
from attento.nlp.languages import LEXICON, get_zipf_frequency
from attento.nlp.noun_phrases import find_head_index
from attento.nlp.spelling import HIGH_ZIPF_FREQUENCY, correct_spelling
from attento.nlp.terms import Tokens, extract_content_terms, has_digit, to_term, tokenize
from attento.ontology.records import EdgeType, Kind, Node, Ontology

_KEYWORD_NODE_TYPES = (Kind.CONCEPT, Kind.ENTITY, Kind.TOPIC)
_MAX_ABBREVIATION_LENGTH = 4
_ALPHABETIC_TITLE = re.compile(r"(?!.*-[A-Z]{6})[^\W\d](?:[^\W\d]|[ '&-])*")
_BARE_UNITS = frozenset({"cu", "degree", "ft", "gal", "lb", "oz", "sq", "wide"})
_INVALID_CHARACTERS = frozenset(',!?"()[]{}<>|\\*=;_#@$%^~`�')


@dataclass(slots=True)
class Candidate:
    text: str
    words: Tokens
    popularity: float
    targets: dict[int, float]
    is_suggestible: bool
    """If False, it still serves as a seed."""
    node: Node | None = None


class CandidateGenerator:
    def __init__(self, mined: MinedTables, config: KeywordConfig) -> None:
        self._mined, self._config = mined, config
        self._catalog, self._graph = catalog, graph = mined.catalog, mined.catalog.graph
        self.item_rows = {item.id: row for row, item in enumerate(catalog.items)}
        order = np.argsort(-np.array(graph.query_users, int), kind="stable")
        self._top_queries = dict.fromkeys(order[: config.max_query_count].tolist())
        # A query is looked up again for each ancestor of its concept.
        self._get_query_targets = lru_cache(maxsize=1 << 15)(self._find_query_targets)
        self.target_terms = catalog.terms + [
            frozenset() if document in catalog.item_by_document else extract_content_terms(title)
            for document, title in enumerate(graph.title_tokens)
        ]

    def generate_from_nodes(self, ontology: Ontology) -> Iterator[Candidate]:
        members, max_words = self._collect_members(ontology), self._config.max_keyword_words
        for node in sorted(ontology.nodes, key=lambda node: (-node.weight, node.id)):
            if node.id in self.item_rows:
                item = self._catalog.items[self.item_rows[node.id]]
                # A product title is a keyword only if a user might type it.
                is_short = 1 < len(item.tokens) <= max_words
                if item.profile.has_name_titles or (is_short and _ALPHABETIC_TITLE.fullmatch(node.name)):
                    words = item.tokens if node.name == item.name else tokenize(node.name)
                    yield Candidate(node.name, words, node.weight, {self.item_rows[node.id]: 1.0}, True, node)
            elif node.kind in _KEYWORD_NODE_TYPES and 0 < len(words := tokenize(node.name)) <= max_words:
                targets = self._find_node_targets(node, words, members[node.id])
                if targets or node.id in self._mined.ontology.queries_by_node:
                    # A name that occurs once is too often a mining error.
                    is_suggestible = node.weight > 1 and _is_keyword_phrase(node, words)
                    yield Candidate(node.name, words, node.weight, targets, is_suggestible, node)

    def generate_from_queries(self, existing_keys: Iterable[str]) -> Iterator[Candidate]:
        """Yield the publishable queries whose key is not in `existing_keys`, most frequent first."""
        graph, seen_keys = self._graph, set(existing_keys)
        titles = {query for query, match in self._mined.navigational_queries.items() if match.is_spelling}
        for query in self._top_queries:
            text, words = graph.queries[query], graph.query_tokens[query]
            if not words or not graph.is_publishable[query] or query in titles:
                continue
            if (key := compute_keyword_key(words)) not in seen_keys:
                targets = self._get_query_targets(query)
                if targets or not graph.get_clicked_documents(query):
                    seen_keys.add(key)
                    is_valid = len(words) <= self._config.max_keyword_words and _is_well_formed(text, words)
                    is_suggestible = is_valid and self._matches_titles(query, targets)
                    yield Candidate(text, words, graph.query_users[query], targets, is_suggestible)

    def _collect_members(self, ontology: Ontology) -> dict[str, list[int]]:
        """Return the item rows of each concept, including those of its descendants."""
        members, parents = defaultdict[str, list[int]](list), defaultdict[str, list[str]](list)
        for edge in ontology.edges:
            if edge.type is EdgeType.IS_A and edge.source in self.item_rows:
                members[edge.target].append(self.item_rows[edge.source])
            elif edge.type is EdgeType.IS_A:
                parents[edge.source].append(edge.target)
        for concept, direct_members in [(concept, list(rows)) for concept, rows in members.items()]:
            stack, visited = [concept], {concept}
            while stack:
                for parent in (parent for parent in parents[stack.pop()] if parent not in visited):
                    visited.add(parent)
                    stack.append(parent)
                    members[parent] += direct_members
        return members

    def _find_node_targets(self, node: Node, words: Tokens, members: list[int]) -> dict[int, float]:
        catalog, tables = self._catalog, self._mined.ontology
        if node.kind is not Kind.CONCEPT:
            return dict.fromkeys(map(self._get_target, tables.documents_by_node.get(node.id, ())), 1.0)
        if members and not catalog.heads[members[0]]:
            return dict.fromkeys(members, 1.0)
        queries = [query for query in tables.queries_by_node.get(node.id, []) if query in self._top_queries]
        results = [target for query in queries for target in self._get_query_targets(query)]
        results += sorted(
            catalog.find_items(extract_content_terms(words), to_term(words[find_head_index(words)]))
        )
        targets = dict.fromkeys(results, 0.5) | dict.fromkeys(members, 1.0)
        # No title matches a query such as "horror films", although it was classified as a concept.
        clicked = (document for query in queries for document in self._graph.get_clicked_documents(query))
        return targets or dict.fromkeys(map(self._get_target, clicked), 1.0)

    def _get_target(self, document: int) -> int:
        return self._catalog.item_by_document.get(document, len(self._catalog.items) + document)

    def _find_query_targets(self, query: int) -> dict[int, float]:
        """Return the clicked targets whose titles match `query`, and the products that contain its terms."""
        catalog, min_overlap = self._catalog, self._config.min_term_overlap
        terms = extract_content_terms(catalog.normalize_compounds(catalog.get_corrected_tokens(query)))
        user_counts: dict[int, int] = defaultdict(int)
        for document, user_count in self._graph.get_clicked_documents(query).items():
            user_counts[self._get_target(document)] += user_count
        targets: dict[int, float] = {}
        for target, user_count in user_counts.items():
            title = self.target_terms[target]
            query_overlap = len(terms & title) / max(len(terms), 1)
            if target >= len(catalog.items):
                targets[target] = user_count
            elif catalog.items[target].profile.has_name_titles:
                title_overlap = len(terms & title) / max(len(title - LEXICON.stop_words), 1)
                if query in self._mined.navigational_queries:
                    return {self._mined.navigational_queries[query].item: 1.0}
                if max(query_overlap, title_overlap) >= min_overlap:
                    targets[target] = user_count * (query_overlap + title_overlap) ** 3
            elif query_overlap >= min_overlap:
                targets[target] = user_count * query_overlap**2
        if targets and min(targets) < len(catalog.items) and catalog.heads[min(targets)]:
            return dict.fromkeys(sorted(catalog.find_items(terms)), 0.5) | targets
        max_weight = max(targets.values(), default=0)
        return {target: weight for target, weight in targets.items() if 10 * weight >= max_weight}

    def _matches_titles(self, query: int, targets: dict[int, float]) -> bool:
        """Return whether `query` has the spelling of the titles and, in a catalog, is a complete name."""
        catalog, words = self._catalog, self._graph.query_tokens[query]
        terms, last_term = extract_content_terms(words), to_term(words[-1])
        items = [target for target in targets if target < len(catalog.items)]
        if not items:
            title_terms = frozenset().union(*(self.target_terms[target] for target in targets))
            has_typo = any(map(_is_possible_typo, terms - title_terms))
            return not has_typo and (not title_terms or correct_spelling(words, title_terms) == words)
        if catalog.items[items[0]].profile.has_descriptive_titles:
            match_count = sum(
                terms <= catalog.terms[item] and last_term in catalog.heads[item] for item in items
            )
            return 2 * match_count > len(items) and not any(word.isdigit() for word in words)
        if query not in self._mined.navigational_queries:
            return False
        if len(words) == 1:
            return has_digit(words[0]) and len(words[0]) <= _MAX_ABBREVIATION_LENGTH
        # "Modern Warfare 3" and "Forza 4" are names, while "Modern" and "Gears Triple" are fragments.
        is_title_suffix = (
            terms <= catalog.terms[items[0]] and last_term == catalog.term_sequences[items[0]][-1]
        )
        return is_title_suffix and words[0] not in LEXICON.stop_words


def _is_keyword_phrase(node: Node, words: Tokens) -> bool:
    """A topic qualifies if it is a name, and not if it is a clause such as "Countries ban entry"."""
    if node.kind is Kind.TOPIC:
        return len(words) < 3 or not node.name[1:].islower()
    return node.kind is Kind.ENTITY or _BARE_UNITS.isdisjoint(words)


def _is_possible_typo(word: str) -> bool:
    return word.isascii() and word.isalpha() and get_zipf_frequency(word) < HIGH_ZIPF_FREQUENCY


def _is_well_formed(text: str, words: Tokens) -> bool:
    """Return False for a query that is truncated, repeats a word or is only a size."""
    return (
        words[-1] not in LEXICON.stop_words
        and (len(words[-1]) > 1 or not words[-1].isascii() or words[-1].isdigit())
        and len(set(words)) == len(words)
        and any(word[0].isalpha() and word not in LEXICON.stop_words for word in words)
        and _BARE_UNITS.isdisjoint(words)
        and _INVALID_CHARACTERS.isdisjoint(text)
        and text[-1].isalnum()
    )
