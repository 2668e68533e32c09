"""Mining recovers the concepts planted in a small synthetic log with typos, hubs and noise clicks."""

import json
from pathlib import Path

import pytest

from attento.corpus.loading import load_corpus
from attento.nlp.models import TextModels
from attento.ontology.records import EdgeType, Kind
from attento.pipeline import mine_ontology
from tests.mining import list_names


@pytest.fixture(scope="module")
def write_log():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
        from synthetic_log import write_log
    return write_log


@pytest.fixture(scope="module")
def planted_and_mined(write_log, tmp_path_factory):
    directory = tmp_path_factory.mktemp("planted")
    mined, _ = mine_ontology(load_corpus(write_log(directory, 20_000, seed=3)), TextModels())
    return json.loads((directory / "_planted.json").read_text()), mined.ontology


def test_log_is_deterministic_per_seed_and_its_tail_grows_with_size(write_log, tmp_path):
    def generate_rows(clicks, seed):
        return write_log(tmp_path, clicks, ["shop"], seed)[0].read_text().splitlines()[1:]

    small = generate_rows(5_000, 1)
    assert len(small) == 5_000
    assert generate_rows(5_000, 1) == small != generate_rows(5_000, 2)
    for column in (2, 4):
        small_values, large_values = (
            {row.split(",")[column] for row in rows} for rows in (small, generate_rows(20_000, 1))
        )
        assert len(large_values) > 2 * len(small_values)


@pytest.mark.parametrize("site", ["shop", "web"])
def test_planted_concepts_are_mined(planted_and_mined, site):
    planted, ontology = planted_and_mined
    concepts = planted[site]["concepts"].keys()
    assert len(concepts & list_names(ontology).keys()) >= 0.9 * len(concepts)


def test_noise_clicks_create_no_is_a_edges(planted_and_mined):
    planted, ontology = planted_and_mined
    names = {node.id: node.name for node in ontology.nodes}
    concepts_by_member = {
        name: concept for concept, members in planted["web"]["concepts"].items() for name in members
    }
    edges = [edge for edge in ontology.edges if edge.type is EdgeType.IS_A and "its pages" in edge.evidence]
    is_correct = [
        set(names[edge.target].split()) <= set(concepts_by_member.get(names[edge.source], "").split())
        for edge in edges
    ]
    assert len(is_correct) > 50
    assert sum(is_correct) >= 0.97 * len(is_correct)


def test_misspelled_list_word_is_not_a_modifier(planted_and_mined):
    first_words = {name.split()[0] for name in list_names(planted_and_mined[1], Kind.CONCEPT)}
    assert first_words.isdisjoint({"bet", "bes", "est", "op", "tp", "tops", "god"})
