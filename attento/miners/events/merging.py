"""Merges groups of articles that are close in time and report the same event."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date

import numpy as np
from scipy import sparse

from attento.config.events import EventConfig
from attento.corpus.click_graph import ClickGraph
from attento.miners.events.queries import compute_coverage, find_medoid
from attento.miners.events.records import DocumentGroup
from attento.nlp.event_attributes import EventAttributes
from attento.nlp.terms import extract_content_terms
from attento.numeric.arrays import Vectors, normalize_rows_l2
from attento.numeric.sparse import build_indicator_matrix, list_row_columns, multiply_top_k

_CHUNK_SIZE = 2_000


def merge_groups(
    groups: Sequence[DocumentGroup], graph: ClickGraph, vectors: Vectors, config: EventConfig
) -> list[DocumentGroup]:
    """Leader clustering: each group joins the most similar earlier leader, so no chain forms.

    Groups with queries come first and the rest by date, so that later articles do not change an event.
    """
    groups = sorted(groups, key=lambda g: (not g.queries, g.day or date.max, -len(g.documents), g.documents))
    centroids = normalize_rows_l2(np.array([vectors[list(group.documents)].sum(axis=0) for group in groups]))
    document_queries = list_row_columns(graph.user_counts.T.tocsr())
    query_sets = [{query for row in group.documents for query in document_queries[row]} for group in groups]

    def score_pair(leader: int, index: int) -> float:
        """Return the confidence that the two groups report one event, or 0 if they do not."""
        first, second = groups[leader], groups[index]
        if first.day and second.day and abs((first.day - second.day).days) > config.max_gap_days:
            return 0.0
        overlap = len(set(first.documents) & set(second.documents))
        if 2 * overlap >= min(len(first.documents), len(second.documents)):
            return 1.0
        similarity = round(float(centroids[leader] @ centroids[index]), 4)
        if similarity < config.min_group_similarity:
            return 0.0
        titles = [graph.titles[find_medoid(group.documents, vectors)] for group in (first, second)]
        coverages = (compute_coverage(graph.queries[query], titles[1]) for query in first.queries)
        covers_query = any(coverage >= config.min_unclicked_coverage for coverage in coverages)
        if second.queries:
            threshold = config.min_queried_similarity
        elif covers_query:
            threshold = config.min_group_similarity
        elif all(title.endswith(".") for title in titles):
            # Full sentences about different events of one story are also similar.
            threshold = config.min_sentence_similarity
        elif first.day or first.queries or not query_sets[leader].isdisjoint(query_sets[index]):
            threshold = config.min_similarity
        else:
            threshold = config.min_undated_similarity
        if similarity < threshold:
            return 0.0
        attributes = map(EventAttributes.from_title, titles)
        return similarity if covers_query or not EventAttributes.has_conflict(*attributes) else 0.0

    leaders: list[int] = []
    documents: dict[int, list[int]] = defaultdict(list)
    queries: dict[int, list[int]] = defaultdict(list)
    assigned: set[int] = set()
    for index, candidates in enumerate(_generate_candidates(groups, graph, config)):
        scores = {other: score_pair(other, index) for other in sorted({leaders[row] for row in candidates})}
        leaders.append(max(filter(scores.get, scores), key=scores.__getitem__, default=index))
        documents[leaders[index]] += (row for row in groups[index].documents if row not in assigned)
        queries[leaders[index]] += groups[index].queries
        assigned.update(groups[index].documents)
    return [
        DocumentGroup(tuple(rows), groups[leader].day, tuple(dict.fromkeys(queries[leader])))
        for leader, rows in documents.items()
        if rows
    ]


def _generate_candidates(
    groups: Sequence[DocumentGroup], graph: ClickGraph, config: EventConfig
) -> list[list[int]]:
    """Return for each group the preceding groups of nearby days that have the most rare terms in common."""
    columns: dict[tuple[str, int | None], int] = {}
    posting_cells, probe_cells = [], []
    for row, group in enumerate(groups):
        counts = Counter(t for d in group.documents for t in extract_content_terms(graph.title_tokens[d]))
        day = group.day.toordinal() if group.day else None
        window = range(day - config.max_gap_days, day + config.max_gap_days + 1) if day else [None]
        for term in sorted(term for term, count in counts.items() if 4 * count >= len(group.documents)):
            posting_cells.append((row, columns.setdefault((term, day), len(columns))))
            probe_cells += [(row, columns.setdefault((term, other), len(columns))) for other in window]
    postings = build_indicator_matrix(posting_cells, (len(groups), len(columns))).astype(np.float64)
    probes = build_indicator_matrix(probe_cells, postings.shape).astype(np.float64)
    frequencies = postings.sum(axis=0)
    weights = np.where(frequencies <= config.max_document_frequency, 1 / np.sqrt(frequencies + 1), 0)
    postings.data = weights[postings.indices]
    postings.eliminate_zeros()
    scores = multiply_top_k(probes, postings.T.tocsr(), config.max_candidates, _CHUNK_SIZE, _mask_later_rows)
    return list_row_columns(scores)


def _mask_later_rows(first_row: int, products: sparse.csr_array) -> sparse.csr_array:
    return sparse.tril(products, first_row - 1, format="csr")
