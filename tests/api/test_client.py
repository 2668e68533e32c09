import subprocess
import sys
from dataclasses import astuple

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from attento import Attento, AttentoError
from attento.cypher.writer import sync_graph
from tests import small_graph
from tests.small_graph import list_ids


@pytest.fixture(scope="module")
def client(module_graph):
    sync_graph(module_graph, small_graph.SMALL_GRAPH)
    with Attento() as client:
        yield client


def test_node_round_trips(client):
    node = client.concept("espionage movies")
    assert [getattr(node, name) for name in small_graph.SPY.__slots__] == list(astuple(small_graph.SPY))
    assert client.event(small_graph.PREMIERE.name).time == small_graph.PREMIERE.time
    assert client.document("007").text == small_graph.PAGE.text
    assert client.document("7") is None


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        # Outranks a lower-weight homonym and a higher-weight alias match.
        ("NIGHT  harbour", small_graph.HARBOUR),
        ("harbour", small_graph.HARBOUR),
        ("the couriers cafe", small_graph.COURIER),
        (small_graph.AWKWARD, small_graph.CARTOON),
        ("星海漂流记", small_graph.WANDERING),
        ("night harbuor 2", small_graph.HARBOUR_2),
        ("nightharbour", small_graph.HARBOUR),
        ("night harbour 3", None),
        ("night harbour ii", None),
        ("light harbour", None),
        ("星海漂亮记", None),
        ("movies", None),
        ("*", None),
        ("", None),
    ],
)
def test_entities_by_name(client, name, expected):
    node = client.entity(name)
    assert (node and node.id) == (expected and expected.id)


def test_misspellings_resolve_unless_exact(client):
    assert client.concept("espoinage movies").id == small_graph.SPY.id
    assert client.concept("spy film").id == small_graph.SPY.id
    assert client.concept("espoinage movies", exact=True) is None
    assert client.concept("planer posters") is None


def test_traversals_are_ordered_by_score(client):
    spy, harbour = client.attention(small_graph.SPY.id), client.attention(small_graph.HARBOUR.id)
    assert list_ids(spy.entities()) == list_ids(
        [small_graph.HARBOUR, small_graph.HARBOUR_2, small_graph.COURIER]
    )
    assert list_ids(spy.entities(first=1, offset=1)) == [small_graph.HARBOUR_2.id]
    assert list_ids(harbour.ancestors()) == list_ids([small_graph.SPY, small_graph.MOVIES, small_graph.FILM])
    assert (
        list_ids(harbour.concepts())
        == list_ids(harbour.parents())
        == list_ids([small_graph.SPY, small_graph.MOVIES])
    )
    assert list_ids(harbour.correlated()) == [small_graph.COURIER.id]
    assert list_ids(client.attention(small_graph.COURIER.id).correlated()) == [small_graph.HARBOUR.id]
    assert list_ids(harbour.clustered()) == list_ids([small_graph.HARBOUR_2, small_graph.COURIER])
    assert client.entity("lisbon").clustered() == []
    assert (list_ids(harbour.documents()), list_ids(harbour.mentions())) == (["007"], ["r1"])
    assert list_ids(client.category("film").concepts()) == [small_graph.MOVIES.id]


def test_events_and_topics(client):
    (event,) = client.entity("night harbour").events()
    assert list_ids(event.entities()) == [small_graph.HARBOUR.id]
    assert list_ids(event.locations()) == [small_graph.LISBON.id]
    assert list_ids(event.triggers()) == [small_graph.OPENS.id]
    (topic,) = event.topics()
    assert (list_ids(topic.events()), list_ids(topic.concepts())) == (
        [small_graph.PREMIERE.id],
        [small_graph.SPY.id],
    )


def test_document_lists_self_tag_before_mentions(client):
    assert list_ids(client.document("007").entities()) == list_ids([small_graph.HARBOUR, small_graph.LISBON])


def test_lists_and_counts(client):
    assert list_ids(client.attentions("concept", first=2, offset=1)) == list_ids(
        [small_graph.SPY, small_graph.SCIENCE_FICTION]
    )
    assert list_ids(client.trending()) == list_ids([small_graph.SPY, small_graph.SCIENCE_FICTION])
    assert astuple(client.counts()) == (1, 4, 7, 1, 1, 2, 9, 4, 1, 7)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("night harbour", small_graph.HARBOUR),
        ("nig", small_graph.HARBOUR_2),
        ("harbour nig", small_graph.HARBOUR_2),
        ("espoinage", small_graph.SPY),
        ("spy fi", small_graph.SPY),
        ("movies", small_graph.MOVIES),
        ("the", small_graph.COURIER),
        ("CAFÉ", small_graph.COURIER),
        ("jerry:", small_graph.CARTOON),
        ("电影", small_graph.SCIENCE_FICTION),
        ("漂", small_graph.WANDERING),
        ("星海飘流记", small_graph.WANDERING),
    ],
)
def test_search_ranks_expected_node_first(client, text, expected):
    assert client.search(text)[0].id == expected.id


def test_search_filters_by_kind_and_treats_text_literally(client):
    assert list_ids(client.search("harbour", kinds=["event"])) == [small_graph.PREMIERE.id]
    assert client.search("*") == client.search("kind:concept") == client.search("zebra OR movies") == []


@settings(max_examples=60)
@given(
    st.text(
        st.sampled_from('+-&|!(){}[]^"~*?:\\/ #.1aé电\0\u3000<>=') | st.characters(codec="utf-8"), max_size=12
    )
)
@example("night " * 33)
@example("电影" * 100)
@example("q" * 200)
def test_text_is_never_parsed_as_query_syntax(client, text):
    assert len(client.search(text)) < len(client.attentions("entity"))
    assert client.topic(text) is None


def test_invalid_requests_raise_errors(client, tmp_path):
    with pytest.raises(AttentoError, match="1,000"):
        client.attentions("concept", first=1001)
    with pytest.raises(AttentoError, match="no kind"):
        client.attentions("thing")
    with pytest.raises(AttentoError, match="no workspace"), Attento(tmp_path / "none") as missing:
        missing.concept("movies")


def test_importing_package_does_not_import_neo4j():
    code = "import attento, sys; assert 'neo4j' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
