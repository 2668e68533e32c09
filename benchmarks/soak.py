"""Soak test: mixed requests from 32 clients while consecutive builds change the graph.

    python benchmarks/soak.py SCRATCH [--minutes 10] [--clicks 100000]

Requires wrk. The server starts on the first half of a synthetic log, and each build adds one more partition.
"""

import argparse
import random
import subprocess
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import load
import polars as pl
from operations import OPERATIONS, sample_inputs
from processes import ATTENTO, build_serve_command, start_server
from synthetic_log import write_log

from attento import Attento

CLIENT_COUNT, PARTITION_COUNT, INPUT_COUNT = 32, 40, 10_000


def split_log(file: Path) -> list[Path]:
    rows = pl.read_csv(file, infer_schema=False)
    parts = [
        rows[: len(rows) // 2],
        *rows[len(rows) // 2 :].iter_slices(len(rows) // (2 * PARTITION_COUNT) + 1),
    ]
    paths = [file.with_stem(f"{file.stem}-{index}") for index in range(len(parts))]
    for part, path in zip(parts, paths, strict=True):
        part.write_csv(path)
    return paths


def run_builds(increments: list[tuple[Path, ...]], workspace: Path, requests: Future) -> int:
    """Build each of `increments` until `requests` is done; return the number of builds completed before."""
    for build_count, files in enumerate(increments):
        subprocess.run(
            [ATTENTO, "build", *files, "--workspace", workspace], check=True, stdout=subprocess.DEVNULL
        )
        if requests.done():
            return build_count
        print("build completed", flush=True)
    raise SystemExit("The log was exhausted before --minutes elapsed: increase --clicks.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--minutes", type=int, default=10)
    parser.add_argument("--clicks", type=int, default=100_000)
    options = parser.parse_args()
    options.scratch.mkdir(parents=True)
    files, workspace = write_log(options.scratch, options.clicks), options.scratch / "workspace"
    initial_files, *increments = zip(*map(split_log, files), strict=True)
    with Attento(workspace) as client:
        client.build(*initial_files)
        inputs = sample_inputs(files, client, INPUT_COUNT)
        bodies = [
            {"query": OPERATIONS[name], "variables": {"x": value}}
            for name in inputs
            for value in inputs[name]
        ]
        random.Random(0).shuffle(bodies)
        with (
            start_server(build_serve_command(workspace)) as (address, server),
            ThreadPoolExecutor(2) as executor,
        ):
            requests = executor.submit(load.run_wrk, address, bodies, CLIENT_COUNT, 60 * options.minutes)
            builds = executor.submit(run_builds, increments, workspace, requests)
            for minute in range(1, options.minutes + 1):
                time.sleep(60)
                print(f"minute {minute}: {server.memory_info().rss / 1e6:,.0f} MB", flush=True)
            result = requests.result()
            print(f"{result['requests']:,} requests, {result['failed']} failed, p99 {result['p99']:,.0f} ms")
            print(f"{builds.result()} builds completed during the test")


if __name__ == "__main__":
    main()
