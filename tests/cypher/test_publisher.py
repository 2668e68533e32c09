from hashlib import blake2b

import polars as pl
import pytest

from attento.api.curation import Curation
from attento.cypher import publisher
from attento.cypher.publisher import publish_ontology
from attento.cypher.snapshot import Snapshot
from attento.errors import AttentoError
from attento.ontology.records import Document, Ontology
from tests.cypher.sample_graphs import (
    dump_content,
    get_node,
    get_parents,
    make_concept,
    make_entity,
    make_is_a,
    make_self_tag,
    make_shop_ontology,
)

TOOLS = make_concept("tools")


def make_item_ontology(id, *documents, name="Borer"):
    return Ontology(
        [make_entity(id, name), TOOLS],
        [make_self_tag(d, id) for d in documents],
        [Document(d, name) for d in documents],
    )


def test_id_redirects_when_item_gains_variant_with_lower_id(graph):
    publish_ontology(graph, make_item_ontology("e5", "5"))
    Curation(graph).rename("e5", "The Borer")
    publish_ontology(graph, make_item_ontology("e3", "3", "5"))
    publish_ontology(graph, make_item_ontology("e1", "1", "3"))
    assert get_node(graph, "e5")["successor"] == get_node(graph, "e3")["successor"] == "e1"
    assert get_node(graph, "e5").labels == {"Attento"}
    assert get_node(graph, "e1")["name"] == "The Borer"
    publish_ontology(graph, make_item_ontology("e5", "5"))
    assert get_node(graph, "e5").labels == {"Attento", "Entity"}
    assert get_node(graph, "e5")["successor"] is None


def test_homonym_is_not_a_redirect_target(graph):
    publish_ontology(graph, make_item_ontology("e5", "5"))
    publish_ontology(graph, make_item_ontology("e9", "9"))
    assert get_node(graph, "e5") is None


def test_rejection_does_not_transfer_to_merge_target(graph):
    publish_ontology(
        graph,
        Ontology([make_concept("a", "drils"), make_concept("b", "drills"), make_concept("c", "borers")]),
    )
    curation = Curation(graph)
    curation.reject("a")
    curation.rename("c", "Borers!")
    for _ in range(2):
        published = publish_ontology(graph, Ontology([make_concept("b", "drills", "drils", "borers"), TOOLS]))
        assert (get_node(graph, "b")["name"], get_node(graph, "b")["aliases"]) == ("drills", ["borers"])
        assert [correction.status for correction in published.corrections] == ["applied", "dormant"]
    curation.merge("b", "tools")
    assert get_node(graph, "c")["successor"] == "tools"


def test_approvals_and_blocks_apply_to_later_builds(graph):
    publish_ontology(graph, make_shop_ontology())
    curation = Curation(graph)
    curation.approve("drills")
    curation.approve_edge("drills", "tools")
    curation.block("free stuff")
    publish_ontology(graph, Ontology([TOOLS, make_concept("free", "Free-Stuff")]))
    assert get_parents(graph, "drills") == ["tools"]
    assert get_node(graph, "free") is None


def test_mined_edges_that_form_cycle_with_curated_edges_are_removed(graph):
    nodes = [make_concept(id) for id in "abcde"]
    publish_ontology(graph, Ontology(nodes))
    Curation(graph).add_edge("a", "b")
    graph.write("MATCH (d {id: 'd'}), (e {id: 'e'}) CREATE (d)-[:IS_A]->(e)")
    publish_ontology(
        graph, Ontology(nodes, [make_is_a("b", "c", 0.9), make_is_a("c", "a", 0.2), make_is_a("e", "d")])
    )
    assert [get_parents(graph, id) for id in "abcde"] == [["b"], ["c"], [], ["e"], []]


def test_empty_ontology_leaves_graph_unchanged(graph):
    publish_ontology(graph, make_shop_ontology())
    before = dump_content(graph)
    with pytest.raises(AttentoError, match="left as it was"):
        publish_ontology(graph, Ontology())
    assert dump_content(graph) == before


def test_correction_stays_pending_after_interrupted_build(graph, monkeypatch):
    publish_ontology(graph, make_item_ontology("e5", "5"))
    with monkeypatch.context() as patch:
        patch.setattr(publisher, "sync_graph", lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            publish_ontology(graph, make_item_ontology("e3", "3", "5"))
    assert Curation(graph).rename("e5", "New").status == "pending"
    publish_ontology(graph, make_item_ontology("e3", "3", "5"))
    assert get_node(graph, "e3")["name"] == "New"


def test_retired_names_are_stored_as_hashes_and_still_redirect(graph):
    publish_ontology(graph, Ontology([make_concept("a", "augers"), TOOLS]))
    publish_ontology(graph, Ontology([TOOLS]))
    former = pl.read_parquet(graph.workspace.published / "former.parquet")
    assert former["keys"].to_list() == [["\0" + blake2b(b"augers", digest_size=8).hexdigest()]]
    publish_ontology(graph, Ontology([make_concept("b", "drills", "augers"), TOOLS]))
    assert get_node(graph, "a")["successor"] == "b"


def test_lost_snapshot_deletes_nothing_from_the_graph(graph):
    publish_ontology(graph, make_item_ontology("e5", "5"))
    ontology = make_item_ontology("e3", "3", "5")
    publish_ontology(graph, ontology)
    before = dump_content(graph)
    (graph.workspace.published / "edges.parquet").unlink()
    assert not Snapshot(graph.workspace.published).is_published
    for path in graph.workspace.published.glob("*.parquet"):
        path.unlink()
    with pytest.raises(AttentoError, match="Nothing was mined"):
        publish_ontology(graph, Ontology())
    publish_ontology(graph, ontology)
    assert dump_content(graph) == before
    assert get_node(graph, "e5")["successor"] == "e3"
