"""Phrases that are publishable because many independent queries contain them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from attento.corpus.click_graph import ClickGraph
from attento.nlp.terms import to_term
from attento.numeric.tfidf import add_bigrams

MIN_SENDER_GROUPS = 5
"""One person's reformulations also share phrases, so this equals the default `corpus.min_distinct_clicks`."""


class SharedPhrases:
    def __init__(self, graph: ClickGraph) -> None:
        self._graph = graph

    def find_ngrams(self) -> set[str]:
        """Return the terms and bigrams that are shared, or are in a query with several users."""
        graph, queries_by_group = self._graph, defaultdict(list)
        for query, group in enumerate(graph.sender_groups):
            if group is not None:
                queries_by_group[group].append(query)
        counts: Counter[str] = Counter()
        for queries in queries_by_group.values():
            ngrams: dict[str, int] = {}
            for query in sorted(queries, key=graph.has_several_users.__getitem__):
                weight = MIN_SENDER_GROUPS if graph.has_several_users[query] else 1
                ngrams.update(dict.fromkeys(add_bigrams(self._get_terms(query)), weight))
            counts.update(ngrams)
        return {ngram for ngram, count in counts.items() if count >= MIN_SENDER_GROUPS}

    def is_shared(self, terms: Iterable[str], equivalent_queries: Iterable[int] = ()) -> bool:
        """Count the queries with all `terms`, and the `equivalent_queries`, which spell them differently."""
        postings = sorted((self._postings.get(term, set()) for term in terms), key=len)
        queries = set(equivalent_queries).union(set.intersection(*postings) if postings else ())
        return len({self._graph.sender_groups[query] for query in queries} - {None}) >= MIN_SENDER_GROUPS

    def _get_terms(self, query: int) -> list[str]:
        return list(map(to_term, self._graph.query_tokens[query]))

    @cached_property
    def _postings(self) -> dict[str, set[int]]:
        postings = defaultdict(set)
        for query in range(len(self._graph.queries)):
            for term in self._get_terms(query):
                postings[term].add(query)
        return postings
