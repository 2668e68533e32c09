from attento.api.curation import Curation
from attento.cypher.publisher import publish_ontology
from attento.ontology.records import Ontology
from tests.cypher.sample_graphs import get_node, make_concept, make_shop_ontology


def test_outcomes_are_read_from_graph_when_mirror_is_missing(graph):
    publish_ontology(graph, make_shop_ontology())
    curation = Curation(graph)
    curation.rename("drills", "Borers")
    curation.undo(curation.rename("tools", "Kit").id)
    reduced = Ontology([make_concept("tools", "Tools")])
    expected = publish_ontology(graph, reduced).corrections
    assert {correction.status for correction in expected} == {"dormant", "undone", "applied"}

    (graph.workspace.published / "corrections.json").unlink()
    assert publish_ontology(graph, reduced).corrections == expected
    publish_ontology(graph, make_shop_ontology())
    assert get_node(graph, "drills")["name"] == "Borers"
