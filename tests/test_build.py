"""End-to-end build of the sample log."""

import json
import re

import networkx as nx
import pytest

from attento import Attento, AttentoError, sample
from attento.api.building import open_sample_workspace
from attento.cli.demo import QUERY
from attento.cypher.writer import Changes
from tests.commands import export_text, run_attento


@pytest.fixture(scope="module")
def client(module_workspace):
    with Attento(module_workspace.root) as client:
        client.build(*sample.FILES)
        yield client


def test_sample_has_every_node_and_edge_type(client):
    lines = list(map(json.loads, export_text(client).splitlines()))
    assert {line.get("kind") for line in lines} >= {"CATEGORY", "CONCEPT", "ENTITY", "EVENT", "TOPIC"}
    edges = [line for line in lines if "source" in line]
    assert {edge["type"] for edge in edges} >= {"IS_A", "INVOLVES", "CORRELATES"}
    assert all(edge["score"] is not None and edge["evidence"] for edge in edges)
    hierarchy = nx.DiGraph((edge["source"], edge["target"]) for edge in edges if edge["type"] == "IS_A")
    assert nx.is_directed_acyclic_graph(hierarchy)
    assert not re.search("spring.sale|lawn mower|free download", json.dumps(lines))


def test_demo_query_returns_expected_concept(client):
    concept = json.loads(run_attento("query", QUERY).stdout)["data"]["concept"]
    assert "backpaking tent" in concept["aliases"]
    assert len(concept["entities"]) == 3
    assert {"name": "tents", "kind": "CONCEPT"} in concept["ancestors"]
    assert {"name": "Outdoors", "kind": "CATEGORY"} in concept["ancestors"]


def test_trending_returns_rising_concept(client):
    assert [node.name for node in client.trending("concept", first=1)] == ["beach tents"]


def test_rebuild_in_another_process_changes_nothing(client):
    before = export_text(client)
    summary = run_attento("build").stdout
    assert summary.count("(0 new, 0 changed, 0 retired)") == 3
    assert export_text(client) == before
    assert client.build(*sample.FILES).changes == Changes()


def test_real_files_replace_sample_and_demo_then_rejects_workspace(client, tmp_path):
    log = tmp_path / "mine.csv"
    log.write_text(
        "query,title,clicks\nstep ladder,Acme 6 ft. Step Ladder,2\nstep ladder,Corva Oak Step Ladder,2\n"
    )
    report = client.build(log)
    assert "Your files took the place of the sample log." in report.notes
    assert [node.name for node in client.attentions("concept")] == ["step ladders"]
    with pytest.raises(AttentoError, match="contains your own inputs"), open_sample_workspace(client.root):
        pass
