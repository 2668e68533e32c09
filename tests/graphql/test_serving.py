"""Cancellation, readiness, corrupt indexes and client caches, on a real HTTP server in this process."""

import json
import shutil
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
import uvicorn
from typer.testing import CliRunner

from attento import Attento, AttentoError
from attento.api import indexes
from attento.apps.index_file import IndexFile, write_index
from attento.apps.rewriting.rewriter import QueryRewriter
from attento.apps.tagging.preprocessing import Passage
from attento.cli.app import app as cli_app
from attento.cypher.connection import Graph
from attento.cypher.queries.session import ReadSession
from attento.graphql.app import create_app
from attento.graphql.limits import Limits
from attento.graphql.schema import schema
from attento.nlp.models import TextModels
from attento.registry import Registry
from attento.runtime.files import open_atomic_path
from tests.apps.index_files import APPLICATION_NAMES, publish_sample_workspace, remove_checksum

TIMEOUT_SECONDS = 120
TAG_QUERY = "query ($d: [DocumentInput!]!) { tag(documents: $d) { documentId tags { score reason } } }"
LOOKUP_REQUEST = {"query": '{ concept(name: "spy films") { name } }'}
APOLLO_PACKAGES = ["@apollo/client@4.3.12", "graphql@17.2.0", "rxjs@7.8.2"]


@pytest.fixture(scope="module")
def index_directory(module_graph):
    publish_sample_workspace(module_graph)
    return module_graph.workspace.indexes


@pytest.fixture
def client(index_directory, monkeypatch):
    references = {name: indexes.APPLICATIONS._references[name] for name in APPLICATION_NAMES}
    monkeypatch.setattr(indexes, "APPLICATIONS", Registry("attento.no_plugins", references))
    with Attento() as instance:
        yield instance


@contextmanager
def run_server(client, **limits):
    """Yield the ASGI application and an HTTP client. On exit, the server's worker threads have ended."""
    app = create_app(client, Limits(ATTENTO_CACHE_MEGABYTES=0, **limits), None)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", lifespan="on"))
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        pool.submit(server.run, [listener])
        base_url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(base_url=base_url, timeout=TIMEOUT_SECONDS, trust_env=False) as http:
                yield app, http
        finally:
            server.should_exit = True


def wait_until(predicate):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not predicate():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def get_health(http):
    response = http.get("/health")
    return response.status_code, response.json()["status"]


def wait_until_ready(http):
    wait_until(lambda: get_health(http) == (200, "ready"))


def get_error(response):
    error = response.json()["errors"][0]
    return response.status_code, error["extensions"]["code"], error["message"]


def build_documents(count):
    titles = ["Tessik Cordless Drill", "Night Harbour", "Ferries return to Valmora"]
    return [{"id": str(row), "title": titles[row % 3]} for row in range(count)]


def build_tag_request(count):
    return {"query": TAG_QUERY, "variables": {"d": build_documents(count)}}


class BlockedTagger:
    """Blocks the tagger at the document with id "10", and records each document that it reads."""

    def __init__(self, monkeypatch):
        self.ids, self.blocked, self.released = [], threading.Event(), threading.Event()
        from_document = Passage.from_document

        def record_document(document, config):
            self.ids += [document.id] if document.id else []
            if document.id == "10":
                self.blocked.set()
                self.released.wait(TIMEOUT_SECONDS)
            return from_document(document, config)

        monkeypatch.setattr(Passage, "from_document", record_document)


def test_a_large_batch_completes_with_the_results_of_the_python_api(client):
    documents = build_documents(5000)
    query = "query ($d: [DocumentInput!]!) { recommend(history: [{id: 1}], candidates: $d) { documentId } }"
    with run_server(client, ATTENTO_MAX_SECONDS=TIMEOUT_SECONDS) as (_, http):
        taggings = http.post("/graphql", json=build_tag_request(5000)).json()["data"]["tag"]
        ranking = http.post("/graphql", json={"query": query, "variables": {"d": documents[:600]}}).json()
    expected = [
        [{"score": tag.score, "reason": tag.reason} for tag in row.tags] for row in client.tag(documents[:3])
    ]
    assert taggings == [{"documentId": str(row), "tags": expected[row % 3]} for row in range(5000)]
    assert sorted(int(row["documentId"]) for row in ranking["data"]["recommend"]) == list(range(600))


def test_work_stops_when_its_client_disconnects_and_delays_no_other_request(client, monkeypatch):
    tagger, body = BlockedTagger(monkeypatch), json.dumps(build_tag_request(5000))
    # Only the size of a body decides, so that a slow machine demotes no cheap request.
    monkeypatch.setattr("attento.graphql.scheduler.MAX_FOREGROUND_COST", 1000)
    monkeypatch.setattr("attento.graphql.service.BYTE_COST", 1)
    with run_server(client, ATTENTO_MAX_SECONDS=10 * TIMEOUT_SECONDS) as (app, http):
        connections = [socket.create_connection(("127.0.0.1", http.base_url.port)) for _ in range(4)]
        head = "POST /graphql HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        for connection in connections:
            connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        assert tagger.blocked.wait(TIMEOUT_SECONDS)
        wait_until(lambda: app._request_count == 4)
        request = {"query": '{ tag(documents: [{title: "Night Harbour"}]) { tags { score } } }'}
        assert http.post("/graphql", json=request).json()["data"]["tag"][0]["tags"]
        for connection in connections:
            connection.close()
        wait_until(lambda: app._request_count == 0)
        tagger.released.set()
    assert max(map(int, tagger.ids)) == 10


def test_work_stops_at_the_timeout(client, monkeypatch):
    tagger = BlockedTagger(monkeypatch)
    with run_server(client, ATTENTO_MAX_SECONDS=1) as (_, http):
        wait_until_ready(http)
        assert get_error(http.post("/graphql", json=build_tag_request(100)))[:2] == (504, "TIMEOUT")
        tagger.released.set()
    assert len(tagger.ids) <= 11


def test_shutdown_cancels_a_large_request(client, monkeypatch):
    tagger = BlockedTagger(monkeypatch)
    with run_server(client) as (app, http), ThreadPoolExecutor() as pool:
        response = pool.submit(http.post, "/graphql", json=build_tag_request(5000))
        assert tagger.blocked.wait(TIMEOUT_SECONDS)
        app._service.cache._check.get_loop().call_soon_threadsafe(app.begin_shutdown)
        assert get_error(response.result()) == (
            503,
            "UNAVAILABLE",
            "The server is shutting down; try again shortly.",
        )
        tagger.released.set()
    assert len(tagger.ids) == 11


def test_too_much_text_to_rewrite_is_rejected_before_it_is_rewritten(client, monkeypatch):
    def build_request(query):
        return {
            "query": "{"
            + "".join(f'a{n}: rewrite(query: "{query}") {{ rewrites }}' for n in range(100))
            + "}"
        }

    queries, rewrite_query = [], QueryRewriter.rewrite_query
    monkeypatch.setattr(
        QueryRewriter, "rewrite_query", lambda *args: queries.append(args[2]) or rewrite_query(*args)
    )
    with run_server(client, ATTENTO_MAX_SECONDS=TIMEOUT_SECONDS) as (_, http):
        _, code, message = get_error(http.post("/graphql", json=build_request("spy films " * 99)))
        assert (code, "20,000 characters" in message) == ("REFUSED", True)
        assert len(queries) <= 1
        assert len(http.post("/graphql", json=build_request("trombone")).json()["data"]) == 100


def test_requests_get_503_without_waiting_for_neo4j_to_restart(client, monkeypatch):
    blocked, restarted = threading.Event(), threading.Event()
    with (
        run_server(client, ATTENTO_MAX_SECONDS=10 * TIMEOUT_SECONDS) as (_, http),
        ThreadPoolExecutor() as pool,
    ):
        wait_until_ready(http)
        with monkeypatch.context() as patch:
            patch.setattr(
                ReadSession, "run_statement", lambda *_: blocked.set() or restarted.wait(TIMEOUT_SECONDS)
            )
            in_progress = pool.submit(http.post, "/graphql", json=LOOKUP_REQUEST)
            assert blocked.wait(TIMEOUT_SECONDS)
            patch.setattr(ReadSession, "get_version", lambda _: restarted.wait(TIMEOUT_SECONDS))
            patch.setattr(Graph, "is_reconnecting", property(lambda _: True))
            patch.setattr("attento.graphql.response_cache.CHECK_TIMEOUT_SECONDS", 10 * TIMEOUT_SECONDS)
            assert get_error(in_progress.result())[:2] == (503, "UNAVAILABLE")
            assert get_error(http.post("/graphql", json=LOOKUP_REQUEST))[:2] == (503, "UNAVAILABLE")
            assert get_health(http) == (503, "unavailable")
        restarted.set()
        wait_until_ready(http)
        assert http.post("/graphql", json=LOOKUP_REQUEST).json()["data"] == {"concept": {"name": "spy films"}}


def test_health_succeeds_only_once_the_models_are_loaded(client, monkeypatch):
    loading, loaded, embed_words = threading.Event(), threading.Event(), TextModels.embed_words

    def load_slowly(*arguments):
        loading.set()
        loaded.wait(TIMEOUT_SECONDS)
        return embed_words(*arguments)

    monkeypatch.setattr(TextModels, "embed_words", load_slowly)
    with run_server(client) as (app, http):
        assert loading.wait(TIMEOUT_SECONDS)
        assert (get_health(http), app.has_started) == ((503, "loading"), False)
        loaded.set()
        wait_until_ready(http)
        assert set(client.indexes._loaded) == set(APPLICATION_NAMES)


def truncate_file(path):
    path.write_bytes(path.read_bytes()[:-100])


def damage_last_byte(path):
    content = path.read_bytes()
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))


def rewrite_unverified_file(path, edit_arrays):
    index = IndexFile(path, 1)
    write_index(path, 1, edit_arrays(dict(index._arrays)), index.metadata)
    remove_checksum(path)


def remove_array(path):
    rewrite_unverified_file(path, lambda arrays: dict(list(arrays.items())[:-1]))


def shorten_dense_arrays(path):
    rewrite_unverified_file(path, lambda arrays: {k: v if "/" in k else v[:1] for k, v in arrays.items()})


@pytest.mark.parametrize("damage_file", [truncate_file, damage_last_byte, remove_array, shorten_dense_arrays])
def test_a_corrupt_index_gives_advice_in_every_interface(client, index_directory, damage_file):
    path, request = (
        index_directory / "rewriting",
        {"query": '{ rewrite(query: "cordless drill") { rewrites } }'},
    )
    content, message = path.read_bytes(), "rewriting index is corrupt.*run `attento build`"
    damage_file(path)
    with run_server(client) as (_, http):
        try:
            with pytest.raises(AttentoError, match=message) as error:
                client.rewrite("cordless drill")
            with pytest.raises(AttentoError, match=message):
                CliRunner().invoke(cli_app, ["rewrite", "cordless drill"], catch_exceptions=False)
            assert get_error(http.post("/graphql", json=request)) == (503, "UNAVAILABLE", str(error.value))
            assert http.post("/graphql", json=LOOKUP_REQUEST).status_code == 200
            if damage_file is not shorten_dense_arrays:  # Only some queries reach that damage.
                wait_until(lambda: get_health(http) == (503, "unavailable"))
        finally:
            with open_atomic_path(path) as temporary_path:
                temporary_path.write_bytes(content)
        wait_until_ready(http)
        assert http.post("/graphql", json=request).json()["data"]["rewrite"]["rewrites"]


def test_an_id_that_is_not_deprecated_is_the_identity_of_its_object():
    fields = {name: getattr(type_, "fields", {}).get("id") for name, type_ in schema._schema.type_map.items()}
    names = {name for name, field in fields.items() if field and not field.deprecation_reason}
    node_names = {"Attention", "Category", "Concept", "Entity", "Event", "Topic", "Trigger"}
    assert names == {*node_names, "Document", "Correction", "DocumentInput"}


@pytest.fixture
def apollo_directory(pytestconfig):
    if not (shutil.which("node") and shutil.which("npm")):
        pytest.fail("This test needs Node.js and npm: install them.", pytrace=False)
    directory = pytestconfig.cache.mkdir("_".join(APOLLO_PACKAGES).replace("/", "-"))
    if not (marker := directory / "installed").exists():
        options = ["--prefix", directory, "--no-audit", "--no-fund", "--ignore-scripts", "--silent"]
        subprocess.run(["npm", "install", *options, *APOLLO_PACKAGES], check=True)
        marker.touch()
    return directory


def test_apollo_clients_default_cache_keeps_the_results_of_each_reader(client, apollo_directory):
    script = shutil.copy(Path(__file__).with_name("apollo_cache.mjs"), apollo_directory)
    with run_server(client, ATTENTO_MAX_SECONDS=TIMEOUT_SECONDS) as (_, http):
        command = ["node", script, str(http.base_url.join("/graphql"))]
        results = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    for field in ("recommend", "tag"):
        current, deprecated = results["documentId"][field], results["id"][field]
        assert current["cached"] == current["first"] != current["second"]
        assert deprecated["cached"] != deprecated["first"]  # The reason for the deprecation.
        assert [row["id"] for row in deprecated["first"]] == [row["documentId"] for row in current["first"]]
