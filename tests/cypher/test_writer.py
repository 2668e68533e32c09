from dataclasses import fields, replace
from datetime import date

import py2neo
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attento.cypher import batches, schema, stored, writer
from attento.cypher.connection import open_graph
from attento.cypher.writer import Changes, sync_graph
from attento.errors import AttentoError
from attento.ontology.records import Document, Kind, Node, Ontology
from attento.runtime.workspace import Workspace
from tests.cypher.sample_graphs import (
    dump_content,
    get_node,
    get_parents,
    make_concept,
    make_is_a,
    make_shop_ontology,
)


def exclude_id(ontology, id):
    return Ontology(
        [n for n in ontology.nodes if n.id != id],
        [e for e in ontology.edges if id not in (e.source, e.target)],
        [d for d in ontology.documents if d.id != id],
    )


def test_every_field_is_stored(graph):
    day = date(2026, 3, 1)
    event = Node("e", Kind.EVENT, 'Café "X" 开幕', ("Y", "y"), 2.0, ("y",), day, day, 0.5, day, "c1")
    article = Document("01", "<b>'}) DELETE", "http://a.example/x", "text", day, "A > B", 3.0)
    sync_graph(graph, Ontology([event], [], [article]))
    for record in (event, article):
        stored_node = get_node(graph, record.id)
        for field in fields(record):
            value = getattr(record, field.name)
            assert stored_node[field.name] == (list(value) if isinstance(value, tuple) else value)
    assert get_node(graph, "e")["keys"] == ["cafe x开幕", "y"]
    assert get_node(graph, "01")["name"] == article.title
    assert get_node(graph, "01").labels == {"Attento", "Document"}


def test_only_differences_are_written(graph):
    assert sync_graph(graph, make_shop_ontology()) == Changes(new=5, documents_new=2, edges_new=6)
    assert sync_graph(graph, make_shop_ontology()) == Changes()
    base = exclude_id(exclude_id(make_shop_ontology(), "twist"), "008")
    nodes = [replace(base.nodes[0], weight=10), *base.nodes[1:], make_concept("saws")]
    edges = [replace(base.edges[0], score=0.9), *base.edges[1:], make_is_a("saws", "tools")]
    updated = Ontology(nodes, edges, base.documents)
    assert sync_graph(graph, updated) == Changes(1, 1, 1, 0, 0, 1, 1, 1, 2)
    assert get_node(graph, "twist") is None
    assert (get_node(graph, "tools")["added"], get_node(graph, "saws")["added"]) == (1, 3)


def test_indexes_find_keys_and_words(graph):
    sync_graph(
        graph, Ontology([make_concept("a", "The Spider-Man", "spidey"), make_concept("b", "省油的汽车")])
    )

    def query_index(index, text):
        call = "CALL db.index.fulltext.queryNodes($index, $text) YIELD node RETURN node.id"
        return [record[0] for record in graph.read(call, index=index, text=text)]

    assert query_index("attento_keys", '"the spider man"') == query_index("attento_keys", '"spidey"') == ["a"]
    assert query_index("attento_keys", '"spider"') == []
    assert query_index("attento_words", "+keys:spider +kind:concept") == ["a"]
    assert query_index("attento_words", 'keys:"汽车"') == ["b"]


def test_unmanaged_nodes_are_not_modified(graph):
    graph.write("CREATE (:Concept {id: 'drills', digest: 1})-[:IS_A {attento: 1}]->(:Document {id: 'x'})")
    before = dump_content(graph)
    sync_graph(graph, make_shop_ontology())
    sync_graph(graph, Ontology())
    assert dump_content(graph) == before


def test_manual_additions_survive_retirement(graph):
    sync_graph(graph, make_shop_ontology())
    graph.write(
        "MATCH (d {id: 'drills'})-[r:IS_A]->(), (t {id: 'twist'}), (p {id: 'drivers'}) "
        "SET r.note = 'checked', p.note = 'mine' CREATE (t)-[:IS_A]->(d)"
    )
    before = dump_content(graph)
    sync_graph(graph, Ontology([make_concept("tools")]))
    assert get_node(graph, "borer") is None
    retired_node = get_node(graph, "drivers")
    assert (retired_node.labels, retired_node["retired"], retired_node["note"]) == (
        {"Attento", "Concept"},
        True,
        "mine",
    )
    assert get_parents(graph, "drills") == []
    assert sync_graph(graph, make_shop_ontology()).new == 4
    assert dump_content(graph) == before


def test_other_workspace_and_newer_format_are_rejected_without_writes(graph, tmp_path):
    sync_graph(graph, make_shop_ontology())
    before = dump_content(graph)
    with (
        open_graph(Workspace.open(tmp_path)) as other,
        pytest.raises(AttentoError, match="another workspace"),
    ):
        sync_graph(other, Ontology())
    graph.write(f"MATCH {schema.BUILD_NODE} SET build.format = 99")
    with pytest.raises(AttentoError, match="format 99"):
        sync_graph(graph, Ontology())
    assert dump_content(graph) == before


def test_id_too_long_to_index_is_rejected(graph):
    with pytest.raises(AttentoError, match="shorter id"):
        sync_graph(graph, Ontology(documents=[Document("x" * 9000, "Long")]))


def test_py2neo_reads_the_graph(graph):
    sync_graph(graph, make_shop_ontology())
    py2neo_graph = py2neo.Graph(graph.connection.uri, auth=graph.connection.auth)
    borer = py2neo_graph.nodes.match("Entity", name="Borer 9").first()
    assert [edge.end_node["name"] for edge in py2neo_graph.match((borer, None), "IS_A")] == ["drills"]
    py2neo_graph.service.connector.close()


@st.composite
def generate_ontology(draw):
    ids = draw(st.lists(st.sampled_from("abcdef"), unique=True, min_size=2))
    pairs = [(a, b) for index, a in enumerate(ids) for b in ids[index + 1 :]]
    nodes = [make_concept(id, draw(st.text(min_size=1, max_size=5))) for id in ids]
    selected_pairs = draw(st.lists(st.sampled_from(pairs), unique=True))
    return Ontology(nodes, [make_is_a(a, b, draw(st.sampled_from([0.1, 0.9]))) for a, b in selected_pairs])


class SimulatedCrashError(Exception):
    pass


def test_interrupted_write_leaves_valid_graph_and_next_write_completes_it(graph, monkeypatch):
    monkeypatch.setattr(batches, "MAX_BATCH_ROWS", 2)
    monkeypatch.setattr(stored, "_PAGE_SIZE", 3)
    write = graph.write

    @settings(max_examples=15)
    @given(generate_ontology(), generate_ontology(), st.integers(1, 10))
    def check_recovery(first, second, last_write):
        sync_graph(graph, second)
        expected = dump_content(graph)
        sync_graph(graph, first)
        writes = iter(range(last_write))

        def write_or_crash(cypher, **parameters):
            if next(writes, None) is None:
                raise SimulatedCrashError
            return write(cypher, **parameters)

        with monkeypatch.context() as patch:
            patch.setattr(graph, "write", write_or_crash)
            try:
                sync_graph(graph, second)
            except SimulatedCrashError:
                assert not graph.read("MATCH (n)-[:IS_A*]->(n) RETURN n")
        sync_graph(graph, second)
        assert dump_content(graph) == expected

    check_recovery()


@pytest.mark.parametrize("failing_step", [None, "Writing nodes", "Writing edges"])
def test_bulk_load_produces_same_graph_constraint_and_indexes(graph, monkeypatch, failing_step):
    def read_state():
        indexes = graph.read("SHOW INDEXES YIELD name, state, owningConstraint RETURN * ORDER BY name")
        return dump_content(graph), [record.values() for record in indexes]

    def crash_at_step(step, *_):
        if step == failing_step:
            raise SimulatedCrashError

    sync_graph(graph, make_shop_ontology())
    expected = read_state()
    graph.write("MATCH (n) DETACH DELETE n")
    graph.write("DROP INDEX attento_keys")
    monkeypatch.setattr(writer, "MIN_BULK_LOAD_NODES", 1)
    if failing_step:
        with pytest.raises(SimulatedCrashError):
            sync_graph(graph, make_shop_ontology(), crash_at_step)
    sync_graph(graph, make_shop_ontology())
    assert read_state() == expected


def test_edge_is_not_created_to_unmanaged_node_with_reused_element_id(graph):
    def replace_node(step, done, total):
        if step == "Writing nodes" and done == total:
            graph.write("MATCH (n:Attento {id: 'b'}) REMOVE n:Attento:Concept SET n = {}, n:Unmanaged")

    ontology = Ontology(
        [make_concept("a", "oak desks"), make_concept("b", "desks")], [make_is_a("a", "b", 0.9)]
    )
    sync_graph(graph, ontology, replace_node)
    assert not graph.read("MATCH (:Unmanaged)--(n) RETURN n")
    sync_graph(graph, ontology)
    assert graph.read("MATCH (a)-[:IS_A]->(b) RETURN a.id, b.id")[0].values() == ["a", "b"]
