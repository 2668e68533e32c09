"""Reads of a graph that curators have edited manually."""

import pytest

from attento import Attento, AttentoError
from attento.cypher.writer import sync_graph
from tests import small_graph as g
from tests.small_graph import create_manual_edge, list_ids


@pytest.fixture
def client(graph):
    sync_graph(graph, g.SMALL_GRAPH)
    with Attento() as opened:
        yield opened


def test_manual_edges_rank_first_without_duplicates_or_score(graph, client):
    create_manual_edge(graph, g.LISBON, "IS_A", g.SPY)
    create_manual_edge(graph, g.COURIER, "IS_A", g.SPY)
    create_manual_edge(graph, g.FILM, "IS_A", g.SPY)
    graph.write("MATCH (n:Attento {id: $id}) CREATE (:Entity {name: 'not ours'})-[:IS_A]->(n)", id=g.SPY.id)
    spy = client.concept("spy films")
    assert list_ids(spy.entities()) == list_ids([g.COURIER, g.LISBON, g.HARBOUR, g.HARBOUR_2])
    assert list_ids(spy.ancestors()) == list_ids([g.MOVIES, g.FILM])
    (link,) = client.entity("lisbon").edges("IS_A")
    assert (link.target.id, link.score, link.evidence) == (g.SPY.id, None, "curator")


def test_retired_node_is_hidden_and_its_id_redirects(graph, client):
    graph.write("MATCH (n:Attento {id: $id}) SET n.retired = true", id=g.SPY.id)
    assert client.concept("espionage movies") is client.attention(g.SPY.id) is None
    assert g.SPY.id not in list_ids(
        client.search("movies") + client.attentions("concept") + client.trending()
    )
    assert client.entity("night harbour 2").ancestors() == []
    graph.write("MATCH (n:Attento {id: $id}) SET n.successor = $next", id=g.SPY.id, next=g.MOVIES.id)
    assert client.attention(g.SPY.id).id == g.MOVIES.id
    assert client.attention("attento:build") is client.attention("007") is None


def test_malformed_properties_are_coerced(graph, client):
    graph.write(
        "MATCH (n:Attento {id: $id}) SET n.aliases = 'one', n.weight = 'x', n.time = 3", id=g.COURIER.id
    )
    courier = {node.id: node for node in client.concept("spy films").entities()}[g.COURIER.id]
    assert (courier.aliases, courier.weight, courier.time) == (("one",), 0.0, None)


def test_unbuilt_graph_raises_error(graph):
    with Attento() as client, pytest.raises(AttentoError, match="attento build"):
        client.concept("movies")
