"""From a query to its concepts, entities, rewrites and documents."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import TypeVar

from attento.apps.rewriting.index import RewritingIndex
from attento.apps.rewriting.node_matching import match_nodes
from attento.apps.rewriting.ranking import rank_documents
from attento.apps.rewriting.spelling import SpellingCorrector
from attento.config.rewriting import RewritingConfig
from attento.cypher.queries import traversals
from attento.cypher.queries.paging import Page
from attento.cypher.queries.reader import Reader
from attento.errors import AttentoError
from attento.nlp.normalization import normalize_text, to_name_key
from attento.nlp.terms import extract_numbers, to_term, tokenize
from attento.ontology.records import Document, Kind, Node

T = TypeVar("T", Node, Document)

_MAX_UNNUMBERED_NAME_WORDS = 2
"""A longer name may be the title of a sequel that omits its number."""


@dataclass(frozen=True)
class RewriteResult:
    corrected: str | None
    concepts: list[Node]
    entities: list[Node]
    rewrites: list[str]
    related: list[Node]
    documents: list[Document]


class QueryRewriter:
    def __init__(self, index: RewritingIndex, config: RewritingConfig) -> None:
        self._index, self._config, self._corrector = index, config, SpellingCorrector(index)

    def retrieve_documents(self, query: str) -> tuple[str | None, dict[str, float]]:
        """Return the spelling-corrected query, or None if it has no typo, and the scores by document id."""
        if len(query) > (limit := self._config.max_query_characters):
            raise AttentoError(
                f"A query may have at most {limit:,} characters: tag longer text as a document."
            )
        tokens = tokenize(query)
        corrected_tokens = self._corrector.correct_query(tokens)
        scores = rank_documents(self._index, list(map(to_term, corrected_tokens)), self._config)
        return " ".join(corrected_tokens) if corrected_tokens != tokens else None, scores

    def rewrite_query(self, reader: Reader, query: str, count: int) -> RewriteResult:
        """Only the first `count` items of each list are final. The caller truncates the lists."""
        corrected, document_scores = self.retrieve_documents(query)
        if not tokenize(query):
            return RewriteResult(None, [], [], [], [], [])
        config, document_ids = self._config, list(document_scores)
        matches, exact_matches = match_nodes(
            reader, [query, *filter(None, [corrected])], document_scores, config
        )
        if corrected and any(to_name_key(query) == to_name_key(node.name) for node in matches):
            corrected = None
        # The entity of each ranked document, which is absent if a curator has rejected it.
        self_entities = reader.traverse_edges(document_ids, traversals.SELF_ENTITIES, Page(1))
        scored_entities = list(zip(self_entities, document_scores.values(), strict=True))
        scores = {entity.id: score for nodes, score in reversed(scored_entities) for entity in nodes}
        ranked_entities = _deduplicate_records(chain(*self_entities))
        first, second, *_ = [*(scores[entity.id] for entity in ranked_entities), 0, 0]
        is_dominant = not exact_matches and first >= max(config.min_dominant_score, 2 * second)
        dominant = ranked_entities[:1] if is_dominant else []
        concepts = [node for node in matches if node.kind is Kind.CONCEPT]
        entities = _deduplicate_records([*dominant, *(node for node in matches if node.kind is Kind.ENTITY)])
        entities = [entity for entity in entities if exact_matches or _matches_sequel_number(entity, query)]

        page = Page(max(count, config.candidates_per_signal))
        members = _interleave_lists(reader.traverse_edges(_get_ids(concepts), traversals.MEMBERS, page))
        if not exact_matches:
            # The query's other words rank the members.
            members.sort(key=lambda member: -scores.get(member.id, 0))
        related = _interleave_lists(reader.traverse_edges(_get_ids(entities), traversals.CORRELATED, page))
        related = [entity for entity in related if entity not in entities]
        targets = exact_matches or [entity for entity in dominant if entity in entities]
        entities = _deduplicate_records([*entities, *members])
        documents = list(filter(None, reader.get_documents(document_ids)))
        target_ids = _get_ids(entities) if exact_matches else []
        documents += _interleave_lists(reader.traverse_edges(target_ids, traversals.SELF_DOCUMENTS, Page(3)))
        rewrites = _generate_rewrites(query, corrected, targets, members)
        return RewriteResult(
            corrected, concepts, entities, rewrites, related, _deduplicate_records(documents)
        )


def _matches_sequel_number(entity: Node, query: str) -> bool:
    """A query for part 3 does not match part 1. Years are ignored."""
    numbers = {term for term in map(to_term, tokenize(query)) if term.isdigit() and len(term) == 1} - {"1"}
    name = tokenize(entity.name)
    return numbers <= set(extract_numbers(name)) or len(name) > _MAX_UNNUMBERED_NAME_WORDS


def _generate_rewrites(
    query: str, corrected: str | None, targets: list[Node], members: list[Node]
) -> list[str]:
    """Return the corrected query, the names of `targets`, then the query expanded with each of `members`."""
    base = corrected or normalize_text(query)
    names = (member.name for member in members)
    expansions = (
        name if f" {to_name_key(base)} " in f" {to_name_key(name)} " else f"{base} {name}" for name in names
    )
    rewrites = {to_name_key(query): ""}
    for text in (base, *(node.name for node in targets), *expansions):
        rewrites.setdefault(to_name_key(text), text)
    return list(rewrites.values())[1:]


def _get_ids(nodes: list[Node]) -> list[str]:
    return [node.id for node in nodes]


def _interleave_lists(lists: list[list[T]]) -> list[T]:
    return _deduplicate_records(filter(None, chain(*zip_longest(*lists))))


def _deduplicate_records(records: Iterable[T]) -> list[T]:
    return list({record.id: record for record in records}.values())
