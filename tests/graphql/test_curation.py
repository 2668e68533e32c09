import io
import time

import pytest
from starlette.testclient import TestClient

from attento import Attento
from attento.api import database
from attento.cypher.browser.guide import load_saved_queries
from attento.graphql.app import create_app
from attento.graphql.limits import Limits
from tests.explorer.sample_graph import HALO, MARKUP, SPY_FILMS, publish_sample_graph

BASE_URL = "http://127.0.0.1:8000"
CURATOR_HEADERS = {"authorization": "Bearer from-the-link"}
APPROVE = {"query": 'mutation { approve(node: "Valmora") { status } }'}


@pytest.fixture(scope="module")
def client(module_graph):
    publish_sample_graph(module_graph)
    with Attento() as instance:
        yield instance


@pytest.fixture
def http(client):
    """The test's corrections are undone afterwards."""
    with TestClient(create_app(client, Limits(), None, "from-the-link"), base_url=BASE_URL) as instance:
        yield instance
    for correction in reversed(client.curation.corrections()):
        if correction.action != "undo" and correction.status == "applied":
            client.curation.undo(correction.id)


def execute_query(http, query):
    response = http.post("/graphql", json={"query": query}, headers=CURATOR_HEADERS).json()
    assert "errors" not in response, response
    return response["data"]


def list_names(nodes):
    return [node["name"] for node in nodes]


def export_jsonl(client):
    output = io.BytesIO()
    client.export("jsonl", output)
    return output.getvalue().decode()


def test_a_mutation_requires_the_token_and_a_same_origin_post(http, client):
    for headers in (
        {},
        {"authorization": "Bearer from-the-lin"},
        CURATOR_HEADERS | {"origin": "http://other.example"},
    ):
        assert http.post("/graphql", json=APPROVE, headers=headers).status_code == 403
    assert http.get("/graphql", params=APPROVE, headers=CURATOR_HEADERS).status_code == 403
    assert client.curation.corrections() == []
    assert [http.get("/access", headers=headers).json()["write"] for headers in ({}, CURATOR_HEADERS)] == [
        False,
        True,
    ]
    assert execute_query(http, APPROVE["query"]) == {"approve": {"status": "APPLIED"}}
    assert http.post("/graphql", json=APPROVE).status_code == 403


@pytest.mark.parametrize(("token", "status"), [(None, 403), ("s3cret", 401)])
def test_an_empty_bearer_token_is_rejected(client, token, status):
    with TestClient(create_app(client, Limits(), token), base_url=BASE_URL) as http:
        assert http.post("/graphql", json=APPROVE, headers={"authorization": "Bearer "}).status_code == status


def test_a_correction_is_immediately_visible_in_tags_rewrites_and_exports(http, client):
    def collect_visible_names():
        data = execute_query(
            http,
            '{ tag(documents: [{title: "Storm Ingrid reaches Valmora"}]) { tags { attention { name } } }'
            ' rewrite(query: "spy films") { entities { name } } }',
        )
        return {
            *list_names(tag["attention"] for tag in data["tag"][0]["tags"]),
            *list_names(data["rewrite"]["entities"]),
        }

    before, original_export = collect_visible_names(), export_jsonl(client)
    assert {"Valmora", "Halo", "The Vantry Cipher"} <= before
    corrections = execute_query(
        http,
        'mutation { reject(node: "Valmora") { id } rename(node: "The Vantry Cipher", name: "密码") { id }'
        ' removeEdge(source: "Halo", target: "spy films") { id }'
        ' addEdge(source: "Up", target: "spy films") { id } }',
    )
    assert before - collect_visible_names() >= {"Valmora", "Halo", "The Vantry Cipher"}
    assert collect_visible_names() - before >= {"密码", "Up"}
    assert ('"name":"密码"' in export_jsonl(client), '"name":"Valmora"' in export_jsonl(client)) == (
        True,
        False,
    )
    assert "ringworld spies" in original_export
    assert "ringworld spies" not in export_jsonl(client)
    for correction in corrections.values():
        execute_query(http, f'mutation {{ undo(correction: "{correction["id"]}") {{ id }} }}')
    assert (collect_visible_names(), export_jsonl(client)) == (before, original_export)


def test_an_invalid_correction_reports_its_reason_and_other_mutations_succeed(http):
    query = 'mutation { addEdge(source: "Home", target: "Tools") { id } block(phrase: "May") { summary } }'
    response = http.post("/graphql", json={"query": query}, headers=CURATOR_HEADERS).json()
    assert response["data"] == {"addEdge": None, "block": {"summary": 'block "May"'}}
    assert "cycle" in response["errors"][0]["message"]
    block, invalid = execute_query(http, "{ corrections(first: 2) { status reason } }")["corrections"]
    assert (block["status"], invalid["status"], "cycle" in invalid["reason"]) == ("APPLIED", "REFUSED", True)


def test_the_server_applies_corrections_appended_by_saved_queries(http, module_graph):
    (rename,) = (saved.cypher for saved in load_saved_queries() if saved.title == "Rename a node")
    query = f'{{ attention(id: "{HALO}") {{ name }} }}'
    assert execute_query(http, query)["attention"]["name"] == "Halo"
    module_graph.write(rename.replace('"NODE"', '"Halo"').replace("NEW NAME", "光环"))
    deadline = time.monotonic() + 60
    while execute_query(http, query)["attention"]["name"] == "Halo" and time.monotonic() < deadline:
        time.sleep(0.1)
    assert execute_query(http, query)["attention"]["name"] == "光环"


def test_review_queues_rank_by_confidence_and_traffic_and_exclude_approved_items(http):
    query = "{ reviewEdges(first: 2) { source { name } } reviewNodes(first: 2) { name } }"
    data = execute_query(http, query)
    assert list_names(edge["source"] for edge in data["reviewEdges"]) == ["Halo", "星海漂流记"]
    assert list_names(data["reviewNodes"]) == [MARKUP, "spy films"]
    execute_query(
        http,
        'mutation { approveEdge(source: "Halo", target: "spy films") { id }'
        ' approve(node: "spy films") { id } }',
    )
    data = execute_query(http, query)
    assert data["reviewEdges"][0]["source"]["name"] == "星海漂流记"
    assert "spy films" not in list_names(data["reviewNodes"])
    node = execute_query(
        http,
        f'{{ attention(id: "{SPY_FILMS}") {{ approved up: edgeCount(direction: OUT)'
        " down: edgeCount(type: IS_A, direction: IN) edges(type: IS_A, direction: IN) { approved } } }",
    )["attention"]
    assert (node["approved"], node["up"], node["down"]) == (True, 0, 4)
    assert [edge["approved"] for edge in node["edges"]] == [False, False, False, True]


def test_a_reject_a_merge_and_a_rename_survive_two_rebuilds_and_a_restore(
    http, client, module_graph, tmp_path
):
    build = "{ lastBuild { number new added(first: 2) { name } } }"
    assert list_names(execute_query(http, build)["lastBuild"]["added"]) == ["spy films", "Halo"]
    mined = export_jsonl(client)
    execute_query(
        http,
        'mutation { reject(node: "Valmora") { id } merge(node: "drill bits", into: "cordless drills") { id }'
        ' rename(node: "Halo", name: "光环") { id } }',
    )
    corrected = export_jsonl(client)
    assert corrected != mined
    for _ in range(2):
        publish_sample_graph(module_graph)
        assert export_jsonl(client) == corrected
    time.sleep(1)
    assert execute_query(http, build)["lastBuild"] == {"number": 3, "new": 0, "added": []}

    backup = database.create_backup(tmp_path, client.root)
    (module_graph.workspace.published / "corrections.json").unlink()
    module_graph.write("MATCH (n) DETACH DELETE n")
    database.restore_backup(backup.path, client.root)
    publish_sample_graph(module_graph)
    assert export_jsonl(client) == corrected
