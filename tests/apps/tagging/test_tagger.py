import pickle
import random
from datetime import date
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attento.apps.graph_view import MinedGraphView
from attento.apps.tagging.application import TaggingApplication
from attento.apps.tagging.index_builder import tag_stored_documents
from attento.apps.tagging.records import DocumentInput
from attento.config import Config
from attento.config.tagging import TaggingConfig
from attento.nlp.models import TextModels
from attento.ontology.records import Document, Edge, EdgeType, Kind, Node, Role
from attento.ontology.tables import OntologyTables
from attento.sources.profile import SOURCE_PROFILES
from tests.apps.sample_ontology import FILMS, build_sample_ontology, compute_id

APPLICATION = TaggingApplication()


def build_tagger(tables, profiles, directory, serving_config=None):
    """Return the result of the tagging stage, and a function that tags documents from the written index."""
    models, path = TextModels(), directory / "tagging"
    result = tag_stored_documents(tables, profiles, models, models.config.tagging)
    APPLICATION.write_index(path, tables, SimpleNamespace(tagging_index=result.index), models)
    tagger = APPLICATION.load_service(path, TextModels(serving_config or Config()))
    # Ray pickles the tagger for its workers.
    tagger, graph = pickle.loads(pickle.dumps(tagger)), MinedGraphView(tables)
    return result, lambda *documents: tagger.tag_documents(documents, graph)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return build_tagger(*build_sample_ontology(), tmp_path_factory.mktemp("indexes"))


@pytest.fixture
def get_names(sample):
    def get_tag_names(node_type, title, text=None, **fields):
        (tags,) = sample[1](DocumentInput(title=title, text=text, **fields))
        return [tag.node.name for tag in tags if tag.node.kind is node_type]

    return get_tag_names


@pytest.mark.parametrize(
    ("title", "text", "entities"),
    [
        ("Prices Go Up", "Shoppers pay more for bread. Up to a third of them cut back.", []),
        ("Up", None, []),
        ("Why we cried", "In Up, a widower floats his cottage away on balloons.", ["Up"]),
        ("A weekend in", "We saw the film Up on Sunday.", ["Up"]),
        ("A Halo Around the Moon", "Ice crystals bend the light.", []),
        ("Halo is back", "The armoured soldier meets the alien covenant again.", ["Halo"]),
        ("Halo seen above alien ship", None, []),
        ("UP fares rise", "A widower floats his cottage away on balloons.", []),
        ("Maria Valmora opens a bakery", None, []),
        ("New Valmora Elects a Mayor", None, []),
        ("What to plant in May", "Sow beans in May, once the frost is over.", []),
        ("May loses the budget vote", "Parliament rejects the prime minister.", ["Odile May"]),
        ("Night Harbour 2 is a delight", None, ["Night Harbour 2"]),
        ("Night Harbour 7 is announced", None, []),
        ("我们都爱看《星海漂流记》", None, ["星海漂流记"]),
    ],
)
def test_name_is_linked_only_with_supporting_context(get_names, title, text, entities):
    assert get_names(Kind.ENTITY, title, text) == entities


@pytest.mark.parametrize("film", ["orchard", "remake"])
def test_text_disambiguates_homonyms(sample, film):
    (tags,) = sample[1](DocumentInput(None, *FILMS[film]))
    assert [tag.node.id for tag in tags if tag.node.kind is Kind.ENTITY] == [compute_id(Kind.ENTITY, film)]


def test_a_concept_is_tagged_though_its_words_are_absent(sample):
    (tags,) = sample[1](
        DocumentInput(title="Night Harbour and The Vantry Cipher", text="Both end at an embassy.")
    )
    (concept,) = (tag for tag in tags if tag.node.kind is Kind.CONCEPT)
    assert concept.node.name == "spy films"
    assert "Night Harbour" in concept.reason


def test_context_words_imply_a_concept_where_no_entity_is_known(get_names):
    assert get_names(
        Kind.CONCEPT, "Cold Relay", "A spy and an agent flee the embassy with stolen codes."
    ) == ["spy films"]
    assert get_names(Kind.CONCEPT, "Plum Season", "A baker falls in love.") == []


@pytest.mark.parametrize(
    ("title", "concepts"),
    [
        ("Tessik 12-Volt Cordless Hammer Drill in Blue", ["cordless drills"]),
        ("Tessik Cobalt Drill Bit for Cordless Drills", ["drill bits"]),
        ("Tessik Cordless Drill Holster", []),
        ("How to choose a cordless drill", ["cordless drills"]),
    ],
)
def test_product_type_follows_the_head_noun(get_names, title, concepts):
    assert get_names(Kind.CONCEPT, title) == concepts


def test_paraphrased_article_gets_its_event_and_topic(get_names):
    title = "River bursts its banks and Storm Ingrid floods Valmora"
    assert get_names(Kind.EVENT, title) == ["Storm Ingrid floods Valmora"]
    assert get_names(Kind.TOPIC, title) == ["Storm Ingrid floods"]


def test_different_location_number_or_date_is_a_different_event(get_names):
    assert not get_names(
        Kind.EVENT, "Storm Petra floods the old town of Kessing as the river bursts its banks."
    )
    assert not get_names(Kind.EVENT, "Rescue crews evacuate 90 residents from Valmora after the floods.")
    assert not get_names(Kind.EVENT, "Storm Ingrid floods Valmora old town", published=date(2032, 3, 3))


def test_category_is_declared_or_predicted(get_names):
    assert get_names(Kind.CATEGORY, "Anything", category="home>TOOLS > Saws") == ["Tools"]
    assert get_names(Kind.CATEGORY, "Okker Cordless Masonry Drill") == ["Tools"]
    assert get_names(Kind.CATEGORY, "Sonnets of the baroque") == []


def test_stored_documents_get_mentions_without_duplicates(sample):
    pairs = [(edge.source, edge.target) for edge in sample[0].edges]
    assert {
        ("r2", compute_id(Kind.ENTITY, "Valmora")),
        ("r2", compute_id(Kind.TOPIC, "Storm Ingrid floods")),
    } <= set(pairs)
    assert {edge.role for edge in sample[0].edges} == {Role.MENTION}
    assert len(pairs) == len(set(pairs))
    assert ("orchard", compute_id(Kind.ENTITY, "remake")) not in pairs
    assert not any(source == "d1" for source, _ in pairs)


FRAGMENTS = st.lists(
    st.sampled_from(["Up", "Valmora", "spy", "Drill", ". ", "星海", "\ud83d", '"']) | st.text()
)


@settings(max_examples=40)
@given(title=FRAGMENTS.map(" ".join), text=FRAGMENTS.map(" ".join))
def test_tags_are_valid_and_independent_of_the_batch(sample, title, text):
    document = DocumentInput(title=title, text=text, category=title)
    (alone,), (_, batched) = sample[1](document), sample[1](DocumentInput(None, *FILMS["cipher"]), document)
    assert [tag.node for tag in alone] == [tag.node for tag in batched]
    assert all(0 < tag.score <= 1 and tag.reason for tag in alone)
    assert [tag.score for tag in alone] == sorted((tag.score for tag in alone), reverse=True)


@pytest.mark.parametrize("nodes", [[], [Node("concept-1", Kind.CONCEPT, "garden sheds")]])
def test_a_graph_with_no_documents_tags_by_name(tmp_path, nodes):
    _, tag_documents = build_tagger(OntologyTables(nodes=nodes), [], tmp_path)
    (tags,) = tag_documents(DocumentInput(title="Why garden sheds leak"))
    assert [tag.node for tag in tags] == nodes


def test_event_matcher_is_trained_on_the_stored_articles(tmp_path):
    rng, nodes, edges, documents = random.Random(0), [], [], []
    predicates = [
        "opens a new bridge over the river",
        "closes its schools after heavy snow",
        "elects a young mayor",
    ]
    towns = ["".join(rng.choices("bdgklmnprstvaeiou", k=7)).title() for _ in range(100)]
    for row in range(300):
        name = f"{towns[row // 3]} {predicates[row % 3]}"
        nodes.append(Node(f"event-{row}", Kind.EVENT, name))
        for title in (f"The town of {name}.", f"Officials say that {name} today.")[: 1 + row % 2]:
            documents.append(Document(title, title))
            edges.append(Edge(title, EdgeType.TAGGED, f"event-{row}", 1.0, "report", Role.SELF))
    result, tag_documents = build_tagger(
        OntologyTables(nodes, edges, documents), [SOURCE_PROFILES["web"]] * len(documents), tmp_path
    )
    assert result.index.events.event_matcher
    same, other = tag_documents(
        *(DocumentInput(title=f"{town} opens new bridge over river") for town in (towns[1], "Quay"))
    )
    assert [tag.node.id for tag in same] == ["event-3"]
    assert other == []


def test_negation_or_different_location_is_a_different_event(get_names):
    template = "Storm Ingrid {} the old town of {} as the river bursts its banks."
    assert get_names(Kind.EVENT, template.format("floods", "Valmora")) == ["Storm Ingrid floods Valmora"]
    assert get_names(Kind.EVENT, template.format("does not flood", "Valmora")) == []
    assert get_names(Kind.EVENT, template.format("floods", "Eastmere")) == []


def test_text_similar_to_no_category_gets_none(get_names):
    assert get_names(Kind.CATEGORY, "Eleven minutes of exercise a day is enough") == []


def test_serving_uses_the_stored_encoder_and_the_current_thresholds(tmp_path, get_names):
    config = Config(encoder="unregistered", tagging=TaggingConfig(min_event_probability=1))
    _, tag_documents = build_tagger(*build_sample_ontology(), tmp_path, config)
    title = "River bursts its banks and Storm Ingrid floods Valmora"
    (tags,) = tag_documents(DocumentInput(title=title))
    assert get_names(Kind.EVENT, title)
    assert Kind.EVENT not in {tag.node.kind for tag in tags}
    assert "Valmora" in {tag.node.name for tag in tags}
