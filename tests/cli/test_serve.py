"""The read-only commands, run as subprocesses."""

import json
import socket
import subprocess
import time
from contextlib import closing

import httpx
import psutil
import pytest

from attento.cypher.connection import open_graph
from attento.cypher.writer import sync_graph
from attento.runtime.workspace import Workspace
from tests import small_graph
from tests.commands import PROGRAM, run_attento


def find_neo4j_processes(root):
    return [
        process
        for process in psutil.process_iter(["cmdline", "status"])
        if any(word.startswith(f"--home-dir={root}") for word in process.info["cmdline"] or ())
    ]


def test_server_recovers_from_neo4j_crash(tmp_path):
    workspace = Workspace.open(tmp_path / "workspace")
    command = [PROGRAM, "serve", "--port", "0", "--workspace", workspace.root]
    with open_graph(workspace) as graph:
        sync_graph(graph, small_graph.SMALL_GRAPH)
        server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        address = server.stdout.readline().split()[-1].partition("#")[0]
    request = {"query": '{ concept(name: "科幻电影") { entities { name } } }'}
    expected = {"data": {"concept": {"entities": [{"name": "星海漂流记"}]}}}
    try:
        with httpx.Client(base_url=address, timeout=60, trust_env=False) as http:
            assert http.post("graphql", json=request).json() == expected
            (neo4j,) = find_neo4j_processes(workspace.root)
            neo4j.kill()
            time.sleep(1)
            response = http.post("graphql", json=request)
            assert (
                response.json() == expected
                or response.json()["errors"][0]["extensions"]["code"] == "UNAVAILABLE"
            )
            deadline = time.monotonic() + 180
            while http.get("health").status_code != 200 and time.monotonic() < deadline:
                time.sleep(0.2)
            assert http.post("graphql", json=request).json() == expected
    finally:
        server.terminate()
        server.communicate(timeout=120)
    assert server.returncode == 0
    assert find_neo4j_processes(workspace.root) == []


def test_port_in_use_gives_one_line_error():
    with closing(socket.create_server(("127.0.0.1", 0))) as listener:
        port = listener.getsockname()[1]
        result = run_attento("serve", "--port", port, check=False)
    assert result.returncode == 1
    assert result.stderr == f"Port {port} is taken: stop what uses it, or choose another with --port.\n"


def test_non_loopback_address_requires_token(monkeypatch):
    from attento.errors import AttentoError
    from attento.graphql.server import open_listener

    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It must not listen."))
    for host in ("0.0.0.0", "::", "", "attento.example"):
        with pytest.raises(AttentoError, match="ATTENTO_TOKEN"):
            open_listener(host, 0)


def test_query_and_export(graph):
    sync_graph(graph, small_graph.SMALL_GRAPH)
    result = run_attento(
        "query", "query ($n: String!) { concept(name: $n) { name } }", "--variables", '{"n": "科幻电影"}'
    )
    assert (result.returncode, json.loads(result.stdout)) == (0, {"data": {"concept": {"name": "科幻电影"}}})
    invalid = run_attento("query", "{ concept }", check=False)
    assert (invalid.returncode, invalid.stderr.count("\n")) == (1, 1)
    assert json.loads(invalid.stdout)["errors"]
    lines = run_attento("export", "--format", "jsonl").stdout.splitlines()
    assert len(lines) == len(
        small_graph.SMALL_GRAPH.nodes + small_graph.SMALL_GRAPH.documents + small_graph.SMALL_GRAPH.edges
    )
