"""The pairs of entities that co-occur in documents, queries, sessions and clicks (GIANT 3.2)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array, triu

from attento.config.entities import CorrelationConfig
from attento.corpus.click_graph import ClickGraph
from attento.miners.entities.incidence import Incidence
from attento.nlp.capitalization import is_distinctive
from attento.nlp.terms import extract_content_terms, has_digit, tokenize
from attento.numeric.arrays import Array
from attento.numeric.sparse import RowReader, list_entry_rows, list_row_columns, select_top_k_per_row
from attento.runtime.executor import split_into_shards
from attento.sources.catalog.index import Catalog

_Cooccurrences = Iterator[tuple[tuple[int, int], float, str]]
"""Each is a pair of entity indexes, a weight, and an example text or ""."""
_MAX_CONTEXT_ENTITIES = 12
_MAX_EXAMPLES = 2
_CHUNK_SIZE = 5_000
_MIN_LIFT_CONTEXTS = 100
"""Fewer contexts than this give an unreliable expected count."""


@dataclass(slots=True)
class Support:
    method: str
    weight: float = 0.0
    examples: list[str] = field(default_factory=list)
    """Titles and publishable queries."""


def find_cooccurrences(
    catalog: Catalog, incidence: Incidence, config: CorrelationConfig
) -> dict[tuple[int, int], Support]:
    """Return each pair, lower index first, with the first method that supports it."""
    graph, min_support = catalog.graph, config.min_support
    texts = [text if graph.is_publishable[query] else "" for query, text in enumerate(graph.queries)]
    documents = incidence.document_entities, np.ones(len(graph.titles), int), graph.titles.__getitem__
    queries = incidence.query_entities, np.array(graph.query_users, int), texts.__getitem__
    supports: dict[tuple[int, int], Support] = {}
    for method, cooccurrences in (
        ("mentioned together", _find_significant_pairs(*documents, min_support, config)),
        ("searched together", _find_significant_pairs(*queries, min_support, config)),
        ("searched together", _find_media_pairs(catalog, incidence, texts)),
        ("clicked for the same query", _find_click_pairs(catalog, incidence, texts)),
        ("searched in one session", _find_session_pairs(graph, incidence, texts, config)),
    ):
        for pair, weight, example in cooccurrences:
            support = supports.get(pair) or supports.setdefault(pair, Support(method))
            support.weight += weight
            needs_example = support.method == method and len(support.examples) < _MAX_EXAMPLES
            if needs_example and example and example not in support.examples:
                support.examples.append(example)
    return supports


def _find_significant_pairs(
    contexts: csr_array,
    weights: Array,
    get_text: Callable[[int], str],
    min_support: int,
    config: CorrelationConfig,
) -> _Cooccurrences:
    """Each row of `contexts` has the entities of a document, query or session; `weights` are their counts."""
    entity_counts, total = weights @ contexts, weights[np.diff(contexts.indptr) > 0].sum()
    postings = csr_array(select_top_k_per_row(contexts, _MAX_CONTEXT_ENTITIES).T, dtype=np.float64)
    pairs = triu(postings.multiply(weights) @ postings.T, 1, "csr").sorted_indices().tocoo()
    (left, right), counts = pairs.coords, pairs.data
    lower, higher = np.sort([entity_counts[left], entity_counts[right]], axis=0)
    has_support = counts >= max(min_support, config.min_support_ratio * total)
    has_lift = counts * max(total, _MIN_LIFT_CONTEXTS) >= config.min_lift * lower * higher
    # The overlap is mostly relative to the rarer entity, and a high count partly compensates for it.
    has_overlap = counts**1.3 / (lower**0.75 * higher**0.25) >= config.min_overlap
    for chunk in split_into_shards(np.flatnonzero(has_support & has_lift & has_overlap), _CHUNK_SIZE):
        shared = list_row_columns(postings[left[chunk]].multiply(postings[right[chunk]]).sorted_indices())
        for first, second, rows in zip(left[chunk].tolist(), right[chunk].tolist(), shared, strict=True):
            yield from (((first, second), int(weights[row]), get_text(row)) for row in rows)


def _find_media_pairs(catalog: Catalog, incidence: Incidence, texts: list[str]) -> _Cooccurrences:
    """Pair an actor or character with the most clicked media item whose whole title is in the same query."""
    items, entities_by_query = catalog.items, RowReader(incidence.query_entities)
    for query in catalog.queries_with_clicks if any(item.profile.has_name_titles for item in items) else ():
        if not (entities := [entity for entity in entities_by_query[query] if entity >= len(items)]):
            continue
        terms = extract_content_terms(catalog.graph.query_tokens[query])
        user_counts = catalog.get_clicked_items(query)
        titles = {
            item: title
            for item, user_count in user_counts.items()
            if items[item].profile.has_name_titles
            and frozenset() < (title := extract_content_terms(items[item].tokens)) <= terms
            and user_count == max(user_counts.values())
        }
        for entity in entities if titles else ():
            item = max(titles, key=lambda item: (len(titles[item]), items[item].clicks, -item))
            # "Arthur Fleck" is unrelated to a film called "Arthur".
            if not titles[item] < extract_content_terms(tokenize(incidence.entities[entity].name)):
                yield (item, entity), 1, texts[query]


def _find_click_pairs(catalog: Catalog, incidence: Incidence, texts: list[str]) -> _Cooccurrences:
    """Pair items clicked for one query if their titles match it; other pairs are mostly noise clicks."""
    concepts = list_row_columns(incidence.item_concepts)
    franchises = list(map(incidence.franchise_columns.intersection, concepts))
    items_by_query = RowReader(select_top_k_per_row(incidence.query_item_user_counts, _MAX_CONTEXT_ENTITIES))
    for query in np.flatnonzero(np.diff(incidence.query_item_user_counts.indptr) > 1).tolist():
        terms = extract_content_terms(catalog.normalize_compounds(catalog.graph.query_tokens[query]))
        matched_terms = {item: terms & catalog.terms[item] for item in items_by_query[query]}
        for first, second in combinations(sorted(filter(matched_terms.__getitem__, matched_terms)), 2):
            if not (shared := matched_terms[first] & matched_terms[second]):
                continue
            if catalog.items[first].profile.has_descriptive_titles:
                shared_head = shared.intersection(catalog.heads[first][:1], catalog.heads[second])
                is_similar = 3 * len(shared) >= 2 * len(terms) and bool(shared_head)
            else:
                words = (word for word in shared if len(word) > 3 and not has_digit(word))
                has_name = len(shared) > 1 and any(map(is_distinctive, words))
                is_similar = has_name or not franchises[first].isdisjoint(franchises[second])
            if is_similar:
                yield (first, second), len(shared) / len(terms), texts[query]


def _find_session_pairs(
    graph: ClickGraph, incidence: Incidence, texts: list[str], config: CorrelationConfig
) -> _Cooccurrences:
    """A query refers to the entities that it names, or else to the item that most of its users clicked."""
    top_items = incidence.query_item_user_counts.copy()
    thresholds = np.maximum(config.min_item_user_ratio * top_items.sum(axis=1), 1)
    thresholds = np.where(np.diff(incidence.query_entities.indptr), np.inf, thresholds)
    top_items.data = (top_items.data > thresholds[list_entry_rows(top_items)]).astype(np.float32)
    entities = csr_array(incidence.query_entities + top_items)
    transitions, has_entities = graph.follow_ups.tocoo(), np.diff(entities.indptr) > 0
    rows = np.flatnonzero(has_entities[transitions.row] & has_entities[transitions.col])
    rows = rows[entities[transitions.row[rows]].multiply(entities[transitions.col[rows]]).sum(axis=1) == 0]
    first, second, user_counts = transitions.row[rows], transitions.col[rows], transitions.data[rows]

    def format_transition(row: int) -> str:
        # One user's sequence of queries is private, even if each query is publishable.
        before, after = texts[first[row]], texts[second[row]]
        return f"{before} → {after}" if user_counts[row] > 1 and before and after else ""

    contexts, min_support = entities[first] + entities[second], config.min_session_support
    return _find_significant_pairs(contexts, user_counts, format_transition, min_support, config)
