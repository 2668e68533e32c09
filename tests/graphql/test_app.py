import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from starlette.testclient import TestClient

from attento import Attento, AttentoError
from attento.cypher.queries.reader import Reader
from attento.cypher.writer import sync_graph
from attento.graphql import pages
from attento.graphql.app import create_app
from attento.graphql.limits import Limits
from tests import small_graph as g

REQUEST = {"query": '{ concept(name: "movies") { name } }'}
BASE_URL = "http://127.0.0.1:8000"
JSON_HEADERS = {"content-type": "application/json"}


@pytest.fixture(scope="module")
def client(module_graph):
    sync_graph(module_graph, g.SMALL_GRAPH)
    with Attento() as instance:
        yield instance


def create_test_client(client, token=None, **limits):
    return TestClient(create_app(client, Limits(**limits), token), base_url=BASE_URL)


@pytest.fixture(scope="module")
def http(client):
    with create_test_client(client, ATTENTO_MAX_BODY_MEGABYTES=1) as instance:
        yield instance


def test_pages_and_get_and_post_requests_succeed(http):
    assert http.get("/health").json() == {"status": "ready"}
    assert "graphiql" in http.get("/graphql", headers={"accept": "text/html"}).text
    expected = {"data": {"concept": {"name": "movies"}}}
    assert http.post("/graphql", json=REQUEST, headers={"origin": BASE_URL}).json() == expected
    assert http.get("/graphql", params=REQUEST).json() == expected


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://127.0.0.1:9999"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"host": "other.example:8000", "origin": "http://other.example:8000"}, 403),
        ({"host": "127.0.0.1.other.example"}, 403),
        ({"content-type": "text/plain"}, 415),
        ({"host": "localhost:8000"}, 200),
        ({"host": "[::1]:8000", "content-type": "application/json; charset=utf-8"}, 200),
    ],
)
def test_cross_origin_requests_are_rejected(http, headers, status):
    response = http.post("/graphql", json=REQUEST, headers=headers)
    assert response.status_code == status
    assert "access-control-allow-origin" not in response.headers


def test_cached_responses_require_the_token(client):
    with create_test_client(client, "s3cret") as http:
        valid_headers = {"authorization": "Bearer s3cret", "host": "attento.example"}
        assert http.post("/graphql", json=REQUEST, headers=valid_headers).status_code == 200
        assert http.post("/graphql", json=REQUEST).status_code == 401
        assert (
            http.get("/graphql", params=REQUEST, headers={"authorization": "Bearer s3cre"}).status_code == 401
        )
        assert http.get("/health").status_code == 200


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 400),
        (b"\xff", 400),
        (b"[" * 100_000, 400),
        (b'[{"query": "{ __typename }"}]', 400),
        (b'{"query": 1}', 400),
        (b'{"query": "{ __typename }", "variables": []}', 400),
        (b" " * 1_100_000, 413),
        ((b" " * 600_000, b" " * 600_000), 413),
    ],
    ids=range(8),
)
def test_invalid_bodies_are_rejected(http, body, status):
    content = body if isinstance(body, bytes) else iter(body)
    response = http.post("/graphql", content=content, headers={"content-type": "application/json"})
    assert response.status_code == status
    assert response.json()["errors"][0]["message"].endswith(".")


def test_the_response_cache_is_invalidated_within_a_second_of_an_edit(http, module_graph):
    request = {"query": f'{{ attention(id: "{g.LISBON.id}") {{ name }} }}'}
    assert http.post("/graphql", json=request).json()["data"]["attention"]["name"] == "Lisbon"
    module_graph.write("MATCH (n:Attento {id: $id}) SET n.name = 'Lisboa'", id=g.LISBON.id)
    time.sleep(1)
    assert http.post("/graphql", json=request).json()["data"]["attention"]["name"] == "Lisboa"


def test_a_slow_request_times_out_without_blocking_others(client, monkeypatch):
    started, released = threading.Event(), threading.Event()
    monkeypatch.setattr(Reader, "get_counts", lambda _: started.set() or released.wait(30))
    with create_test_client(client, ATTENTO_MAX_SECONDS=2) as http, ThreadPoolExecutor() as pool:
        slow = pool.submit(http.post, "/graphql", json={"query": "{ counts { events } }"})
        started.wait(30)
        assert http.post("/graphql", json=REQUEST).status_code == 200
        assert not slow.done()
        assert slow.result().status_code == 504
        released.set()


def test_a_body_that_stalls_gets_408_and_others_get_429_meanwhile(client):
    async def stream_stalled_body():
        yield b"{"
        started.set()
        await asyncio.Event().wait()

    async def collect_statuses():
        transport = httpx.ASGITransport(
            create_app(client, Limits(ATTENTO_MAX_REQUESTS=1, ATTENTO_MAX_SECONDS=0.5), None)
        )
        async with httpx.AsyncClient(transport=transport, base_url=BASE_URL, headers=JSON_HEADERS) as http:
            slow = asyncio.create_task(http.post("/graphql", content=stream_stalled_body()))
            await started.wait()
            busy = await http.post("/graphql", json=REQUEST)
            assert busy.headers["retry-after"] == "1"
            responses = busy, await slow, await http.post("/graphql", content=b"{")
            return [response.status_code for response in responses]

    started = asyncio.Event()
    assert asyncio.run(collect_statuses()) == [429, 408, 400]


def test_pages_are_restricted_to_this_origin_and_their_directory(http):
    for path in ("/", "/explorer/main.js"):
        assert "default-src 'none'; script-src 'self';" in http.get(path).headers["content-security-policy"]
    assert http.get("/", headers={"host": "other.example"}).status_code == 403
    assert http.get("/explorer/..%2Fpages.py").status_code == 404


def test_graphiql_reports_a_download_failure(http, monkeypatch):
    def fail_download():
        raise AttentoError("Could not download graphiql.")

    monkeypatch.setattr(pages, "_load_graphiql_files", fail_download)
    response = http.get("/graphql")
    assert (response.status_code, "downloaded on first use" in response.text) == (503, True)
