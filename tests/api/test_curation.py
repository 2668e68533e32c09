import contextlib
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attento.api.curation import Curation
from attento.cypher.publisher import apply_pending_corrections, publish_ontology
from attento.cypher.writer import Changes
from attento.errors import AttentoError
from attento.ontology.records import Ontology
from tests.cypher.sample_graphs import (
    dump_content,
    get_node,
    get_parents,
    make_concept,
    make_is_a,
    make_shop_ontology,
)


@pytest.fixture
def curation(graph):
    publish_ontology(graph, make_shop_ontology())
    return Curation(graph)


def test_corrections_apply_immediately_survive_builds_and_can_be_undone(graph, curation):
    mined = dump_content(graph)
    corrections = [
        curation.rename("TOOLS", '工具 <b>"x"'),
        curation.merge("power drivers", "drill"),
        curation.reject("borer"),
        curation.add_edge("twist", "tools"),
        curation.approve_edge("drills", "tools"),
        curation.add_edge("007", "tools", "tagged"),
        curation.remove_edge("008", "twist", "TAGGED"),
        curation.block("Drill"),
        curation.approve("twist"),
    ]
    assert {correction.status for correction in corrections} == {"applied"}
    assert (get_node(graph, "tools")["name"], get_node(graph, "tools")["aliases"]) == (
        '工具 <b>"x"',
        ["Tools"],
    )
    assert (get_node(graph, "drills")["aliases"], get_node(graph, "drills")["weight"]) == (
        ["power drivers"],
        7,
    )
    assert get_node(graph, "drivers")["successor"] == "drills"
    assert get_node(graph, "borer") is None
    assert get_parents(graph, "twist") == ["drills", "tools"]
    assert get_node(graph, "twist")["approved"]
    for _ in range(2):
        assert publish_ontology(graph, make_shop_ontology()).changes == Changes()
    for correction in corrections:
        curation.undo(correction.id)
    assert dump_content(graph) == mined


def test_invalid_corrections_report_reason_and_change_nothing(graph, curation):
    graph.write("MATCH (a {id: 'drivers'}), (b {id: 'drills'}) CREATE (a)-[:IS_A]->(b)")
    before = dump_content(graph)
    for attempt, reason in [
        (lambda: curation.add_edge("tools", "drills"), 'cycle with "drills" isA "Tools"'),
        (lambda: curation.add_edge("drills", "drivers"), "cycle"),
        (lambda: curation.merge("drivers", "tools"), "cycle"),
        (lambda: curation.merge("borer", "tools"), "kinds differ"),
        (lambda: curation.add_edge("tools", "borer"), "from Concept to Entity"),
        (lambda: curation.add_edge("borer", "twist", "LIKES"), "no type"),
        (lambda: curation.remove_edge("drivers", "drills"), "drawn by hand"),
        (lambda: curation.remove_edge("borer", "tools"), "no IS_A edge"),
        (lambda: curation.rename("drills", "tools"), "merge the two"),
        (lambda: curation.rename("drills", " "), "printable"),
        (lambda: curation.reject('no "such\\'), "no node"),
        (lambda: curation.reject("007"), "no node"),
        (lambda: curation.reject("attento:build"), "no node"),
        (lambda: curation.undo("nothing"), "no correction"),
    ]:
        with pytest.raises(AttentoError, match=reason):
            attempt()
    assert dump_content(graph) == before


def test_homonyms_require_an_id(graph):
    publish_ontology(graph, Ontology([make_concept("a", "Jaguar"), make_concept("b", "jaguar")]))
    with pytest.raises(AttentoError, match="names 2 nodes"):
        Curation(graph).reject("jaguar")


def test_malformed_record_from_cypher_is_rejected(graph, curation):
    graph.write("CREATE (:Attento:Correction {action: 'explode', subject: [1], time: 'noon'})")
    graph.write("CREATE (:Correction {action: 'reject', subject: 'tools'})")
    apply_pending_corrections(graph)
    (record,) = curation.corrections()
    assert (record.status, '"explode" is no action' in record.reason) == ("refused", True)
    assert get_node(graph, "tools")


def test_corrections_survive_database_loss_and_round_trip_as_text(graph, curation, tmp_path):
    curation.rename("drills", "钻")
    curation.undo(curation.reject("tools").id)
    curation.merge("drivers", "drills")
    corrected, text = dump_content(graph), curation.export()
    assert len(text.splitlines()) == 3

    graph.write("MATCH (n) DETACH DELETE n")
    publish_ontology(graph, make_shop_ontology())
    assert (dump_content(graph), curation.export()) == (corrected, text)

    graph.write("MATCH (n) DETACH DELETE n")
    (graph.workspace.published / "corrections.json").unlink()
    (tmp_path / "exported.jsonl").write_text(text, "utf-16", newline="\r\n")
    assert [correction.status for correction in curation.load(tmp_path / "exported.jsonl")] == ["pending"] * 2
    publish_ontology(graph, make_shop_ontology())
    assert [correction.status for correction in curation.load(tmp_path / "exported.jsonl")] == ["applied"] * 2
    assert (dump_content(graph), curation.export()) == (corrected, text)


def test_incremental_corrections_equal_full_build(graph):
    ids = "abcdefg"
    mined = Ontology(
        [make_concept(id, id, f"also {id}") for id in ids],
        [replace(make_is_a(a, b), score=ord(a) / 200) for a, b in ("ab", "bc", "cd", "ec", "fe", "gd")],
    )
    curation, nodes = Curation(graph), st.sampled_from(ids)
    steps = st.one_of(
        st.tuples(st.sampled_from(["merge", "add_edge", "remove_edge", "rename"]), nodes, nodes),
        st.tuples(st.sampled_from(["reject", "approve", "block", "undo"]), nodes),
    )

    @settings(max_examples=12)
    @given(st.lists(steps, min_size=4, max_size=6))
    def check_steps(steps):
        graph.write("MATCH (c:Correction) DELETE c")
        (graph.workspace.published / "corrections.json").unlink(missing_ok=True)
        publish_ontology(graph, mined)
        corrections = []
        for action, *arguments in steps:
            if action == "undo" and corrections:
                arguments = [corrections.pop(0).id]
            with contextlib.suppress(AttentoError):
                corrections.append(getattr(curation, action)(*arguments))
        incremental = dump_content(graph)
        assert not graph.read("MATCH (n)-[:IS_A*]->(n) RETURN n")
        assert publish_ontology(graph, mined).changes == Changes()
        assert dump_content(graph) == incremental

    check_steps()
