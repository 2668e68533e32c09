"""Build synthetic logs from file to Neo4j, and report the duration, peak memory and ground-truth recall.

    python benchmarks/scale.py SCRATCH [--clicks 1000000 10000000] [--site shop] [--site web]

Memory is the command's peak resident set size, excluding Neo4j.
"""

import argparse
import json
import subprocess
import time
from collections import defaultdict
from pathlib import Path

from processes import ATTENTO, PeakMemoryMonitor
from synthetic_log import SITES, write_log

from attento import Attento
from attento.nlp.normalization import to_name_key

_CONCEPT_MEMBERS_QUERY = "MATCH (a:Entity)-[:IS_A]->(b:Concept) RETURN b.name, collect(a.name)"
_EVENT_TITLES_QUERY = "MATCH (d:Document)-[:TAGGED {role: 'self'}]->(e:Event) RETURN e.id, collect(d.title)"


def measure_build(files: list[Path], workspace: Path) -> tuple[float, float]:
    """Return the build's duration in seconds and its peak memory in gigabytes."""
    start_time = time.monotonic()
    with (
        subprocess.Popen([ATTENTO, "build", *files, "--workspace", workspace]) as build,
        PeakMemoryMonitor(build.pid) as memory,
    ):
        if build.wait():
            raise SystemExit(build.returncode)
    return time.monotonic() - start_time, memory.gigabytes


def print_recall(ground_truth: dict, workspace: Path) -> None:
    """A concept is recalled on an exact name match, and an event on an exact match of its article set."""
    with Attento(workspace) as client:
        concepts = set(client.graph.read("MATCH (n:Concept) RETURN collect(n.name)")[0][0])
        members = defaultdict(
            set,
            {
                name: set(map(to_name_key, entities))
                for name, entities in client.graph.read(_CONCEPT_MEMBERS_QUERY)
            },
        )
        events = {frozenset(titles) for _, titles in client.graph.read(_EVENT_TITLES_QUERY)}
    for site, expected in ground_truth.items():
        membership_hits = [
            to_name_key(entity) in members[name]
            for name, entities in expected["concepts"].items()
            for entity in entities
        ]
        hits_by_metric = {
            "concepts": [name in concepts for name in expected["concepts"]],
            "memberships": membership_hits,
            "events": [frozenset(titles) in events for titles in expected["events"]],
        }
        recalls = (
            f"{sum(hits) / len(hits):.1%} of {len(hits):,} {metric}"
            for metric, hits in hits_by_metric.items()
            if hits
        )
        print(f"  {site}: found", ", ".join(recalls), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--clicks", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--site", choices=SITES, action="append")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    baseline_seconds = None
    for clicks in options.clicks:
        directory = options.scratch / str(clicks)
        if directory.exists():
            raise SystemExit(f"{directory} exists: pass an empty SCRATCH directory.")
        files = write_log(directory, clicks, options.site or tuple(SITES), options.seed)
        seconds, gigabytes = measure_build(files, directory / "workspace")
        baseline_seconds = baseline_seconds or seconds
        ratio = seconds / baseline_seconds
        print(f"{clicks:,} clicks: {seconds:.0f} s ({ratio:.1f} times the first), {gigabytes:.1f} GB")
        print_recall(json.loads((directory / "_planted.json").read_text()), directory / "workspace")


if __name__ == "__main__":
    main()
