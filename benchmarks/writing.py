"""Time Attento's writer against a baseline of `UNWIND ... MERGE` batches of 1,000, on a synthetic graph.

Each side gets a new local server and ends with the same nodes, edges, constraint and indexes. Attento also
stores a digest on each node and edge.

    python benchmarks/writing.py [--nodes 2500000] [--edges 1700000]
"""

import argparse
import gc
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter

from synthetic_graph import GIANT_EDGES, GIANT_NODES, SyntheticGraph

from attento.cypher import schema
from attento.cypher.connection import Graph, open_graph
from attento.cypher.writer import sync_graph
from attento.ontology.keys import list_name_keys
from attento.ontology.records import Document, Edge, Node, Ontology
from attento.runtime.executor import split_into_shards
from attento.runtime.settings import Settings
from attento.runtime.workspace import Workspace

BASELINE_BATCH_SIZE = 1_000


def write_baseline(graph: Graph, ontology: Ontology) -> None:
    schema.claim_graph(graph)
    schema.migrate_schema(graph)
    node_statement = "MERGE (n:Attento:{} {{id: row.id}}) SET n += row"
    edge_statement = (
        "MATCH (a:Attento {{id: row.source}}) MATCH (b:Attento {{id: row.target}}) MERGE (a)-[r:{}]->(b) "
        "SET r.score = row.score, r.evidence = row.evidence, r.role = row.role"
    )
    for statement, rows in (
        (node_statement, map(to_node_row, ontology.nodes)),
        (node_statement, map(to_document_row, ontology.documents)),
        (edge_statement, map(to_edge_row, sorted(ontology.edges, key=lambda edge: edge.type))),
    ):
        for label, group in groupby(rows, key=itemgetter(0)):
            for batch in split_into_shards((row for _, row in group), BASELINE_BATCH_SIZE):
                graph.write(f"UNWIND $rows AS row {statement.format(label)}", rows=batch)


def to_node_row(node: Node) -> tuple[str, dict]:
    names = {"name": node.name, "aliases": list(node.aliases), "spellings": [], "keys": list_name_keys(node)}
    time_property = {"time": node.time} if node.time else {}
    return node.kind.label, {
        "id": node.id,
        "kind": node.kind.value,
        "weight": node.weight,
        **names,
        **time_property,
    }


def to_document_row(document: Document) -> tuple[str, dict]:
    return "Document", {
        "id": document.id,
        "name": document.title,
        "title": document.title,
        "text": document.text,
        "weight": document.weight,
    }


def to_edge_row(edge: Edge) -> tuple[str, dict]:
    endpoints = {"source": edge.source, "target": edge.target}
    return edge.type.value, {
        **endpoints,
        "score": edge.score,
        "evidence": edge.evidence,
        "role": edge.role and edge.role.value,
    }


@contextmanager
def open_temporary_graph() -> Iterator[Graph]:
    with (
        tempfile.TemporaryDirectory() as root,
        open_graph(Workspace.open(root), settings=Settings(neo4j_uri=None)) as graph,
    ):
        graph.read("RETURN 1")
        yield graph


def time_writer(
    title: str, graph: Graph, write: Callable[[Graph, Ontology], object], ontology: Ontology
) -> float:
    server = graph.database.local_server.process.find_process()
    start_time, python_cpu, neo4j_cpu = time.perf_counter(), time.process_time(), sum(server.cpu_times()[:2])
    write(graph, ontology)
    seconds = time.perf_counter() - start_time
    python_cpu, neo4j_cpu = time.process_time() - python_cpu, sum(server.cpu_times()[:2]) - neo4j_cpu
    node_count = graph.read("MATCH (n:Attento) WHERE NOT n:Build RETURN count(n)")[0][0]
    edge_count = graph.read("MATCH ()-[r]->() RETURN count(r)")[0][0]
    if (node_count, edge_count) != (len(ontology.nodes) + len(ontology.documents), len(ontology.edges)):
        raise SystemExit(f"{title} left {node_count:,} nodes and {edge_count:,} edges.")
    print(f"{title:44}{seconds:8.1f} s   CPU: Python {python_cpu:.1f} s, Neo4j {neo4j_cpu:.1f} s", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=GIANT_NODES)
    parser.add_argument("--edges", type=int, default=GIANT_EDGES)
    arguments = parser.parse_args()
    ontology = SyntheticGraph(arguments.nodes, arguments.edges).tables
    gc.freeze()
    with open_temporary_graph() as graph:
        baseline_seconds = time_writer("Plain UNWIND ... MERGE", graph, write_baseline, ontology)
    with open_temporary_graph() as graph:
        attento_seconds = time_writer("Attento's writer", graph, sync_graph, ontology)
    print(f"Attento writes at {baseline_seconds / attento_seconds:.2f} times the baseline rate.")


if __name__ == "__main__":
    main()
