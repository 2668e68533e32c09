"""Invariants of the concepts mined from any log."""

import networkx as nx
from hypothesis import given, settings
from hypothesis import strategies as st

from attento.nlp.terms import extract_numbers, tokenize
from attento.ontology.records import EdgeType
from tests.mining import list_names, mine_test_concepts, prepare_test_corpus

WORDS = [
    "oak", "desk", "desks", "lamp", "best", "the", "with", "for", "about", "movies", "2", "II", "24 in.",
    "4x8", "Kit", "Limited Edition", ":", "-", "(", "set", "and", "汽车", "有哪些", "的", "😀",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(
    lambda words: f"{' '.join(words)}".strip()
)
QUERIES = TEXTS.filter(lambda text: any(map(str.isalpha, text)))
LOGS = st.dictionaries(
    QUERIES, st.lists(QUERIES, min_size=1, max_size=5, unique=True), min_size=1, max_size=12
)


@settings(max_examples=60)
@given(LOGS)
def test_any_log_gives_a_valid_graph(tmp_path_factory, clicks):
    tables = mine_test_concepts(prepare_test_corpus(tmp_path_factory.mktemp("log"), clicks))
    ids = [node.id for node in tables.nodes]
    assert len(set(ids)) == len(ids)
    edges = [(edge.source, edge.target) for edge in tables.edges if edge.type is EdgeType.IS_A]
    assert {end for edge in edges for end in edge} <= set(ids)
    assert nx.is_directed_acyclic_graph(nx.DiGraph(edges))
    for concept in list_names(tables).values():
        assert all(
            extract_numbers(tokenize(spelling)) == extract_numbers(tokenize(concept.name))
            for spelling in concept.spellings
        )
