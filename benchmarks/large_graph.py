"""Serves a synthetic graph of GIANT's size and a small one: start, memory, traversals and tagging.

    python benchmarks/large_graph.py SCRATCH [--nodes 2500000] [--seconds 8]

Needs wrk. SCRATCH keeps the graphs between runs. No response is cached, and names are sampled from the whole
graph, hubs more often. The first run of each traversal is a warm-up, while Neo4j's code is compiled.
"""

import argparse
import json
import random
import time
from pathlib import Path

import load
from processes import PeakMemoryMonitor, build_serve_command, start_server
from synthetic_graph import GIANT_EDGES, GIANT_NODES, SyntheticGraph
from synthetic_words import sample_skewed

from attento.apps.stored_record import write_record
from attento.apps.tagging.application import TaggingApplication
from attento.apps.tagging.index_builder import tag_stored_documents
from attento.cypher.connection import open_graph
from attento.cypher.writer import sync_graph
from attento.nlp.models import TextModels
from attento.runtime.workspace import Workspace
from attento.sources.profile import SOURCE_PROFILES

SMALL_NODE_COUNT, SAMPLE_COUNT, ARTICLE_COUNT = 25_000, 200_000, 10_250
TRAVERSALS = {
    "concepts": "query ($key: String!) { concept(name: $key) { entities { id name } } }",
    "entities": "query ($key: String!) { entity(name: $key) { ancestors { name } correlated { name } } }",
    "documents": "query ($key: ID!) { document(id: $key) { entities { ancestors { name kind } } } }",
}


def prepare_graph(directory: Path, node_count: int) -> dict[str, list]:
    """Return the request inputs for the graph in `directory`, which is generated if it does not exist."""
    path = directory / "questions.json"
    if not path.exists():
        synthetic, rng = SyntheticGraph(node_count, node_count * GIANT_EDGES // GIANT_NODES), random.Random(1)
        tables, workspace = synthetic.tables, Workspace.open(directory / "workspace")
        with open_graph(workspace) as graph:
            sync_graph(graph, tables)
        models, application = TextModels(), TaggingApplication()
        profiles = [SOURCE_PROFILES["web"]] * len(tables.documents)
        index = tag_stored_documents(tables, profiles, models, models.config.tagging).index
        write_record(workspace.indexes / application.name, application.version, index)
        samples = {
            "concepts": [sample_skewed(synthetic.concepts, rng).name for _ in range(SAMPLE_COUNT)],
            "entities": [sample_skewed(synthetic.entities, rng).name for _ in range(SAMPLE_COUNT)],
            "documents": [rng.choice(tables.documents).id for _ in range(SAMPLE_COUNT)],
            "articles": [synthetic.generate_article()[2] for _ in range(ARTICLE_COUNT)],
        }
        path.write_text(json.dumps(samples))
    return json.loads(path.read_text())


def measure_serving(directory: Path, inputs: dict[str, list], seconds: int) -> float:
    """Print the measurements, and return the tagging rate."""
    start = time.monotonic()
    with (
        start_server(build_serve_command(directory / "workspace"), {"ATTENTO_CACHE_MEGABYTES": "0"}) as (
            address,
            server,
        ),
        PeakMemoryMonitor(server.pid) as memory,
        load.create_client() as http,
    ):
        http.get(address.replace("/graphql", "/health")).raise_for_status()
        ready = time.monotonic() - start
        load.execute_query(http, address, load.TAG_QUERY, documents=inputs["articles"][:1])
        print(f"  ready in {ready:.1f} s; a first document tagged at {time.monotonic() - start:.1f} s")
        for name, query in TRAVERSALS.items() if seconds else ():
            keys = inputs[name]
            for part, clients in enumerate((16, 1, 4, 16)):
                bodies = [{"query": query, "variables": {"key": key}} for key in keys[part::4]]
                result = load.run_wrk(address, bodies, clients, seconds if part else 4 * seconds)
                assert not result["failed"], result
                print(f"  {name}, {clients} at once: {result['rate']:,.0f}/s, p99 {result['p99']:.1f} ms")
        rate, tags = load.measure_tagging_rate(address, inputs["articles"])
        print(
            f"  {rate:,.0f} documents tagged a second, with {sum(map(len, tags)) / len(tags):.1f} tags each"
        )
        neo4j = sum(child.memory_info().rss for child in server.children()) / 1e9
        print(f"  {memory.gigabytes:.2f} GB at the peak, and {neo4j:.2f} GB for Neo4j", flush=True)
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--nodes", type=int, default=GIANT_NODES)
    parser.add_argument("--seconds", type=int, default=8)
    options = parser.parse_args()
    rates = []
    for node_count, seconds in ((SMALL_NODE_COUNT, 0), (options.nodes, options.seconds)):
        directory = options.scratch / f"graph-{node_count}"
        inputs = prepare_graph(directory, node_count)
        print(f"{node_count:,} nodes")
        rates.append(measure_serving(directory, inputs, seconds))
    print(f"Tagging on the large graph runs at {rates[1] / rates[0]:.2f} of its rate on the small one.")


if __name__ == "__main__":
    main()
