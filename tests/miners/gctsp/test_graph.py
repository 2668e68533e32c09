from attento.miners.cluster import Cluster
from attento.miners.gctsp.batch import EOS, SOS, Batch, tokenize_cluster
from attento.miners.gctsp.graph import SEQUENCE_EDGE_TYPES, build_edges
from attento.miners.gctsp.settings import ModelSettings, Script, Task
from attento.nlp.models import TextModels


def build_graph(*clusters, dependency_edges=False):
    """Return the forward edges as (source, target, edge type), and the node count."""
    settings = ModelSettings(Task.CONCEPTS, Script.EN).set_dependency_edges(dependency_edges)
    batch = Batch([tokenize_cluster(cluster, settings) for cluster in clusters], settings, TextModels())
    names = {}
    for node, token in zip(batch.node_ids, batch.tokens, strict=True):
        names.setdefault(node, {SOS: "sos", EOS: "eos"}.get(token, token.strip()))
    edges = set(zip(*build_edges(batch), strict=True))
    assert edges == {(target, source, relation ^ 1) for source, target, relation in edges}
    forward = {
        (names[source], names[target], relation // 2)
        for source, target, relation in edges
        if relation % 2 == 0
    }
    return forward, batch.node_count


def test_a_word_is_one_node_and_a_pair_keeps_its_first_edge():
    edges, node_count = build_graph(Cluster(("red kites",), ("Kite Red Large",)))
    assert node_count == 5
    query_edges = {("sos", "red", 0), ("red", "kites", 0), ("kites", "eos", 0)}
    assert edges == query_edges | {("sos", "kites", 1), ("red", "Large", 1), ("Large", "eos", 1)}


def test_clusters_share_no_nodes():
    assert build_graph(Cluster(("red kites",), ()), Cluster(("red kites",), ()))[1] == 8


def test_dependency_edges_link_only_nonadjacent_words():
    edges, _ = build_graph(Cluster((), ("The mayor opened a new bridge",)), dependency_edges=True)
    dependencies = {(head, word) for head, word, edge_type in edges if edge_type >= SEQUENCE_EDGE_TYPES}
    assert dependencies == {("opened", "bridge"), ("bridge", "a")}
