import json

import pytest

from attento import Attento
from attento.errors import AttentoError
from attento.graphql.service import execute_once
from tests.apps.array_names import read_array_names
from tests.commands import run_attento
from tests.news_fixtures import CURFEWS, MERGER, STORM, make_dated_documents

TREE_QUERY = """query($id: ID!) {
  storyTree(event: $id, first: 4) { events { id } branches { name parent events { time } } }
}"""


@pytest.fixture(scope="module")
def client(module_workspace, tmp_path_factory):
    news = tmp_path_factory.mktemp("news") / "news.jsonl"
    news.write_text("\n".join(map(json.dumps, make_dated_documents(STORM, MERGER, CURFEWS))))
    with Attento() as opened:
        opened.build(news)
        yield opened


def get_event_id(client, document_id):
    return client.document(document_id).events()[0].id


def test_a_tree_starts_at_its_event_and_contains_only_its_story(client):
    tree = client.story_tree(get_event_id(client, "n06"), 4)
    document_ids = [event.documents()[0].id for event in tree.events]
    assert document_ids[0] == "n06"
    assert sorted(document_ids) == ["n05", "n06", "n07", "n08"]


def test_graphql_returns_the_same_events_in_branches_in_time_order(client):
    event = get_event_id(client, "n02")
    tree = execute_once(client, TREE_QUERY, {"id": event})["data"]["storyTree"]
    assert [node["id"] for node in tree["events"]] == [node.id for node in client.story_tree(event, 4).events]
    times = [[node["time"] for node in branch["events"]] for branch in tree["branches"]]
    assert times == sorted(map(sorted, times))
    assert sum(map(len, times)) == 4
    assert tree["branches"][0]["parent"] is None


def test_first_bounds_the_tree(client):
    event = get_event_id(client, "n00")
    assert [len(client.story_tree(event, first).events) for first in (0, 1, 2)] == [0, 1, 2]
    with pytest.raises(AttentoError, match="`first`"):
        client.story_tree(event, 1001)


def test_a_non_event_id_has_no_tree(client):
    assert client.story_tree("nothing") is None
    assert client.story_tree(client.entity("Norvik Motors").id) is None


def test_the_command_accepts_a_document_id_and_reports_an_unknown_event(client):
    lines = [json.loads(line) for line in run_attento("story", "n00", "--first", 5).stdout.splitlines()]
    assert sum(len(branch["events"]) for branch in lines) == 5
    assert "There is no event `zzz`" in run_attento("story", "zzz", check=False).stderr


def test_a_deleted_event_is_removed_from_the_tree_before_the_next_build(client):
    deleted_id = get_event_id(client, "n10")
    assert deleted_id in [event.id for event in client.story_tree(get_event_id(client, "n09"), 4).events]
    client.graph.write("MATCH (n:Attento {id: $id}) DETACH DELETE n", id=deleted_id)
    assert deleted_id not in [event.id for event in client.story_tree(get_event_id(client, "n09"), 4).events]


def test_stored_array_names_are_those_of_the_first_release(client, module_workspace):
    assert read_array_names(module_workspace.indexes / "stories") == {
        "ids", "days", "paces", "categories", "phrases", "triggers", "entities", "names", "context phrases",
        "context words", "context names", "context categories", "by word", "by entity",
    }  # fmt: skip
