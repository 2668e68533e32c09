"""isA edges from the entities that pages mention to the concepts for which those pages were clicked."""

import random
from collections import Counter, defaultdict
from collections.abc import Set
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from attento.config.concepts import ConceptConfig
from attento.corpus.click_graph import ClickGraph
from attento.linkers.member_classifier import predict_membership
from attento.miners.entities.records import OpenEntities
from attento.nlp.models import TextModels
from attento.nlp.terms import extract_content_terms, tokenize
from attento.numeric.arrays import Array
from attento.numeric.sparse import RowReader
from attento.ontology.records import Edge, EdgeType, Evidence
from attento.ontology.tables import OntologyTables
from attento.sources.concepts import Concept

_CONTEXT_LENGTH = 60
_MIN_CLICK_RATIO = 0.05
_LIST_PUNCTUATION = tuple(",.:;、，：)\n")


@dataclass
class _Pair:
    concept: Concept
    entity: str
    contexts: dict[int, tuple[str, str]] = field(default_factory=dict)
    """By document, the text before and after the first mention."""
    follow_up_count: int = 0
    """The number of users who searched for the concept and then for the entity."""


def link_mentioned_members(
    concepts: list[Concept],
    entities: OpenEntities,
    tables: OntologyTables,
    graph: ClickGraph,
    models: TextModels,
    config: ConceptConfig,
) -> OntologyTables:
    """GIANT 3.2. A positive sample is mentioned and searched for next, or is on several clicked pages.

    A negative sample is a random entity in the context of a positive one.
    """
    names = {node.id: node.name for node in tables.nodes}
    follow_ups = RowReader(graph.follow_ups)
    pairs = [
        pair
        for concept in concepts
        if not concept.profile.is_catalog and concept.id in names
        for pair in _collect_pairs(concept, entities, tables, graph, follow_ups)
        # "Paris" is not a member of "hotels in Paris".
        if not extract_content_terms(tokenize(names[pair.entity])) <= concept.key.terms
    ]
    if not pairs:
        return OntologyTables()
    is_positive = [
        pair.follow_up_count >= config.min_user_count or _is_recurrent(pair, tables) for pair in pairs
    ]
    rng = random.Random(0)
    entity_ids = sorted({mention.entity for mentions in entities.mentions.values() for mention in mentions})
    positives = list(compress(pairs, is_positive))
    negatives = [_Pair(pair.concept, rng.choice(entity_ids), pair.contexts) for pair in positives]
    labels = [True] * len(positives) + [False] * len(negatives)
    rows = _extract_features(positives + negatives + pairs, pairs, names, entities.location_ids, models)
    scores = predict_membership(rows[: len(labels)], labels, rows[len(labels) :])

    existing = {(edge.source, edge.target) for edge in tables.edges}
    edges = []
    for pair, has_support, score in zip(pairs, is_positive, scores.tolist(), strict=True):
        threshold = config.min_member_probability if has_support else config.min_mentioned_member_probability
        if score >= threshold and (pair.entity, pair.concept.id) not in existing:
            titles = tuple(graph.titles[document] for document in sorted(pair.contexts)[:3])
            method = "searched for next, and on its pages" if pair.follow_up_count else "on its pages"
            evidence = str(Evidence(method, titles))
            edges.append(Edge(pair.entity, EdgeType.IS_A, pair.concept.id, score, evidence))
    return OntologyTables(edges=edges)


def _collect_pairs(
    concept: Concept, entities: OpenEntities, tables: OntologyTables, graph: ClickGraph, follow_ups: RowReader
) -> list[_Pair]:
    pairs: dict[str, _Pair] = {}
    for row in _select_pages(concept, graph):
        for mention in entities.mentions.get(row, ()):
            if not mention.is_demonym:
                text = tables.documents[row].title if mention.in_title else tables.documents[row].text or ""
                before = text[max(mention.start - _CONTEXT_LENGTH, 0) : mention.start]
                pair = pairs.setdefault(mention.entity, _Pair(concept, mention.entity))
                pair.contexts.setdefault(row, (before, text[mention.end : mention.end + _CONTEXT_LENGTH]))
    for query in concept.queries:
        for next_query, user_count in follow_ups[query].items():
            for entity in filter(pairs.__contains__, entities.entities_by_query.get(next_query, ())):
                pairs[entity].follow_up_count += user_count
    return list(pairs.values())


def _select_pages(concept: Concept, graph: ClickGraph) -> list[int]:
    """Return the clicked pages, except off-topic ones with a small fraction of its clicks or of their own."""
    user_counts: Counter[int] = Counter()
    for query in concept.queries:
        user_counts.update(graph.get_clicked_documents(query))
    terms, total = concept.key.terms, user_counts.total()
    return sorted(
        page
        for page, count in user_counts.items()
        if count >= _MIN_CLICK_RATIO * max(total, graph.doc_clicks[page])
        or terms <= extract_content_terms(graph.title_tokens[page])
    )


def _is_recurrent(pair: _Pair, tables: OntologyTables) -> bool:
    """The entity is on several of the concept's pages, and mostly on those: a byline is on every page."""
    page_count = len(pair.contexts)
    return page_count > 1 and 2 * page_count >= len(tables.documents_by_node.get(pair.entity, ()))


def _extract_features(
    samples: list[_Pair],
    candidates: list[_Pair],
    names: dict[str, str],
    location_ids: Set[str],
    models: TextModels,
) -> Array:
    encoder_key = models.select_encoder([pair.concept.name for pair in candidates])
    peers: dict[str, set[str]] = defaultdict(set)
    for pair in candidates:
        peers[pair.concept.name].add(names[pair.entity])
    entity_texts = [names[pair.entity] for pair in samples]
    concept_texts = [pair.concept.name for pair in samples]
    peer_texts = [" ".join(sorted(peers[pair.concept.name] - {names[pair.entity]})[:50]) for pair in samples]
    vectors = (models.embed_words(texts, encoder_key) for texts in (entity_texts, concept_texts, peer_texts))
    rows = [
        [
            3 * float(entity @ concept),
            3 * float(entity @ peer),
            pair.entity in location_ids,
            any(before.rstrip(" ").endswith(_LIST_PUNCTUATION) for before, _ in pair.contexts.values()),
            any(
                pair.concept.key.head in extract_content_terms(tokenize(" ".join(context)))
                for context in pair.contexts.values()
            ),
        ]
        for pair, entity, concept, peer in zip(samples, *vectors, strict=True)
    ]
    return np.array(rows, np.float64)
