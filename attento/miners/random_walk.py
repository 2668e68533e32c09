"""Query-document clusters by random walk (GIANT 3.1, equations 1 and 2)."""

from collections.abc import Sequence
from typing import NamedTuple

from attento.config.concepts import ConceptConfig
from attento.corpus.click_graph import ClickGraph
from attento.miners.cluster import Cluster
from attento.nlp.terms import extract_content_terms
from attento.numeric.sparse import list_row_columns, normalize_rows_l1, select_top_k_per_row


class Walk(NamedTuple):
    """The nodes visited from one query, in descending order of probability."""

    start: int
    queries: list[int]
    documents: list[int]


class RandomWalker:
    """With A = P(d|q) and B = P(q|d), visits queries with probability AB and documents with (A + ABA) / 2."""

    def __init__(self, graph: ClickGraph, config: ConceptConfig) -> None:
        self._graph, self._config = graph, config
        self._to_documents, self._to_queries = (
            select_top_k_per_row(normalize_rows_l1(counts), config.max_walk_fan_out)
            for counts in (graph.user_counts, graph.user_counts.T.tocsr())
        )

    def walk_from_queries(self, starts: Sequence[int]) -> list[Walk]:
        step = self._to_documents[starts]
        min_probability, max_titles = self._config.min_visit_probability, self._config.max_cluster_titles
        probabilities = step @ self._to_queries
        queries = select_top_k_per_row(probabilities, self._config.max_walk_fan_out, min_probability)
        probabilities = (step + queries @ self._to_documents) / 2
        documents = select_top_k_per_row(probabilities, max_titles, min_probability / max_titles)
        return list(map(Walk, starts, list_row_columns(queries), list_row_columns(documents)))

    def build_cluster(self, walk: Walk) -> Cluster:
        """Include a visited query only if it has more than half of the start query's content terms."""
        graph = self._graph
        terms = extract_content_terms(graph.query_tokens[walk.start])
        related = [
            query
            for query in walk.queries
            if query != walk.start
            and 2 * len(terms & extract_content_terms(graph.query_tokens[query])) > len(terms)
        ]
        # A word of another user's private query must not become part of a name.
        max_count = self._config.max_cluster_queries - 1
        publishable = [query for query in related[:max_count] if graph.is_publishable[query]]
        titles = dict.fromkeys(graph.titles[document] for document in walk.documents)
        return Cluster([graph.queries[query] for query in (walk.start, *publishable)], filter(None, titles))
