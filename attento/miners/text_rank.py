"""The TextRank baseline of GIANT: the top keywords of a cluster, in order of first occurrence."""

from itertools import pairwise

import networkx as nx

from attento.miners.cluster import Cluster
from attento.nlp.languages import LEXICON
from attento.nlp.terms import join_tokens, tokenize

_KEYWORD_COUNT = 5


def run_text_rank(cluster: Cluster) -> str:
    """Rank words by PageRank over the adjacency graph of content words."""
    graph = nx.Graph()
    for text in (*cluster.queries, *cluster.titles):
        content = [word for word in tokenize(text) if word not in LEXICON.stop_words]
        graph.add_nodes_from(content)
        for pair in pairwise(content):
            graph.add_edge(*pair, weight=graph.get_edge_data(*pair, {"weight": 0})["weight"] + 1)
    ranks = nx.pagerank(graph)
    top = sorted(graph, key=lambda word: -round(ranks[word], 6))[:_KEYWORD_COUNT]
    return join_tokens(tuple(word for word in graph if word in top))
