import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from attento.ontology.records import Ontology
from attento.ontology.validation import enforce_invariants
from tests.cypher.sample_graphs import make_concept, make_is_a

NODES = [make_concept(id) for id in "abcd"]
IDS = st.sampled_from("abcdx")


def test_lowest_scoring_edge_of_cycle_is_removed():
    edges = [
        make_is_a("a", "b", 0.9),
        make_is_a("b", "c", 0.1),
        make_is_a("c", "a", 0.5),
        make_is_a("d", "a", 0.0),
    ]
    assert enforce_invariants(Ontology(NODES, edges)).edges == [edges[0], *edges[2:]]


@given(st.lists(st.builds(make_is_a, IDS, IDS, st.sampled_from([0.1, 0.9]))))
def test_result_is_valid_and_independent_of_edge_order(edges):
    retained = enforce_invariants(Ontology(NODES, edges)).edges
    digraph = nx.DiGraph((edge.source, edge.target) for edge in retained)
    assert nx.is_directed_acyclic_graph(digraph)
    assert "x" not in digraph
    assert digraph.number_of_edges() == len(retained)
    assert set(enforce_invariants(Ontology(NODES, edges[::-1])).edges) == set(retained)
