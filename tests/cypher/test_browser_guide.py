import json
import re
from datetime import date

import pytest

from attento.api.curation import Curation
from attento.cypher.browser.guide import load_saved_queries, render_browser_pages
from attento.cypher.publisher import publish_ontology
from attento.ontology.records import Edge, EdgeType, Kind, Node, Ontology, Role
from tests.cypher.sample_graphs import make_concept, make_shop_ontology

READ_QUERIES = [query for query in load_saved_queries() if not re.search("DELETE|Correction", query.cypher)]
EDIT_QUERIES = {query.title: query.cypher for query in load_saved_queries() if "CREATE (" in query.cypher}


@pytest.fixture(scope="module")
def built_graph(module_graph):
    mined = make_shop_ontology()
    events = [Node(id, Kind.EVENT, f"Borer 9 {id}", time=date(2026, 1, 1)) for id in ("launched", "recalled")]
    involved = [Edge(event.id, EdgeType.INVOLVES, "borer", 1.0, "title", Role.ENTITY) for event in events]
    nodes = [*mined.nodes, *events, make_concept("orphan")]
    publish_ontology(module_graph, Ontology(nodes, [*mined.edges, *involved], mined.documents))
    return module_graph


@pytest.mark.parametrize("query", READ_QUERIES, ids=lambda query: query.title)
def test_read_query_returns_rows_unmodified(built_graph, query):
    assert built_graph.read(query.cypher)


@pytest.mark.parametrize("title", EDIT_QUERIES)
def test_edit_query_is_applied(built_graph, title):
    curation = Curation(built_graph)
    values = {
        "NODE": "Power Drivers",
        "OTHER NODE": "tools" if title == "Remove an edge" else "drill",
        "NEW NAME": "drivers",
        "PHRASE": "drill",
    }
    if is_undo := "CORRECTION ID" in EDIT_QUERIES[title]:
        values["CORRECTION ID"] = curation.reject("orphan").id
    cypher = EDIT_QUERIES[title]
    for placeholder, value in values.items():
        cypher = cypher.replace(f'"{placeholder}"', f'"{value}"')
    (appended,) = built_graph.write(cypher)
    assert curation.corrections()[-1].status == "applied"
    newest = built_graph.read(load_saved_queries()[-1].cypher)[0]
    assert (newest["id"], newest["status"]) == (appended["correction"], "applied")
    if not is_undo:
        curation.undo(appended["correction"])


def test_delete_query_removes_only_manual_edges(built_graph):
    (query,) = (saved.cypher for saved in load_saved_queries() if "DELETE" in saved.cypher)
    query = query.replace('"NODE"', '"power drivers"').replace('"OTHER NODE"', '"Tools"')
    built_graph.write("MATCH (a {id: 'drivers'}), (b {id: 'tools'}) CREATE (a)-[:IS_A]->(b)")
    assert [built_graph.write(query)[0]["deleted"] for _ in range(2)] == [1, 0]
    assert built_graph.read("MATCH ({id: 'drivers'})-[edge:IS_A]->({id: 'tools'}) RETURN edge")


def test_pages_contain_every_query_and_kind():
    pages = render_browser_pages()
    assert pages["attento.html"].count("runnable") == len(READ_QUERIES) + len(EDIT_QUERIES) + 2
    assert all(
        json.loads(pages["attento.json"])[f"node.{kind.label}"]["caption"] == "{name}" for kind in Kind
    )
