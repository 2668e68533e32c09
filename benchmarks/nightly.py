"""Check incremental builds on `games`: weekly increments, a 1% update, and builds killed at random.

    python benchmarks/nightly.py DATA SCRATCH [KILLS]

Each kill occurs after a seeded delay during a build that adds the log's second half, and targets the build,
Neo4j or both in rotation. The graph must stay valid, and a rerun must export what an uninterrupted one does.
"""

import json
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import networkx as nx
import polars as pl
from processes import ATTENTO

from attento.runtime.neo4j.process import Neo4jProcess
from attento.runtime.progress import ignore_progress
from attento.runtime.settings import Settings

data_directory, scratch_directory = Path(sys.argv[1]), Path(sys.argv[2]).resolve()
kill_count = int(sys.argv[3]) if sys.argv[3:] else 20


def run_attento(workspace: Path, *arguments: object) -> bytes:
    return subprocess.run(build_command(workspace, *arguments), capture_output=True, check=True).stdout


def build_command(workspace: Path, *arguments: object) -> list[str]:
    return [str(part) for part in (ATTENTO, *arguments, "--workspace", workspace)]


def time_build(workspace: Path, *logs: Path) -> float:
    start_time = time.monotonic()
    run_attento(workspace, "build", *logs)
    return time.monotonic() - start_time


def write_csv(name: str, rows: pl.DataFrame) -> Path:
    rows.write_csv(scratch_directory / f"{name}.csv")
    return scratch_directory / f"{name}.csv"


def is_valid_graph(export: bytes) -> bool:
    records = list(map(json.loads, export.splitlines()))
    nodes = {record["id"] for record in records if "kind" in record}
    edges = [record for record in records if "source" in record]
    hierarchy = nx.DiGraph((edge["source"], edge["target"]) for edge in edges if edge["type"] == "IS_A")
    has_all_endpoints = all({edge["source"], edge["target"]} <= nodes for edge in edges)
    return bool(nodes) and has_all_endpoints and nx.is_directed_acyclic_graph(hierarchy)


def kill_neo4j(workspace: Path) -> None:
    if process := Neo4jProcess(workspace / "neo4j", Settings.load(), ignore_progress).find_process():
        process.kill()


scratch_directory.mkdir(parents=True)
log = pl.read_csv(data_directory / "games/clicks.csv", infer_schema=False).sort("time", maintain_order=True)
print(f"one build: {time_build(scratch_directory / 'full', write_csv('all', log)):.1f} s", flush=True)
expected = run_attento(scratch_directory / "full", "export")

split_index = len(log) * 99 // 100
time_build(scratch_directory / "updated", write_csv("most", log[:split_index]))
seconds = time_build(scratch_directory / "updated", write_csv("last", log[split_index:]))
print(
    f"adding 1%: {seconds:.1f} s, equal: {run_attento(scratch_directory / 'updated', 'export') == expected}",
    flush=True,
)

weeks = log.group_by(pl.col("time").str.head(10).str.to_date().dt.week(), maintain_order=True)
run_attento(scratch_directory / "weekly", "db", "start")
for (week,), rows in weeks:
    time_build(scratch_directory / "weekly", write_csv(f"week-{week}", rows))
print(f"week by week, equal: {run_attento(scratch_directory / 'weekly', 'export') == expected}", flush=True)
run_attento(scratch_directory / "weekly", "db", "stop")

time_build(scratch_directory / "half", write_csv("early", log[: len(log) // 2]))
second_half, workspace = write_csv("late", log[len(log) // 2 :]), scratch_directory / "killed"
seconds = time_build(shutil.copytree(scratch_directory / "half", workspace), second_half)
rng = random.Random(7)
for index in range(kill_count):
    shutil.rmtree(workspace)
    shutil.copytree(scratch_directory / "half", workspace)
    target, delay = ("build", "Neo4j", "both")[index % 3], rng.uniform(0, seconds)
    with subprocess.Popen(
        build_command(workspace, "build", second_half), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as build:
        time.sleep(delay)
        if target != "build":
            kill_neo4j(workspace)
        if target != "Neo4j":
            build.kill()
    run_attento(workspace, "db", "start")
    is_graph_valid = is_valid_graph(run_attento(workspace, "export"))
    time_build(workspace, second_half)
    is_equal = run_attento(workspace, "export") == expected
    run_attento(workspace, "db", "stop")
    print(
        f"{target} killed at {delay:.1f} s, valid: {is_graph_valid}, equal after the rerun: {is_equal}",
        flush=True,
    )
