"""Measure the latency of cheap requests while expensive ones load `attento serve`.

    python benchmarks/fairness.py WORKSPACE [--seconds 10]

WORKSPACE is a built workspace, which is only read. The response cache is disabled. One client sends a lookup,
a one-document `tag` and a `recommend` in turn, while another process sends each load in a closed loop.
"""

import argparse
import json
import multiprocessing
import os
import random
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from itertools import accumulate, cycle
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np
import psutil
from load import TAG_QUERY
from processes import build_serve_command, start_server
from wordfreq import top_n_list

from attento import Attento

BATCH_SIZE, DOCUMENT_LENGTH, QUERY_LENGTH = 5000, 3000, 990
ABANDON_SECONDS = 3
WARM_UP_SECONDS = 45
PROBE_INTERVAL_SECONDS = 0.005
TIMEOUT_SECONDS = 40
WORDS = top_n_list("en", 20_000)
CUMULATIVE_WORD_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
LOOKUP_QUERY = "query ($name: String!) { entity(name: $name) { name concepts { name } } }"
RECOMMEND_QUERY = "query ($history: [DocumentInput!]!) { recommend(history: $history) { documentId score } }"


class Load(NamedTuple):
    body: bytes
    client_count: int = 1
    timeout_seconds: float = TIMEOUT_SECONDS


def encode_request(query, **variables):
    return json.dumps({"query": query, "variables": variables}).encode()


def send_request(connection, body):
    """Return the error code of the response, or "OK", and its latency in seconds."""
    start_time = time.perf_counter()
    connection.request("POST", "/graphql", body, {"content-type": "application/json"})
    content = connection.getresponse().read()
    seconds = time.perf_counter() - start_time
    errors = json.loads(content).get("errors")
    return errors[0]["extensions"]["code"] if errors else "OK", seconds


def open_connection(address, timeout_seconds=TIMEOUT_SECONDS):
    return closing(HTTPConnection(urlsplit(address).netloc, timeout=timeout_seconds))


def wait_until_ready(address):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with open_connection(address) as connection:
            connection.request("GET", "/health")
            if connection.getresponse().status == 200:
                return
        time.sleep(0.1)
    raise SystemExit("The server did not become ready.")


def generate_text(rng, names, length):
    """Return frequent words at about their natural frequencies, with a name in every 30."""
    words = rng.choices(WORDS, cum_weights=CUMULATIVE_WORD_WEIGHTS, k=length // 3)
    words[::30] = rng.choices(names, k=len(words[::30]))
    return " ".join(words)[:length]


def build_probes(rng, names):
    documents = [{"title": name, "text": generate_text(rng, names, 300)} for name in names]
    return {
        "lookup": [encode_request(LOOKUP_QUERY, name=name) for name in names],
        "tag": [encode_request(TAG_QUERY, documents=[document]) for document in documents],
        "recommend": [encode_request(RECOMMEND_QUERY, history=[document]) for document in documents],
    }


def build_loads(rng, names):
    def encode_rewrites(alias_count):
        queries = (json.dumps(generate_text(rng, names, QUERY_LENGTH)) for _ in range(alias_count))
        fields = (f"a{index}: rewrite(query: {query}) {{ rewrites }}" for index, query in enumerate(queries))
        return encode_request(f"{{ {' '.join(fields)} }}")

    documents = [
        {"title": rng.choice(names), "text": generate_text(rng, names, DOCUMENT_LENGTH)}
        for _ in range(BATCH_SIZE)
    ]
    nested = "children(first: 1000) { parents(first: 1000) { " * 5 + "id" + " }" * 10
    return {
        "4 abandoned tag batches": Load(encode_request(TAG_QUERY, documents=documents), 4, ABANDON_SECONDS),
        "100 aliased rewrites": Load(encode_rewrites(100)),
        "20 aliased rewrites": Load(encode_rewrites(20)),
        "10 nested levels": Load(
            encode_request(f"{{ attentions(kind: CONCEPT, first: 1000) {{ {nested} }} }}")
        ),
    }


def send_load(address, load, started):
    def send_forever():
        while True:
            with suppress(OSError), open_connection(address, load.timeout_seconds) as connection:
                send_request(connection, load.body)
            time.sleep(PROBE_INTERVAL_SECONDS)

    for _ in range(load.client_count):
        threading.Thread(target=send_forever, daemon=True).start()
    started.set()
    multiprocessing.parent_process().join()


@contextmanager
def run_load(address, load):
    """In another process, so that it does not share the GIL with the client that measures."""
    started = multiprocessing.Event()
    process = multiprocessing.Process(target=send_load, args=(address, load, started))
    process.start()
    try:
        started.wait()
        yield
    finally:
        process.terminate()
        process.join()


def measure_latencies(address, probes, seconds):
    """Return the p99 of each probe in milliseconds, and the count of each response code."""
    latencies, codes = {name: [] for name in probes}, Counter()
    deadline = time.monotonic() + seconds
    with open_connection(address) as connection:
        for bodies in cycle(zip(*probes.values(), strict=True)):
            for name, body in zip(probes, bodies, strict=True):
                code, latency = send_request(connection, body)
                latencies[name].append(1000 * latency)
                codes[code] += 1
                time.sleep(PROBE_INTERVAL_SECONDS)
            if time.monotonic() > deadline:
                break
    return {name: np.percentile(values, 99) for name, values in latencies.items()}, codes


def print_latencies(name, p99s, idle_p99s, codes):
    cells = (f"{p99:9.1f} ({p99 / idle_p99s[probe]:4.1f}x)" for probe, p99 in p99s.items())
    print(f"{name:26}{''.join(cells)}   {dict(codes)}", flush=True)


def measure_server(address, server, names, seconds):
    rng = random.Random(0)
    probes, loads = build_probes(rng, names), build_loads(rng, names)
    wait_until_ready(address)
    measure_latencies(address, probes, WARM_UP_SECONDS)  # Neo4j compiles its plans, and the JVM its code.
    print(f"{'p99 in ms':26}{''.join(f'{name:>17}' for name in probes)}   responses")
    idle_p99s, codes = measure_latencies(address, probes, seconds)
    print_latencies("idle", idle_p99s, idle_p99s, codes)
    for name, load in loads.items():
        with run_load(address, load):
            p99s, codes = measure_latencies(address, probes, seconds)
        print_latencies(name, p99s, idle_p99s, codes)

    print("\nOne request of each load, alone")
    for name, load in loads.items():
        with open_connection(address) as connection:
            code, latency = send_request(connection, load.body)
        print(f"{name:26}{latency:9.2f} s  {code}", flush=True)

    with run_load(address, next(iter(loads.values()))._replace(timeout_seconds=TIMEOUT_SECONDS)):
        time.sleep(ABANDON_SECONDS)
        start_time = time.perf_counter()
        server.terminate()
        while server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
        print(f"\nShutdown during 4 tag batches: {time.perf_counter() - start_time:.2f} s")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--seconds", type=float, default=10, help="for each load")
    options = parser.parse_args()
    os.environ.pop("ATTENTO_TOKEN", None)
    # This client keeps Neo4j running, so the shutdown time is that of the server alone.
    with Attento(options.workspace) as client:
        names = [entity.name for entity in client.attentions("entity", first=1000)]
        command = build_serve_command(options.workspace)
        with start_server(command, {"ATTENTO_CACHE_MEGABYTES": "0"}) as (address, server):
            measure_server(address, server, names, options.seconds)


if __name__ == "__main__":
    main()
