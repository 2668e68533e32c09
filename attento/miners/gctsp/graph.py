"""The edges of the query-title interaction graph (GIANT, Algorithm 2), for a batch of clusters at once.

Adjacent tokens are linked by a sequence edge in each direction, and a word and its syntactic head by a
dependency edge in each direction. A pair of nodes keeps only its first edge: sequence before dependency,
and a higher-ranked text before a lower-ranked one.
"""

import numpy as np

from attento.miners.gctsp.batch import Batch, Integers, compute_offsets
from attento.miners.gctsp.settings import ModelSettings

SEQUENCE_EDGE_TYPES = 2  # in a query, in a title
DEPENDENCY_EDGE_TYPES = 48


def count_relations(settings: ModelSettings) -> int:
    return 2 * (SEQUENCE_EDGE_TYPES + DEPENDENCY_EDGE_TYPES * settings.dependency_edges)


def build_edges(batch: Batch) -> Integers:
    """Return rows of source nodes, target nodes and relations: twice the edge type, plus 1 if reversed."""
    left = batch.indices[batch.end_distances > 0]
    token_edges = [np.stack([left, left + 1, ~batch.in_query[left]])]
    if batch.settings.dependency_edges:
        token_edges.append(_build_dependency_edges(batch))
    source_tokens, target_tokens, edge_types = np.concatenate(token_edges, axis=1)
    sources, targets = batch.node_ids[source_tokens], batch.node_ids[target_tokens]

    _, first = np.unique(np.minimum(sources, targets) << 32 | np.maximum(sources, targets), return_index=True)
    first = first[sources[first] != targets[first]]
    sources, targets, relations = sources[first], targets[first], 2 * edge_types[first]
    return np.concatenate([[sources, targets, relations], [targets, sources, relations + 1]], axis=1)


def _build_dependency_edges(batch: Batch) -> Integers:
    """Return rows of head tokens, dependent tokens and edge types. A word is linked by its first token."""
    counts = np.array([len(parse.words) for parse in batch.parses])
    heads = np.concatenate([parse.heads for parse in batch.parses]) + compute_offsets(counts).repeat(counts)
    edge_types = np.concatenate([parse.dependency_ids for parse in batch.parses]) % DEPENDENCY_EDGE_TYPES
    content = batch.indices[batch.is_content]
    word_ids = batch.parse_alignment[0][content]
    # A word that starts inside a token belongs to that token.
    first = np.searchsorted(word_ids, np.arange(len(heads))).clip(max=len(content) - 1)
    token_by_word = content[first - (word_ids[first] > np.arange(len(heads)))]
    return np.stack([token_by_word[heads], token_by_word, SEQUENCE_EDGE_TYPES + edge_types])
