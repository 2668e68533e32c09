"""Time every feature through the CLI, Python and HTTP, on a small and a large log, against its peer.

    pip install keybert bm25s elkai
    python benchmarks/features.py SCRATCH [--clicks 20000 1000000] [--count 200]

Requires Node and npm. SCRATCH caches the synthetic logs and their graphs between runs. Python, HTTP and the
peer handle requests sequentially, after a warm-up on other inputs, with the response cache disabled. The CLI
time includes process startup, with Neo4j running; it covers all requests if the command accepts several, and
otherwise one.
"""

import argparse
import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import load
import peers
import polars as pl
from operations import OPERATIONS, sample_inputs
from processes import ATTENTO, build_serve_command, start_server
from serving import OPERATIONS as TRAVERSALS
from serving import prepare_peer
from synthetic_log import write_log

from attento import Attento, Cluster

CLUSTER_COUNT = 5_000


def get_python_calls(client: Attento) -> dict[str, Callable]:
    return {
        "concept": lambda name: client.concept(name).entities(),
        "document": lambda id_: [entity.ancestors() for entity in client.document(id_).entities()],
        "search": client.search,
        "tag": client.tag,
        "rewrite": client.rewrite,
        "keywords": client.suggest_keywords,
        "story": client.story_tree,
        "recommend": client.recommend,
    }


def build_cli_arguments(feature: str, inputs: list, directory: Path) -> tuple[list, int]:
    """Return the CLI arguments for `feature` and the number of requests that they contain."""
    if feature == "tag":
        path = write_json_lines(directory / "documents.jsonl", [document for (document,) in inputs])
        return ["tag", path], len(inputs)
    if feature in ("rewrite", "keywords"):
        return [feature, *inputs], len(inputs)
    if feature == "story":
        return [feature, inputs[0]], 1
    if feature == "recommend":
        return [feature, *(document["id"] for document in inputs[0])], 1
    return ["query", OPERATIONS[feature], "--variables", json.dumps({"x": inputs[0]})], 1


def write_json_lines(path: Path, rows: list[dict]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def time_call(function: Callable, *arguments: object) -> float:
    start_time = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start_time


def measure_mean_latency(function: Callable, inputs: list) -> float:
    """Return the mean latency in milliseconds; the first half of `inputs` is an untimed warm-up."""
    times = [time_call(function, value) for value in inputs][len(inputs) // 2 :]
    return 1000 * sum(times) / len(times)


def print_row(
    feature: str, cli_time: str, python_ms=None, http_ms=None, peer: str = "", peer_ms=None, attento_ms=None
) -> None:
    cells = ["" if ms is None else f"{ms:,.2f}" for ms in (python_ms, http_ms, peer_ms)]
    speedup = f"{peer_ms / (attento_ms or python_ms):.1f}" if peer_ms else ""
    print(
        f"| {feature} | {cli_time} | {cells[0]} | {cells[1]} | {peer} | {cells[2]} | {speedup} |", flush=True
    )


def measure_features(directory: Path, files: list[Path], count: int) -> None:
    workspace = directory / "workspace"

    def time_command(*arguments: object) -> float:
        command = [ATTENTO, *arguments, *(("--workspace", workspace) if arguments[0] != "check" else ())]
        return time_call(lambda: subprocess.run(command, check=True, capture_output=True))

    print("| | Command, s | Python, ms | HTTP, ms | Peer | Peer, ms | Times |\n|---|--:|--:|--:|---|--:|--:|")
    print_row("check", f"{time_command('check', *files):.1f}")
    if not workspace.exists():
        print_row("build", f"{time_command('build', *files):.1f}")
    with (
        Attento(workspace) as client,
        start_server(build_serve_command(workspace), {"ATTENTO_CACHE_MEGABYTES": "0"}) as (address, _),
        start_server(*prepare_peer(directory.parent, client.graph)) as (peer_address, _),
        load.create_client() as http,
    ):
        print_row(
            "export",
            f"{time_command('export'):.1f}",
            1000 * time_call(client.export, "jsonl", directory / "graph.jsonl"),
        )
        peer_calls = peers.build_application_baselines(client)
        for name, traversal in zip(("concept", "document"), TRAVERSALS.values(), strict=True):
            query = traversal["peer"]
            peer_calls[name] = (
                "@neo4j/graphql",
                lambda key, query=query: load.execute_query(http, peer_address, query, key=key),
            )
        # Each interface gets separate inputs, so that none benefits from nodes that another has cached.
        samples = [sample_inputs(files, client, 2 * count, seed) for seed in range(3)]
        for name, query in OPERATIONS.items():
            python_ms = measure_mean_latency(get_python_calls(client)[name], samples[0][name])
            http_ms = measure_mean_latency(
                lambda x, query=query: load.execute_query(http, address, query, x=x), samples[1][name]
            )
            arguments, request_count = build_cli_arguments(name, samples[2][name][:count], directory)
            peer, peer_call = peer_calls.get(name, ("", None))
            peer_ms = peer_call and measure_mean_latency(peer_call, samples[1][name])
            attento_ms = http_ms if name in ("concept", "document") else python_ms
            print_row(
                name,
                f"{time_command(*arguments):.1f} for {request_count}",
                python_ms,
                http_ms,
                peer,
                peer_ms,
                attento_ms,
            )

        titles = pl.read_csv(files[-1], n_rows=200_000).group_by("query", maintain_order=True).agg("title")
        clusters = [
            Cluster(query, list(dict.fromkeys(query_titles))[:4])
            for query, query_titles in titles.head(CLUSTER_COUNT).rows()
        ]
        file = write_json_lines(
            directory / "clusters.jsonl",
            [{"queries": cluster.queries, "titles": cluster.titles} for cluster in clusters],
        )
        client.mine_concepts(clusters[:10])
        baseline_miner = peers.BaselineMiner("en")
        phrases = [cluster.queries[0] for cluster in clusters]
        baseline_miner(clusters[:10], phrases[:10])
        attento_ms = 1000 * time_call(client.mine_concepts, clusters) / len(clusters)
        peer_ms = 1000 * time_call(baseline_miner, clusters[:count], phrases[:count]) / count
        cli_time = f"{time_command('mine', 'concepts', file):.1f} for {len(clusters):,}"
        print_row("mine", cli_time, attento_ms, None, "spaCy, `RGCNConv`, LKH", peer_ms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scratch", type=lambda text: Path(text).resolve())
    parser.add_argument("--clicks", type=int, nargs="+", default=[20_000, 1_000_000])
    parser.add_argument("--count", type=int, default=200, help="requests")
    options = parser.parse_args()
    for clicks in options.clicks:
        directory = options.scratch / str(clicks)
        print(f"\n{clicks:,} clicks\n")
        measure_features(
            directory, sorted(directory.glob("*.csv")) or write_log(directory, clicks), options.count
        )


if __name__ == "__main__":
    main()
