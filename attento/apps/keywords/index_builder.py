"""Building the arrays of the keyword index."""

import math
from collections.abc import Mapping, Sequence
from itertools import chain, islice

import numpy as np
from scipy import sparse

from attento.apps.application import MinedTables
from attento.apps.index_file import Part
from attento.apps.keywords.candidates import Candidate, CandidateGenerator
from attento.apps.keywords.index import compute_keyword_key
from attento.apps.keywords.related_nodes import find_related_node_pairs
from attento.config.keywords import KeywordConfig
from attento.nlp.languages import get_default_language
from attento.nlp.terms import Tokens, extract_content_terms, to_term, tokenize
from attento.numeric import tfidf
from attento.numeric.sparse import build_indicator_matrix, normalize_rows_l1
from attento.ontology.records import Kind, Ontology

_DOMINANT_ITEM_RATIO = 0.5
_HEAD_SAMPLE_SIZE = 20


def build_keyword_arrays(published: Ontology, mined: MinedTables, config: KeywordConfig) -> dict[str, Part]:
    """Return the arrays of `KeywordIndex` under their stored names."""
    generator = CandidateGenerator(mined, config)
    keywords = list(generator.generate_from_nodes(published))
    nodes = [keyword.node for keyword in keywords if keyword.node]
    node_rows = {node.id: row for row, node in enumerate(nodes)}
    seed_rows: dict[str, int] = {}
    # A franchise and its first installment have the same name, which then refers to the franchise.
    for row in sorted(node_rows.values(), key=lambda row: nodes[row].kind is not Kind.CONCEPT):
        seed_rows.setdefault(compute_keyword_key(keywords[row].words), row)
    for row, node in enumerate(nodes):
        for spelling in node.spellings:
            seed_rows.setdefault(compute_keyword_key(tokenize(spelling)), row)
    for keyword in generator.generate_from_queries(seed_rows):
        seed_rows[compute_keyword_key(keyword.words)] = len(keywords)
        keywords.append(keyword)
    for row, node in enumerate(nodes):
        for alias in node.aliases:
            seed_rows.setdefault(compute_keyword_key(tokenize(alias)), row)
    seed_rows |= node_rows

    items, item_rows, target_count = mined.catalog.items, generator.item_rows, len(generator.target_terms)
    targets = _build_target_matrix([keyword.targets for keyword in keywords], target_count)
    dominant_cells = np.transpose((targets > _DOMINANT_ITEM_RATIO).nonzero()).tolist()
    item_ids = {row: items[target].id for row, target in dominant_cells if target < len(items)}
    pairs = find_related_node_pairs(published, keywords, mined, config.max_neighbor_count)
    non_item_pairs = [pair for pair in pairs if not all(id_ in item_rows for id_ in pair)]
    phrases = (keyword.words if keyword.is_suggestible or keyword.node else () for keyword in keywords)
    terms, (counts,) = tfidf.build_count_matrices(
        chain(map(extract_content_terms, phrases), generator.target_terms)
    )
    heads = (_find_product_head(keyword, mined.catalog.heads) for keyword in keywords)
    return {
        "texts": [keyword.text for keyword in keywords],
        "nodes": [keyword.node.id if keyword.node else "" for keyword in keywords],
        "items": [item_ids.get(row, "") for row in range(len(keywords))],
        "heads": np.array([terms.get(head, -1) for head in heads], np.int32),
        "worth": np.array([_compute_prior(keyword, item_rows, config) for keyword in keywords], np.float32),
        "products": np.array([item.profile.has_descriptive_titles for item in items], bool),
        "targets": targets,
        "keywords": sparse.csr_array(targets.T),
        "lengths": np.sqrt(targets.multiply(targets).sum(axis=1)),
        "neighbours": _build_adjacency(pairs, item_rows, target_count),
        "related": _build_adjacency(non_item_pairs, node_rows, len(keywords)),
        "holders": sparse.csr_array(counts.T),
        "terms": list(terms),
        "seeds": list(seed_rows),
        "seed_rows": np.array(list(seed_rows.values()), np.int32),
    }


def _compute_prior(keyword: Candidate, item_rows: Mapping[str, int], config: KeywordConfig) -> float:
    """Favor popular keywords. Discount open entities: fewer users seek a film by its actor than its title."""
    node, item_count = keyword.node, len(item_rows)
    is_open_entity = node and node.kind is Kind.ENTITY and node.id not in item_rows
    is_indirect = is_open_entity and min(keyword.targets, default=item_count) < item_count
    if not keyword.is_suggestible or (is_indirect and keyword.popularity < config.min_open_entity_weight):
        return 0.0
    return (1 - 0.6 / math.log2(3 + keyword.popularity)) * (config.neighbor_weight if is_indirect else 1)


def _find_product_head(keyword: Candidate, item_heads: Sequence[Tokens]) -> str:
    """Return the most frequent head noun of the keyword's products if the keyword contains it, else ""."""
    targets = islice(keyword.targets, _HEAD_SAMPLE_SIZE)
    heads = [item_heads[target][0] for target in targets if target < len(item_heads) and item_heads[target]]
    head = max(heads, key=heads.count, default="")
    is_vague = head in get_default_language().lexicon.vague_nouns
    return head if head in map(to_term, keyword.words) and not is_vague else ""


def _build_adjacency(pairs: list[tuple[str, str]], rows: Mapping[str, int], size: int) -> sparse.csr_array:
    cells = ((rows[source], rows[target]) for source, target in pairs if source in rows and target in rows)
    directed = build_indicator_matrix(cells, (size, size))
    return sparse.csr_array(directed.maximum(directed.T))


def _build_target_matrix(rows: Sequence[Mapping[int, float]], target_count: int) -> sparse.csr_array:
    weights = np.fromiter(chain.from_iterable(row.values() for row in rows), np.float32)
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    matrix = sparse.csr_array((weights, columns, offsets), shape=(len(rows), target_count))
    return normalize_rows_l1(matrix).astype(np.float32)
