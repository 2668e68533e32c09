import json

import pytest
from typer.testing import CliRunner

from attento import Attento, AttentoError
from attento.api.curation import Curation
from attento.cli.app import app
from attento.graphql.service import execute_once
from attento.ontology.records import Kind
from tests.apps.index_files import publish_sample_workspace
from tests.apps.sample_ontology import TOOLS, compute_id


@pytest.fixture(scope="module")
def client(module_graph):
    publish_sample_workspace(module_graph)
    with Attento() as client:
        yield client


@pytest.fixture
def curation(client, module_graph):
    """Its corrections are undone afterwards."""
    curation = Curation(module_graph)
    initial_count = len(curation.corrections())
    yield curation
    for correction in reversed(curation.corrections()[initial_count:]):
        curation.undo(correction.id)


def list_names(nodes):
    return [node.name for node in nodes]


def get_tag_names(client, document):
    return [tag.attention.name for tag in client.tag([document])[0].tags]


def execute_query(client, query, **variables):
    response = execute_once(client, query, variables)
    assert "errors" not in response
    return response["data"]


def run_command(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_concept_expands_to_its_entities(client):
    result = client.rewrite("Cheap CORDLES drill")
    assert result.corrected == "cheap cordless drill"
    assert list_names(result.concepts) == ["cordless drills"]
    assert set(list_names(result.entities)) == {TOOLS["d1"], TOOLS["d2"]}
    assert f"cheap cordless drill {TOOLS['d1']}" in result.rewrites
    assert {document.id for document in result.documents[:2]} == {"d1", "d2"}


def test_a_concept_is_found_by_a_synonym_of_its_head(client):
    assert list_names(client.rewrite("best spy movies").concepts) == ["spy films"]


def test_another_number_is_another_entity(client):
    assert "Night Harbour" not in client.rewrite("night harbour 7").rewrites


def test_an_entity_returns_its_correlates(client):
    assert list_names(client.rewrite(TOOLS["d1"]).related) == [TOOLS["b1"]]


def test_a_common_word_in_a_longer_query_is_not_linked_as_a_title(client):
    assert list_names(client.rewrite("up").entities) == ["Up"]
    assert "Up" not in list_names(client.rewrite("pick up drill bits").entities)


@pytest.mark.parametrize("query", ["", "  ", '" OR keys:* \\', "trombone"])
def test_an_unmatched_query_returns_empty_lists(client, query):
    result = client.rewrite(query)
    assert result.concepts == result.entities == result.rewrites == result.documents == []


def test_an_id_alone_means_a_stored_document(client):
    stored, unknown, new = client.tag(["d1", {"id": "nowhere"}, {"id": "d1", "title": "A day in Valmora"}])
    assert {tag.attention.name for tag in stored.tags} == {TOOLS["d1"], "cordless drills", "Tools"}
    assert (unknown.id, unknown.tags) == ("nowhere", [])
    assert new.tags[0].attention.name == "Valmora"


def test_invalid_documents_are_rejected(client):
    with pytest.raises(AttentoError, match="in a list"):
        client.tag("d1")
    with pytest.raises(AttentoError, match="YYYY-MM-DD"):
        client.tag([{"title": "A storm", "published": "last week"}])


def test_corrections_apply_without_a_build(client, curation):
    document = {"title": "Ferries return to Valmora and to Port Ossiny"}
    assert "Valmora" in get_tag_names(client, document)
    curation.rename("Valmora", "Port Ossiny")
    assert "Port Ossiny" in get_tag_names(client, {"title": "Ferries return to Port Ossiny"})
    assert list_names(client.rewrite("port ossiny").entities) == ["Port Ossiny"]
    curation.reject("Port Ossiny")
    assert not {"Valmora", "Port Ossiny"} & set(get_tag_names(client, document))
    resignation = {"title": "May loses the budget vote", "text": "Parliament rejects the prime minister."}
    assert "Odile May" in get_tag_names(client, resignation)
    curation.block("May")
    assert "Odile May" not in get_tag_names(client, resignation)
    curation.rename("spy films", "espionage pictures")
    assert "espionage pictures" in get_tag_names(client, {"title": "Why we like espionage pictures"})
    curation.rename("espionage pictures", "spy films")
    curation.merge("drill bits", "cordless drills")
    assert "cordless drills" in get_tag_names(client, {"title": "Tessik Cobalt Drill Bit"})
    curation.add_edge(compute_id(Kind.ENTITY, "halo"), "spy films")
    assert "spy films" in get_tag_names(client, "halo")
    assert "halo" in [document.id for document in client.rewrite("spy films").documents]


def test_a_removed_edge_is_removed_from_the_tags(client, curation):
    drill = {"title": TOOLS["d1"]}
    assert "cordless drills" in get_tag_names(client, drill)
    curation.remove_edge(compute_id(Kind.ENTITY, "d1"), "cordless drills")
    curation.remove_edge(compute_id(Kind.ENTITY, "cipher"), "spy films")
    assert "cordless drills" not in get_tag_names(client, drill)
    assert "spy films" not in [
        *get_tag_names(client, "cipher"),
        *list_names(client.document("cipher").concepts()),
    ]


def test_a_storys_next_event_comes_before_a_repeat(client):
    ranked = client.recommend(["r1"], ["r1", "r1b", "d1", "r0", "r2"])
    assert [recommendation.id for recommendation in ranked] == ["r2", "r0", "d1", "r1b", "r1"]
    assert "comes after" in ranked[0].because
    assert ranked[3].because.startswith("repeats")


def test_stored_documents_are_ranked_without_the_history(client):
    assert not {"r1", "r1b"} & {recommendation.id for recommendation in client.recommend(["r1"])}
    first, second = client.recommend(["harbour"], first=2)
    assert {first.id, second.id} == {"harbour2", "cipher"}
    assert "spy films" in first.because
    assert client.recommend(["harbour"], first=1, offset=1) == [second]
    assert client.recommend([])[0].id == "halo"


def test_every_candidate_is_ranked(client):
    candidates = [{"title": f"Garden notes, week {week}"} for week in range(25)]
    candidates += [{"id": "new", "title": "Tessik Cordless Drill"}, {"id": "unknown"}]
    ranked = client.recommend([{"title": "How to choose a cordless drill"}], candidates)
    assert (len(ranked), ranked[0].id, ranked[-1].id) == (27, "new", "unknown")
    assert client.recommend(["d1"], []) == []


def test_graphql_matches_the_python_api(client):
    documents = [
        {"id": str(row), "title": "Night Harbour", "published": "2031-03-01T10:00:00Z"} for row in range(21)
    ]
    data = execute_query(
        client,
        """query ($documents: [DocumentInput!]!) {
          tag(documents: $documents) { id tags(kinds: [CONCEPT]) { attention { name kind } score reason } }
          few: tag(documents: $documents, first: 2, offset: 1) { id }
          rewrite(query: "spy films") { concepts { name } rewrites(first: 2, offset: 1) documents { id } }
          recommend(history: [{id: "r1"}], first: 1) { id score because document { title } shared { name } }
        }""",
        documents=documents,
    )
    assert len(data["tag"]) == 21
    assert data["tag"][20]["tags"][0]["attention"] == {"name": "spy films", "kind": "CONCEPT"}
    assert data["few"] == [{"id": "1"}, {"id": "2"}]
    assert data["rewrite"]["rewrites"] == client.rewrite("spy films").rewrites[1:3]
    assert data["recommend"][0]["because"] == client.recommend(["r1"])[0].because
    assert "errors" in execute_once(client, '{ rewrite(query: "up") { rewrites(first: 1001) } }', {})


def test_the_commands_print_json_lines(client, tmp_path):
    file = tmp_path / "new.csv"
    file.write_text("ID,Title\n007,Tessik Cordless Drill\n008,Sonnets\n")
    first, second = run_command("tag", file)
    assert (first["id"], second) == ("007", {"id": "008", "tags": []})
    assert "cordless drills" in [tag["attention"]["name"] for tag in first["tags"]]
    assert run_command("rewrite", "night harbour")[0]["documents"][0] == {
        "id": "harbour",
        "title": "Night Harbour",
    }
    assert [line["id"] for line in run_command("recommend", "d1", "--candidates", file)] == ["007", "008"]
    with pytest.raises(AttentoError, match="No stored document"):
        run_command("recommend", "nowhere")
