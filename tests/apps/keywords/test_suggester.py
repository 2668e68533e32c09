import json
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from attento import Attento, AttentoError
from attento.api.curation import Curation
from attento.apps.keywords.application import KeywordApplication
from attento.apps.keywords.obviousness import is_obvious
from attento.cli.app import app
from attento.config import Config
from attento.config.keywords import KeywordConfig
from attento.cypher.publisher import publish_ontology
from attento.graphql.service import execute_once
from attento.nlp.models import TextModels
from attento.nlp.terms import tokenize
from tests.apps.array_names import read_array_names
from tests.miners.entities.logs import SHOP, make_click_rows, mine_entities


@pytest.fixture(scope="module")
def client(module_graph):
    private = make_click_rows({"wilhelmina cordless drill": SHOP["cordless drill"][:1]}, user_count=1)
    log = mine_entities(make_click_rows(SHOP | {"okker charger drill": SHOP["hammer drill"][1:]}) + private)
    published = publish_ontology(module_graph, log.tables)
    mined = SimpleNamespace(
        catalog=log.prepared.catalog,
        navigational_queries=log.prepared.navigational_queries,
        ontology=log.tables,
    )
    path = module_graph.workspace.indexes / "keywords"
    KeywordApplication().write_index(path, published.ontology, mined, TextModels())
    with Attento() as client:
        yield client


@pytest.fixture
def curation(client, module_graph):
    curation = Curation(module_graph)
    initial_count = len(curation.corrections())
    yield curation
    for correction in reversed(curation.corrections()[initial_count:]):
        curation.undo(correction.id)


def suggest_texts(client, seed):
    return [keyword.text for keyword in client.suggest_keywords(seed)]


@pytest.mark.parametrize(
    ("keyword", "seed", "obvious"),
    [
        ("Okker Cordless Drills", "cordless drill", True),
        ("spiderman toys", "Spider-Man", True),
        ("oak floors", "flooring", True),
        ("省油的汽车", "汽车", True),
        ("hammer drills", "cordless drill", False),
        ("carpets", "car", False),
    ],
)
def test_a_keyword_is_obvious_if_it_contains_the_seed(keyword, seed, obvious):
    assert is_obvious(tokenize(keyword), tokenize(seed)) is obvious


def test_suggestions_are_related_correctly_spelled_public_and_sorted(client):
    keywords = client.suggest_keywords("Cordless Drills")
    assert ("hammer drills", True) in [(keyword.text, keyword.non_obvious) for keyword in keywords]
    assert keywords == sorted(keywords, key=lambda keyword: -keyword.score)
    joined_texts = " | ".join(keyword.text for keyword in keywords).lower()
    assert not any(word in joined_texts for word in ("hose", "lamp", "hamer", "wilhelmina"))
    assert client.suggest_keywords("cordless drill", first=1, offset=1) == keywords[1:2]


@pytest.mark.parametrize("seed", ["buy cheap cordles drill", "compact drill", "12-volt drill"])
def test_a_seed_need_not_be_in_the_log(client, seed):
    assert "hammer drills" in suggest_texts(client, seed)


@pytest.mark.parametrize("seed", ["", " ?! ", "trampoline", "violin lessons", '") RETURN 1 //', "钢琴"])
def test_a_seed_with_no_matches_has_no_suggestions(client, seed):
    assert suggest_texts(client, seed) == []


def test_a_long_seed_is_rejected(client):
    with pytest.raises(AttentoError, match="500 characters"):
        client.suggest_keywords("drill " * 100)


def test_corrections_apply_without_a_build(client, curation):
    assert {"hammer drills", "okker charger drill"} <= set(suggest_texts(client, "cordless drill"))
    curation.block("charger")
    curation.rename("hammer drills", "percussion drills")
    assert not {"hammer drills", "okker charger drill"} & set(suggest_texts(client, "cordless drill"))
    assert "percussion drills" in suggest_texts(client, "cordless drill")
    assert "cordless drills" in suggest_texts(client, "percussion drills")
    curation.reject("percussion drills")
    assert not {"hammer drills", "percussion drills"} & set(suggest_texts(client, "cordless drill"))


def test_graphql_and_the_command_match_the_python_api(client):
    expected = [
        {"text": keyword.text, "score": keyword.score, "nonObvious": keyword.non_obvious}
        for keyword in client.suggest_keywords("cordless drill", first=2)
    ]
    query = '{ suggestKeywords(seed: "cordless drill", first: 2) { text score nonObvious } }'
    assert execute_once(client, query, {}) == {"data": {"suggestKeywords": expected}}
    result = CliRunner().invoke(app, ["keywords", "cordless drill", "--first", "2"], catch_exceptions=False)
    assert json.loads(result.stdout) == {"seed": "cordless drill", "keywords": expected}
    assert len(expected) == 2


def test_the_service_reads_min_score_from_the_config(client, module_graph):
    models = TextModels(Config(keywords=KeywordConfig(min_score=1)))
    suggester = KeywordApplication().load_service(module_graph.workspace.indexes / "keywords", models)
    assert suggest_texts(client, "cordless drill")
    assert suggester.suggest_keywords(client.reader, "cordless drill", 20) == []


def test_stored_array_names_are_those_of_the_first_release(client, module_graph):
    assert read_array_names(module_graph.workspace.indexes / "keywords") == {
        "texts", "nodes", "items", "heads", "worth", "products", "targets", "keywords", "lengths",
        "neighbours", "related", "holders", "terms", "seeds", "seed_rows",
    }  # fmt: skip
