"""HTTP load generation: with wrk, or with a few large batches of documents."""

import json
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

TAG_QUERY = """query ($documents: [DocumentInput!]!) {
  tag(documents: $documents) { id tags { attention { id name kind } score reason } }
}"""
TAG_BATCH_SIZE, TAG_CLIENT_COUNT = 250, 2


def run_wrk(address, bodies, client_count, seconds):
    """POST `bodies` round-robin. Return `requests`, `rate`, `p99` (milliseconds) and the `failed` count."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(json.dumps(body) + "\n" for body in bodies)
        file.flush()
        script = Path(__file__).with_name("load.lua")
        options = ["-t1", f"-c{client_count}", f"-d{seconds}s", "--timeout", "60s", "-s", script]
        process = subprocess.run(
            ["wrk", *options, address, "--", file.name], check=True, stdout=subprocess.PIPE
        )
    result = json.loads(process.stdout.splitlines()[-1])
    return {**result, "rate": result["requests"] / result["seconds"]}


def create_client():
    return httpx.Client(timeout=120, trust_env=False)


def execute_query(http, address, query, **variables):
    response = http.post(address, json={"query": query, "variables": variables}).json()
    if "errors" in response:
        raise SystemExit(response["errors"][0]["message"])
    return next(iter(response["data"].values()))


def measure_tagging_rate(address, documents):
    """Return documents per second and the tags, excluding a first batch that loads the index."""
    warmup_batch, *batches = (
        documents[offset : offset + TAG_BATCH_SIZE] for offset in range(0, len(documents), TAG_BATCH_SIZE)
    )
    with create_client() as http, ThreadPoolExecutor(TAG_CLIENT_COUNT) as executor:
        execute_query(http, address, TAG_QUERY, documents=warmup_batch)
        start_time = time.perf_counter()
        responses = list(
            executor.map(lambda batch: execute_query(http, address, TAG_QUERY, documents=batch), batches)
        )
        seconds = time.perf_counter() - start_time
    tags = [tagging["tags"] for response in responses for tagging in response]
    return len(tags) / seconds, tags
