"""The names and digests that 0.1.0 stored. A change to any of them breaks existing workspaces."""

import json
from datetime import date

import polars as pl

from attento.cypher import correction_log, rows
from attento.cypher.snapshot import Snapshot
from attento.cypher.writer import sync_graph
from attento.ontology.corrections.records import Correction, Status
from attento.ontology.records import Document, Edge, EdgeType, Kind, Node, Ontology, Role

DAYS = [date(2026, 3, day) for day in (1, 2, 3)]
NODE = Node("e", Kind.EVENT, "Café 开幕", ("Y", "y"), 2, ("y",), DAYS[0], DAYS[1], 0.5, DAYS[2], "c1")
DOCUMENT = Document("01", "Title", "http://a.example/x", "text", DAYS[0], "A > B", 3)
EDGE = Edge("01", EdgeType.TAGGED, "e", 1, "clicks: a | b", Role.SELF)
ONTOLOGY = Ontology([NODE], [EDGE], [DOCUMENT])


def test_digests_are_unchanged():
    assert rows.encode_node(NODE, True)[-1] == 7887755979112216516
    assert rows.encode_document(DOCUMENT)[-1] == -4992987745640462633
    assert rows.encode_edge(EDGE, True)[-1] == -6838653623762141808


def test_snapshot_files_columns_and_records_are_unchanged(tmp_path):
    Snapshot(tmp_path).write_ontology(ONTOLOGY)
    tables = {path.stem: pl.read_parquet(path) for path in tmp_path.glob("*.parquet")}
    assert {name: table.columns for name, table in tables.items()} == {
        "nodes": ["id", "kind", "keys", "documents", "weight", "record"],
        "former": ["id", "kind", "keys", "documents", "weight", "successor", "absorbed"],
        "edges": ["source", "type", "target", "record"],
        "documents": ["id"],
    }
    assert (tmp_path / "unfinished").exists()
    assert tables["nodes"]["record"][0].decode() == (
        '{"id":"e","kind":"EVENT","name":"Café 开幕","aliases":["Y","y"],"weight":2,"spellings":["y"],'
        '"first_seen":"2026-03-01","last_seen":"2026-03-02","trend":0.5,"time":"2026-03-03","cluster":"c1"}'
    )
    assert tables["edges"]["record"][0].decode() == (
        '{"source":"01","type":"TAGGED","target":"e","score":1,"evidence":"clicks: a | b","role":"self"}'
    )


def test_graph_properties_are_unchanged(graph):
    sync_graph(graph, ONTOLOGY)
    expected_keys = {
        "(x:Event)": "id kind name aliases spellings keys weight first_seen last_seen trend time cluster "
        "digest added",
        "(x:Document)": "id name title url text published category weight digest added",
        "()-[x:TAGGED]->()": "score evidence role attento",
        "(x:Build)": "id name workspace format number finished new changed retired documents_new "
        "documents_changed documents_retired edges_new edges_changed edges_retired",
    }
    for pattern, keys in expected_keys.items():
        assert set(graph.read(f"MATCH {pattern} RETURN keys(x)")[0][0]) == set(keys.split())


def test_correction_fields_are_unchanged(graph):
    names = "id time action subject target type role text subject_name subject_kind target_name"
    request = dict.fromkeys(names.split(), "开") | {"time": "2026-03-01T00:00:00+00:00"}
    corrections = [
        Correction(**request, status=Status.REFUSED, reason="invalid", nodes=("e",)),
        Correction("2", request["time"], "block"),
    ]
    expected = [
        request | {"status": "refused", "reason": "invalid", "nodes": ["e"]},
        {"id": "2", "time": request["time"], "action": "block"},
    ]
    correction_log.write_mirror(graph, corrections)
    assert json.loads((graph.workspace.published / "corrections.json").read_bytes()) == expected
    assert correction_log.read_corrections(graph) == corrections
    correction_log.append_corrections(graph, corrections[:1])
    (record,) = graph.read("MATCH (c:Attento:Correction) RETURN keys(c)")
    assert set(record[0]) == {*expected[0], "name", "position", "received"}
