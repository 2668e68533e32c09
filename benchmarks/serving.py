"""Compare the throughput of `attento serve` and @neo4j/graphql (the peer) on one database.

    python benchmarks/serving.py SCRATCH [--concepts 20000] [--warm 60] [--seconds 20]

Requires wrk, Node and npm. SCRATCH caches a generated graph and the peer's packages between runs.
Names are sampled from a Zipf distribution. The first columns are the warm-up, which starts with empty caches.
"""

import argparse
import os
import random
import shutil
import subprocess
from itertools import accumulate
from pathlib import Path

import httpx
import load
from processes import build_serve_command, start_server

from attento.cypher.connection import open_graph
from attento.cypher.queries.paging import DEFAULT_FIRST
from attento.cypher.writer import sync_graph
from attento.ontology.ids import compute_node_id
from attento.ontology.records import Document, Edge, EdgeType, Kind, Node, Ontology, Role
from attento.runtime.workspace import Workspace

BENCHMARK_DIRECTORY = Path(__file__).parent
PACKAGES = ["@neo4j/graphql@7.6", "graphql-yoga@5", "graphql@16", "neo4j-driver"]
CLIENT_COUNT = 16
SAMPLE_COUNT = 300_000
TOP_ENTITIES = "entities(limit: 20, sort: [{weight: DESC}])"
OPERATIONS = {
    "concept{entities}": {
        "key": "concept number {}",
        "attento": "query ($key: String!) { concept(name: $key) { entities { id name } } }",
        "peer": "query ($key: String!) { concepts(where: {name: {eq: $key}}) "
        f"{{ {TOP_ENTITIES} {{ id name }} }} }}",
    },
    "document{entities{ancestors}}": {
        "key": "page-{}",
        "attento": "query ($key: ID!) { document(id: $key) { entities { name ancestors { name kind } } } }",
        "peer": "query ($key: ID!) { documents(where: {id: {eq: $key}}) "
        f"{{ {TOP_ENTITIES} {{ name ancestors {{ name kind }} }} }} }}",
    },
}
CACHE_CONFIGURATIONS = {
    "attento": {},
    "attento, no data cached": {"ATTENTO_CACHE_MEGABYTES": "0"},
    "attento, nor operations": {"ATTENTO_CACHE_MEGABYTES": "0", "ATTENTO_CACHED_OPERATIONS": "0"},
}


def generate_ontology(concept_count):
    """Return `concept_count` concepts of 13 entities, two category levels, and documents of 3 entities."""
    rng = random.Random(0)

    def create_nodes(kind, count):
        names = (f"{kind.lower()} number {number}" for number in range(count))
        return [
            Node(compute_node_id(kind, name), kind, name, (f"{name} too",), rng.random()) for name in names
        ]

    def create_edge(source, type_, target, role=None):
        return Edge(source.id, type_, target.id, round(rng.random(), 3), "generated", role)

    categories, concepts, entities = (
        create_nodes(Kind.CATEGORY, 110),
        create_nodes(Kind.CONCEPT, concept_count),
        create_nodes(Kind.ENTITY, 6 * concept_count),
    )
    documents = [Document(f"page-{number}", f"Page {number}") for number in range(concept_count)]
    edges = [
        create_edge(category, EdgeType.IS_A, rng.choice(categories[:10])) for category in categories[10:]
    ]
    for concept, document in zip(concepts, documents, strict=True):
        edges.append(create_edge(concept, EdgeType.IS_A, rng.choice(categories[10:])))
        edges += [create_edge(entity, EdgeType.IS_A, concept) for entity in rng.sample(entities, 13)]
        edges += [
            create_edge(document, EdgeType.TAGGED, entity, Role.MENTION) for entity in rng.sample(entities, 3)
        ]
    return Ontology(categories + concepts + entities, edges, documents)


def prepare_peer(scratch, graph):
    """Install the peer and create its indexes; return its command and environment."""
    peer = scratch / "peer"
    peer.mkdir(parents=True, exist_ok=True)
    if not (peer / "node_modules").exists():
        install = ["npm", "install", "--prefix", peer, "--no-audit", "--no-fund", "--silent", *PACKAGES]
        subprocess.run(install, check=True)
    shutil.copy(BENCHMARK_DIRECTORY / "serving_peer.mjs", peer)
    # The peer matches nodes by their `Kind` label, so it needs separate indexes.
    graph.write("CREATE INDEX peer_concept IF NOT EXISTS FOR (n:Concept) ON n.name")
    graph.write("CREATE INDEX peer_document IF NOT EXISTS FOR (n:Document) ON n.id")
    graph.read("CALL db.awaitIndexes()")
    connection = graph.connection
    return ["node", peer / "serving_peer.mjs"], {
        "NEO4J_URI": connection.uri,
        "NEO4J_USERNAME": connection.username,
        "NEO4J_PASSWORD": connection.password,
        "NODE_ENV": "production",
    }


def build_request_body(operation, server_type, number):
    return {"query": operation[server_type], "variables": {"key": operation["key"].format(number)}}


def run_load_test(address, operation, server_type, options, seconds, seed):
    weights = list(accumulate(1 / rank for rank in range(1, options.concepts + 1)))
    numbers = random.Random(seed).choices(range(options.concepts), cum_weights=weights, k=SAMPLE_COUNT)
    result = load.run_wrk(
        address,
        (build_request_body(operation, server_type, number) for number in numbers),
        CLIENT_COUNT,
        seconds,
    )
    assert not result["failed"], result
    return result


def normalize_response(value):
    if isinstance(value, dict):
        return {key: normalize_response(inner) for key, inner in value.items()}
    # The servers truncate a longer list in different orders, so compare only its length.
    if isinstance(value, list) and len(value) == DEFAULT_FIRST:
        return DEFAULT_FIRST
    return sorted(map(normalize_response, value), key=str) if isinstance(value, list) else value


def sample_responses(address, operation, server_type):
    """Return 20 normalized responses, which must be equal for both servers."""
    responses = [
        httpx.post(address, json=build_request_body(operation, server_type, number), timeout=60).json()
        for number in range(20)
    ]
    roots = [next(iter(response["data"].values())) for response in responses]
    assert all(roots)
    return [normalize_response(root[0] if server_type == "peer" else root) for root in roots]


def get_cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def compare_servers(operation, servers, neo4j, options):
    print(
        f"{'':26}{'warming/s':>10}{'p99 ms':>8}{'warm/s':>10}{'p99 ms':>8}"
        f"{'x peer':>8}{'CPU ms':>8}{'+ Neo4j':>8}{'MB':>6}"
    )
    for name, server_type, command, environment in servers:
        with start_server(command, environment) as (address, process):
            if server_type == "peer":
                expected = sample_responses(address, operation, server_type)
            assert sample_responses(address, operation, server_type) == expected
            warmup = run_load_test(address, operation, server_type, options, options.warm, seed=1)
            start_cpu_seconds = get_cpu_seconds(process), get_cpu_seconds(neo4j)
            warm = run_load_test(address, operation, server_type, options, options.seconds, seed=2)
            server_cpu_ms, neo4j_cpu_ms = (
                (get_cpu_seconds(measured) - start) * 1000 / warm["requests"]
                for measured, start in zip((process, neo4j), start_cpu_seconds, strict=True)
            )
            if server_type == "peer":
                peer_rate = warm["rate"]
            print(
                f"{name:26}{warmup['rate']:10,.0f}{warmup['p99']:8.1f}"
                f"{warm['rate']:10,.0f}{warm['p99']:8.1f}"
                f"{warm['rate'] / peer_rate:8.2f}{server_cpu_ms:8.3f}{neo4j_cpu_ms:8.3f}"
                f"{process.memory_info().rss >> 20:6}",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("scratch", type=lambda text: Path(text).resolve())
    parser.add_argument("--concepts", type=int, default=20_000)
    parser.add_argument("--warm", type=int, default=60, help="seconds")
    parser.add_argument("--seconds", type=int, default=20)
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("NEO4J_") or name == "ATTENTO_TOKEN"]:
        del os.environ[name]

    workspace = Workspace.open(options.scratch / f"workspace-{options.concepts}")
    with open_graph(workspace) as graph:
        sync_graph(graph, generate_ontology(options.concepts))
        neo4j, serve = graph.database.local_server.process.find_process(), build_serve_command(workspace.root)
        servers = [
            ("@neo4j/graphql", "peer", *prepare_peer(options.scratch, graph)),
            *((name, "attento", serve, environment) for name, environment in CACHE_CONFIGURATIONS.items()),
        ]
        for title, operation in OPERATIONS.items():
            print(f"\n{title}")
            compare_servers(operation, servers, neo4j, options)


if __name__ == "__main__":
    main()
