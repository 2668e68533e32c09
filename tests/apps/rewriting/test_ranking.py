import random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attento.apps.rewriting.application import RewritingApplication
from attento.config import Config
from attento.config.rewriting import RewritingConfig
from attento.corpus.click_graph import build_click_graph
from attento.errors import AttentoError
from attento.nlp.models import TextModels
from attento.ontology.records import Document
from tests.apps.array_names import read_array_names
from tests.apps.sample_ontology import CLICKS, build_corpus, build_sample_ontology


def write_index(directory, documents, clicks):
    corpus = build_corpus(documents, clicks)
    mined = SimpleNamespace(corpus=corpus, catalog=SimpleNamespace(graph=build_click_graph(corpus)))
    RewritingApplication().write_index(directory / "rewriting", None, mined, TextModels())
    return directory / "rewriting"


def retrieve_documents(path, query, **overrides):
    models = TextModels(Config(rewriting=RewritingConfig(**overrides)))
    return RewritingApplication().load_service(path, models).retrieve_documents(query)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return write_index(tmp_path_factory.mktemp("indexes"), build_sample_ontology()[0].documents, CLICKS)


@pytest.mark.parametrize(
    ("query", "expected", "top_document"),
    [
        ("cordless drill", None, "d2"),
        ("house with a balloon", None, "up"),
        ("night harbour ii", None, "harbour2"),
        ("vantri cipher", "vantry cipher", "cipher"),
        ("nightharbour", "night harbour", "harbour"),
        ("brantwel cordles", "brantwell cordless", "d1"),
        ("星海漂流", None, "whale"),
        ("trombone lessons", None, None),
        ("?!", None, None),
    ],
)
def test_a_query_finds_its_document(path, query, expected, top_document):
    actual, documents = retrieve_documents(path, query)
    assert (actual, next(iter(documents), None)) == (expected, top_document)


def test_the_index_contains_no_private_query_text(path):
    assert b"microfilm" in path.read_bytes()
    assert b"zarathorn" not in path.read_bytes()
    assert retrieve_documents(path, "wilhelmina zarathorn") == (None, {})


def test_a_long_query_is_rejected(path):
    with pytest.raises(AttentoError, match="1,000 characters"):
        retrieve_documents(path, "drill " * 200)


@settings(max_examples=50)
@given(
    st.lists(st.sampled_from(["drill", "night", "2", "cordles", "星海", "\ud83d"]) | st.text(), max_size=6)
)
def test_scores_are_in_order_and_in_range(path, words):
    scores = list(retrieve_documents(path, " ".join(words))[1].values())
    assert scores == sorted(scores, reverse=True)
    assert all(0 < score <= 1 for score in scores)


def test_the_ranker_learns_from_clicks(tmp_path):
    """Users click the short title, although the other title contains all of the query's words."""
    rng = random.Random(0)
    names = ["".join(rng.choices("bdgklmnprstvaeiou", k=8)) for _ in range(330)]
    documents = [Document(name + suffix, name + suffix) for name in names for suffix in ("", " film poster")]
    clicks = [(f"{name} film", name, 2, True) for name in names[1:]]
    _, ranked = retrieve_documents(write_index(tmp_path, documents, clicks), f"{names[0]} film")
    assert next(iter(ranked)) == names[0]


def test_a_log_with_no_documents_boosts_nothing(tmp_path):
    assert retrieve_documents(write_index(tmp_path, [], []), "drill") == (None, {})


def test_the_service_reads_min_top_score_from_the_config(path):
    assert retrieve_documents(path, "house with a balloon", min_top_score=1) == (None, {})


def test_stored_array_names_are_those_of_the_first_release(path):
    assert read_array_names(path) == {
        ".doc_ids", ".terms", ".weights", ".holders", ".titles", ".title_lengths", ".numbered", ".texts",
        ".runs", ".run_weights", ".title_runs", ".queries", ".whole", ".clicks", ".term_clicks",
        ".popularity",
    }  # fmt: skip
