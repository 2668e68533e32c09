"""Each format is parsed by the tools that consume it."""

import csv
import io
import json
import os
import random
import re
import subprocess
from pathlib import Path

import networkx
import pytest
import rdflib
from rdflib import SKOS

from attento import Attento, AttentoError
from attento.cypher.writer import sync_graph
from attento.ontology.records import Document, EdgeType, Kind, Ontology, Role
from attento.runtime.downloads import Jar, fetch_maven_jars
from attento.runtime.neo4j.distribution import fetch_java, fetch_server_jars
from attento.runtime.settings import Settings
from tests import small_graph as g

QUERQY = [
    Jar("org.querqy:querqy-core:3.19.0", "ebce71b32c9ff4c6c1eefe96e627900727a955fd4802143929a17d185481f728"),
    Jar(
        "com.jayway.jsonpath:json-path:2.9.0",
        "11a9ee6f88bb31f1450108d1cf6441377dec84aca075eb6bb2343be157575bea",
    ),
    Jar("net.minidev:json-smart:2.5.0", "432b9e545848c4141b80717b26e367f83bf33f19250a228ce75da6e967da2bc7"),
]
SYNTAX = [*"\\,#*\":@+-$=()/<>&|'\n\r\t\x01\u2028 ", "=>", "$1", "😀", "电", "]]>", " AND ", "x"]
_rng = random.Random(1)
NAMES = [
    *("=SUM(A1)", "+1 tips", "-v flag", "@home", "#1 dad", 'say "hi"', "a, b => c", "back\\slash\\", "star*"),
    *("".join(_rng.sample([*_rng.choices(SYNTAX, k=4), f"w{n}"], 5)) for n in range(300)),
]
SYNTAX_NODES = [
    g.make_node(
        Kind.ENTITY,
        name,
        aliases=(f"{name} y", f"z {name}", f"odd{n}", f"even{n}"),
        spellings=(f"{name} y", f"odd{n}"),
    )
    for n, name in enumerate(NAMES)
]
UNINDEXABLE_NODE = g.make_node(
    Kind.CONCEPT, "emoji mugs", aliases=("&", "😀", "emojimugs"), spellings=("&", "😀", "emojimugs")
)
AMBIGUOUS_NODES = [
    g.make_node(Kind.CONCEPT, name, aliases=("bats",), spellings=("bats",)) for name in ("batts", "baths")
]
WESTERNS = g.make_node(Kind.CONCEPT, "westerns")
SYNTAX_DOCUMENT = Document('https://a.example/?q="x"&y=<1>', "two\nlines")

ONTOLOGY = Ontology(
    [*SYNTAX_NODES, UNINDEXABLE_NODE, *AMBIGUOUS_NODES, WESTERNS, *g.SMALL_GRAPH.nodes],
    [
        g.make_is_a(WESTERNS, g.MOVIES),
        g.make_edge(SYNTAX_DOCUMENT, EdgeType.TAGGED, SYNTAX_NODES[0], role=Role.SELF),
        *g.SMALL_GRAPH.edges,
    ],
    [SYNTAX_DOCUMENT, *g.SMALL_GRAPH.documents],
)
MANUAL_EDGES = [(g.FILM, g.SPY), (g.COURIER, g.HARBOUR)]
"""One closes a cycle; the other makes an entity the parent of one that it correlates with."""


@pytest.fixture(scope="module")
def export_file(module_graph, tmp_path_factory):
    sync_graph(module_graph, ONTOLOGY)
    for source, target in MANUAL_EDGES:
        g.create_manual_edge(module_graph, source, "IS_A", target)
    directory = tmp_path_factory.mktemp("exports")
    with Attento() as client:

        def write_export(format):
            client.export(format, directory / format)
            return directory / format

        yield write_export


def test_json_lines_contain_the_whole_graph(export_file):
    lines = [json.loads(line) for line in export_file("jsonl").read_text("utf-8").splitlines()]
    nodes = {
        line["id"]: (line["kind"], line["name"], tuple(line["aliases"]), line["weight"])
        for line in lines
        if "id" in line
    }
    assert nodes == {
        **{node.id: (node.kind, node.name, node.aliases, node.weight) for node in ONTOLOGY.nodes},
        **{page.id: ("DOCUMENT", page.title, (), page.weight) for page in ONTOLOGY.documents},
    }
    edges = {
        tuple(map(line.get, ("source", "type", "target", "score", "evidence", "role")))
        for line in lines
        if "type" in line
    }
    assert edges == {
        *((e.source, e.type, e.target, e.score, e.evidence, e.role) for e in ONTOLOGY.edges),
        *((source.id, "IS_A", target.id, None, "curator", None) for source, target in MANUAL_EDGES),
    }


def test_exported_field_names_are_the_released_ones(export_file):
    node_fields = "kind name aliases weight firstSeen lastSeen trend time cluster url published"
    edge_fields = "type role score evidence"
    keys = re.findall(r'<key id="(\w+)"', export_file("graphml").read_text("utf-8"))
    assert " ".join(keys) == f"{node_fields} {edge_fields}"
    lines = map(json.loads, export_file("jsonl").read_text("utf-8").splitlines())
    assert set().union(*lines) <= {"id", "source", "target", *keys}
    assert export_file("csv").read_text("utf-8-sig").partition("\n")[0] == (
        "id,kind,name,aliases,weight,firstSeen,lastSeen,time,url,"
        "source,sourceName,type,target,targetName,role,score,evidence"
    )


def test_csv_escapes_formulas(export_file):
    with export_file("csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    names = {row["id"]: row["name"] for row in rows}
    assert names[SYNTAX_NODES[0].id] == "'=SUM(A1)"
    assert all(names[node.id] in (node.name, f"'{node.name}") for node in ONTOLOGY.nodes)
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert sum(bool(row["type"]) for row in rows) == len(ONTOLOGY.edges) + len(MANUAL_EDGES)


def test_networkx_reads_graphml(export_file):
    graph = networkx.read_graphml(export_file("graphml"))
    assert set(graph) == set(g.list_ids([*ONTOLOGY.nodes, *ONTOLOGY.documents]))
    assert all(graph.nodes[node.id]["name"] == node.name.replace("\x01", "\ufffd") for node in ONTOLOGY.nodes)
    assert json.loads(graph.nodes[g.SPY.id]["aliases"]) == list(g.SPY.aliases)
    assert graph.number_of_edges() == len(ONTOLOGY.edges) + len(MANUAL_EDGES)


def test_skos_parses_and_satisfies_its_integrity_conditions(export_file):
    graph = rdflib.Graph().parse(export_file("skos"), format="turtle")

    def get_pairs(relation):
        return {
            (str(s).removeprefix("urn:attento:"), str(o).removeprefix("urn:attento:"))
            for s, o in graph[:relation:]
        }

    assert get_pairs(SKOS.prefLabel) > {(node.id, node.name) for node in ONTOLOGY.nodes if node != g.OPENS}
    assert (g.SPY.id, "spy films") in get_pairs(SKOS.altLabel) - get_pairs(SKOS.hiddenLabel)
    assert get_pairs(SKOS.broader) >= {
        (e.source, e.target) for e in ONTOLOGY.edges if e.type is EdgeType.IS_A
    }
    hierarchy = networkx.DiGraph(list(get_pairs(SKOS.broader)))
    assert networkx.is_directed_acyclic_graph(hierarchy)
    assert (g.PREMIERE.id, g.LISBON.id) in get_pairs(SKOS.related)
    assert not get_pairs(SKOS.related) & set(networkx.transitive_closure(hierarchy).edges)


@pytest.fixture(scope="module")
def rule_outputs(export_file, tmp_path_factory):
    """The output of Lucene and Querqy for the exported rules, by tool and query."""
    queries = tmp_path_factory.mktemp("queries") / "queries.txt"
    query_texts = [
        "espionage movie",
        "espionage movies",
        "spy films",
        "harbour",
        "harbour lights",
        "night harbour",
        "bats",
    ]
    queries.write_text(
        "\n".join(query_texts + [f"{word}{n}" for n in range(len(SYNTAX_NODES)) for word in ("odd", "even")])
    )
    settings = Settings.load()
    jars = os.pathsep.join(
        f"{directory}/*"
        for directory in (fetch_maven_jars("querqy-3.19.0", QUERQY), fetch_server_jars(settings))
    )
    program = Path(__file__).with_name("ApplyRules.java")
    command = [
        fetch_java(settings),
        "-Dstdout.encoding=UTF-8",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        jars,
        program,
    ]
    result = subprocess.run(
        [*command, export_file("synonyms"), export_file("querqy"), queries],
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stderr
    outputs = {}
    for line in result.stdout.splitlines():
        if line.count("\t") == 2:
            tool, query, output = line.split("\t")
            outputs.setdefault((tool, query), []).append(output)
    return outputs


def test_lucene_treats_only_spellings_as_synonyms(rule_outputs):
    assert rule_outputs["lucene", "espionage movie"] == ["espionage movies"]
    assert rule_outputs["lucene", "emoji mugs"] == ["emojimugs"]
    assert rule_outputs["lucene", "movies"] == ["movies", "科幻电影", "westerns"]
    assert not {("lucene", text) for text in ("spy films", "harbour", "westerns", "bats", "&")} & set(
        rule_outputs
    )
    for n, node in enumerate(SYNTAX_NODES):
        assert rule_outputs["lucene", f"odd{n}"][0] == " ".join(
            node.name.lower().replace("\x01", " ").split()
        )


def test_querqy_boosts_click_derived_aliases_and_members(rule_outputs):
    assert "movies" in rule_outputs["query", "espionage movie"][0].split()
    assert rule_outputs["query", "harbour"] == ["harbour"]
    assert rule_outputs["boost", "harbour"] == ["night harbour"]
    assert set(rule_outputs["boost", "espionage movies"]) == {
        "night harbour",
        "night harbour 2",
        "the courier's café",
    }
    assert not {("boost", "harbour lights"), ("boost", "night harbour")} & set(rule_outputs)
    assert rule_outputs["query", "bats"] == ["bats"]


def test_querqy_parses_no_name_as_syntax(rule_outputs):
    assert rule_outputs["boost", "even5"] == ["say hi"]
    for n, name in enumerate(NAMES):
        (boost,), (query,) = rule_outputs["boost", f"even{n}"], rule_outputs["query", f"odd{n}"]
        assert all(word in name.lower() for word in boost.split() + query.split()[1:]), name
        assert len(query.split()) > 1


def test_omitted_terms_are_returned_and_a_failure_preserves_the_existing_file(export_file, tmp_path):
    with Attento() as client:
        assert client.export("synonyms", io.BytesIO()) == ["&", "😀"]
        with pytest.raises(AttentoError, match="Cannot write"):
            client.export("csv", tmp_path / "missing" / "graph.csv")
    existing_file = export_file("jsonl")
    before = existing_file.read_bytes()
    with pytest.raises(AttentoError), Attento(tmp_path) as unbuilt_client:
        unbuilt_client.export("jsonl", existing_file)
    assert existing_file.read_bytes() == before == export_file("jsonl").read_bytes()
