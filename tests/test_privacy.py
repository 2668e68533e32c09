"""Secrets are planted in the sample log, which is mined and indexed without a database."""

import csv
import json

import pytest

from attento import sample
from attento.apps.application import APPLICATIONS
from attento.corpus.click_graph import build_click_graph
from attento.corpus.loading import load_corpus
from attento.corpus.shared_phrases import SharedPhrases
from attento.ontology.records import Ontology
from attento.pipeline import mine_ontology
from tests.mining import MODELS, list_names, mine_test_concepts, prepare_corpus

SITE = "https://shop.example"
CLINIC, LAWYER = f"{SITE}/guides/clinic", f"{SITE}/guides/lawyer"
PLANTED_ROWS = [
    ("03-01 10:00", "", "zorvath debt", f"{SITE}/l.html?_kw=zorvath+debt", "zorvath debt for sale"),
    ("03-01 11:00", "", "quillane arrest", f"{SITE}/s/quillane-arrest", ""),
    ("03-01 12:00", "", "password", f"{SITE}/reset/7c1e9b44d0a2f6e3", "Choose a new password"),
    ("03-01 13:00", "", "my order", f"{SITE}/o/1", "Order for Ilse Brandywick 9 Fir St 212-555-0188"),
    ("03-01 23:59", "", "best drumlow tents", CLINIC, "Night Clinic"),
    ("03-02 00:00", "", "best drumlow tents", CLINIC, "Night Clinic"),
    ("03-03 10:00", "s1", "Vexley Harbour floods", CLINIC, "Night Clinic"),
    ("03-09 10:00", "s2", "Vexley Harbour floods", CLINIC, "Night Clinic"),
    ("03-04 10:00", "", "marta oyelaran asthma", CLINIC, "Night Clinic"),
    ("03-05 10:00", "", "oyelaran", LAWYER, "Family Lawyer"),
    *(("03-06 10:00", "", f"pellingrove {word}", LAWYER, "Family Lawyer") for word in "abcdefg"),
]
ARTICLE = {"id": "a1", "title": "Town notes", "text": "Marta won. Mr Oyelaran left. Asthma is on the rise."}
SECRETS = ["zorvath", "quillane", "7c1e9b44", "brandywick", "555-0188", "drumlow", "vexley", "pellingrove"]
SECRETS += ["marta oyelaran", "oyelaran asthma"]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    directory = tmp_path_factory.mktemp("privacy")
    with (directory / "log.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["time", "session", "query", "url", "title", "user"])
        writer.writerows([f"2026-{time}", *cells, ""] for time, *cells in PLANTED_ROWS)
    (directory / "articles.jsonl").write_text(json.dumps(ARTICLE))
    corpus = load_corpus([*sample.FILES, directory / "log.csv"], documents=[directory / "articles.jsonl"])
    mined, warnings = mine_ontology(corpus, MODELS)
    ontology = Ontology(mined.ontology.nodes, mined.ontology.edges, mined.ontology.documents)
    (directory / "indexes").mkdir()
    for application in APPLICATIONS:
        application.write_index(directory / "indexes" / application.name, ontology, mined, MODELS)
    return ontology, warnings, directory / "indexes"


def test_no_secret_is_in_the_graph_or_an_index(build):
    ontology, warnings, index_directory = build
    contents = {path.name: path.read_bytes().lower() for path in index_directory.iterdir()}
    contents["graph"] = repr([ontology.nodes, ontology.edges, ontology.documents, warnings]).lower().encode()
    assert b"night clinic" in contents["graph"]
    assert b"clinic" in contents["rewriting"]
    leaks = [
        (name, text) for name, content in contents.items() for text in SECRETS if text.encode() in content
    ]
    assert leaks == []


@pytest.mark.parametrize("word", ["drumlow", "vexley", "oyelaran", "asthma", "pellingrove"])
def test_rare_word_does_not_retrieve_the_clicked_page(build, word):
    rewriter = APPLICATIONS["rewriting"].load_service(build[2] / "rewriting", MODELS)
    assert CLINIC in rewriter.retrieve_documents("night clinic")[1]
    assert not {CLINIC, LAWYER} & rewriter.retrieve_documents(word)[1].keys()


@pytest.mark.parametrize(("users", "expected"), [("abcde", True), ("aaaab", False), ("     ", True)])
def test_phrase_is_shared_by_queries_of_different_senders(tmp_path, users, expected):
    rows = [f"{user},heist movies {word}\n" for user, word in zip(users, "vwxyz", strict=True)]
    (tmp_path / "log.csv").write_text("user,query\n" + "".join(rows))
    graph = build_click_graph(load_corpus([tmp_path / "log.csv"]))
    assert not any(graph.is_publishable)
    assert SharedPhrases(graph).is_shared(["heist", "movie"]) is expected
    assert ("heist movie" in SharedPhrases(graph).find_ngrams()) is expected


def test_shared_phrase_names_a_concept_without_its_queries(tmp_path):
    queries = [f"{prefix} electric cars" for prefix in ("best", "top", "top 10", "list of", "the best")]
    rows = [f"{query},2\n" for query in [*queries, "best drumlow cars"]]
    (tmp_path / "log.csv").write_text("query,clicks\n" + "".join(rows))
    concepts = list_names(mine_test_concepts(prepare_corpus(load_corpus([tmp_path / "log.csv"]))))
    assert {name: node.aliases for name, node in concepts.items()} == {"electric cars": ()}
