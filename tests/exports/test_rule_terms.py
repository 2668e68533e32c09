from types import SimpleNamespace

from attento.exports.rule_terms import AliasIndex
from attento.ontology.records import Kind, Node


def test_high_frequency_words_and_extra_stop_words_are_not_synonyms():
    spellings = {"United States": ("US", "USA"), "oak desks": ("are oak desk", "desk in oak")}
    nodes = [
        Node(name, Kind.CONCEPT, name, aliases, spellings=aliases) for name, aliases in spellings.items()
    ]
    graph = SimpleNamespace(stream_nodes=lambda *_: nodes)
    assert list(AliasIndex(graph).generate_synonym_sets()) == [
        ("united states", "usa"),
        ("oak desks", "desk in oak"),
    ]
