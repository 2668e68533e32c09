import networkx as nx
import pytest

from attento.ontology.records import Kind
from tests.mining import list_children, list_is_a_pairs, list_names
from tests.news_fixtures import (
    CURFEWS,
    MERGER,
    STORM,
    get_events_by_title,
    get_involved_nodes,
    make_dated_documents,
    mine_news,
)


@pytest.fixture(scope="module")
def ontology(tmp_path_factory):
    directory = tmp_path_factory.mktemp("topics")
    countries = [f"{name},countries" for name in ("Portugal", "Kenya", "Chile", "Latvia", "Norway")]
    (directory / "entities.csv").write_text("\n".join(["name,concept", *countries]))
    return mine_news(
        directory, make_dated_documents(STORM, MERGER, CURFEWS), entities=[directory / "entities.csv"]
    )


def get_event_names(ontology, story):
    return {get_events_by_title(ontology)[title].name for _, title in story}


def test_subjects_are_generalized_to_their_concept_and_a_negated_event_is_excluded(ontology):
    assert list_children(ontology, "Countries impose curfews") == get_event_names(ontology, CURFEWS[:4])
    topic = list_names(ontology, Kind.TOPIC)["Countries impose curfews"]
    assert get_involved_nodes(ontology, topic) == {("entity", "countries"), ("trigger", "impose")}


def test_dropping_the_subject_gives_a_broader_topic(ontology):
    assert ("Countries impose curfews", "Curfews imposed") in list_is_a_pairs(ontology)


def test_an_ongoing_story_contains_its_events(ontology):
    assert list_children(ontology, "Hurricane Odile") == get_event_names(ontology, STORM)


def test_a_pattern_with_few_articles_makes_no_topic(ontology):
    assert set(list_names(ontology, Kind.TOPIC)) == {
        "Countries impose curfews",
        "Curfews imposed",
        "Hurricane Odile",
    }


def test_is_a_edges_are_acyclic(ontology):
    edges = [(edge.source, edge.target) for edge in ontology.edges if edge.type == "IS_A"]
    assert nx.is_directed_acyclic_graph(nx.DiGraph(edges))
