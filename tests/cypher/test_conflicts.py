"""Enterprise's constraint types are given as rows of SHOW CONSTRAINTS; test_preflight.py uses a server."""

from datetime import date

import pytest

from attento.api.curation import Curation
from attento.cypher.conflicts import find_schema_conflicts
from attento.cypher.publisher import publish_ontology
from attento.cypher.written_elements import WRITTEN_ELEMENTS
from attento.ontology.records import Document, Kind, Node, Ontology
from tests.cypher.sample_graphs import make_entity, make_self_tag, make_shop_ontology


def make_constraint(type_, label, *properties, **columns):
    return {
        "name": "mine",
        "type": type_,
        "entityType": "RELATIONSHIP" if type_.startswith("RELATIONSHIP") else "NODE",
        "labelsOrTypes": [label],
        "properties": list(properties) or None,
        **columns,
    }


@pytest.mark.parametrize(
    ("constraint", "cause"),
    [
        (make_constraint("UNIQUENESS", "Category", "name"), "can repeat"),
        (make_constraint("NODE_PROPERTY_UNIQUENESS", "Document", "title", "url"), "can repeat"),
        (make_constraint("UNIQUENESS", "Build", "number"), "can repeat"),
        (make_constraint("UNIQUENESS", "Correction", "text"), "can repeat"),
        (make_constraint("RELATIONSHIP_UNIQUENESS", "TAGGED", "score"), "can repeat"),
        (make_constraint("NODE_KEY", "Entity", "name"), "can repeat"),
        (make_constraint("NODE_KEY", "Entity", "id", "tenant"), "property `tenant`"),
        (make_constraint("NODE_KEY", "Attento", "id"), "creation of `attento_id`"),
        (make_constraint("RELATIONSHIP_KEY", "IS_A", "id"), "property `id`"),
        (make_constraint("NODE_PROPERTY_EXISTENCE", "Document", "url"), "property `url`"),
        (make_constraint("NODE_PROPERTY_EXISTENCE", "Concept", "kind"), "property `kind`"),
        (make_constraint("NODE_PROPERTY_EXISTENCE", "Attento", "name"), "property `name`"),
        (make_constraint("RELATIONSHIP_PROPERTY_EXISTENCE", "RETIRED", "since"), "property `since`"),
        (make_constraint("NODE_PROPERTY_TYPE", "Event", "id", propertyType="INTEGER"), "writes STRING"),
        (
            make_constraint("NODE_PROPERTY_TYPE", "Entity", "aliases", propertyType="STRING"),
            "writes LIST<STRING",
        ),
        (
            make_constraint("RELATIONSHIP_PROPERTY_TYPE", "IS_A", "score", propertyType="INTEGER"),
            "writes FLOAT",
        ),
        (make_constraint("NODE_LABEL_EXISTENCE", "Topic", enforcedLabel="Thing"), "label `Thing`"),
        (make_constraint("RELATIONSHIP_TARGET_LABEL", "TAGGED", enforcedLabel="Document"), "`Document`"),
        (make_constraint("NODE_FUTURE_TYPE", "Concept", "name"), "cannot check"),
    ],
)
def test_conflicting_constraint_is_named_with_cause_and_fix(constraint, cause):
    (conflict,) = find_schema_conflicts([constraint], [])
    assert cause in conflict
    assert "DROP CONSTRAINT `mine`" in conflict


@pytest.mark.parametrize(
    "constraint",
    [
        make_constraint("UNIQUENESS", "Person", "name"),
        make_constraint("UNIQUENESS", "IS_A", "score"),  # A label, not the relationship type.
        make_constraint("UNIQUENESS", "Category", "name", "tenant"),
        make_constraint("UNIQUENESS", "Concept", "url"),
        make_constraint("NODE_KEY", "Entity", "id", "name"),
        make_constraint("RELATIONSHIP_PROPERTY_UNIQUENESS", "IS_A", "id"),
        make_constraint("NODE_PROPERTY_EXISTENCE", "Category", "name"),
        make_constraint("RELATIONSHIP_PROPERTY_EXISTENCE", "IS_A", "evidence"),
        make_constraint("NODE_PROPERTY_TYPE", "Entity", "weight", propertyType="INTEGER | FLOAT"),
        make_constraint("NODE_PROPERTY_TYPE", "Entity", "price", propertyType="INTEGER"),
        make_constraint("RELATIONSHIP_SOURCE_LABEL", "TAGGED", enforcedLabel="Document"),
        make_constraint("NODE_FUTURE_TYPE", "Person", "name"),
    ],
)
def test_constraint_that_cannot_conflict_is_accepted(constraint):
    assert list(find_schema_conflicts([constraint], [])) == []


def test_written_elements_describe_everything_that_is_stored(graph):
    day, shop = date(2026, 3, 1), make_shop_ontology()
    event = Node("e", Kind.EVENT, "Launch", ("a",), 2.0, ("a",), day, day, 0.5, day, "c1")
    article = Document("01", "News", "http://a.example/x", "text", day, "A > B", 3.0)
    publish_ontology(graph, Ontology([*shop.nodes, event], shop.edges, [*shop.documents, article]))
    Curation(graph).approve("drills")
    Curation(graph).approve_edge("drills", "tools")
    graph.write("MATCH (n {id: 'drivers'})-[r:IS_A]->() SET r.note = 'mine'")
    nodes = [node for node in shop.nodes if node.id in ("tools", "drills")]
    nodes += [event, make_entity("borer2", "Borer 9")]
    publish_ontology(graph, Ontology(nodes, [make_self_tag("007", "borer2")], [*shop.documents, article]))

    properties = "[key IN keys(x) WHERE key <> 'note' | [key, valueType(x[key])]]"
    records = graph.read(
        f"MATCH (x) RETURN labels(x) AS labels, {properties} AS types "
        f"UNION MATCH ()-[x]->() RETURN [type(x)] AS labels, {properties} AS types"
    )
    elements = {frozenset(element.labels): element for element in WRITTEN_ELEMENTS}
    assert {("Attento",), ("RETIRED",)} <= {tuple(labels) for labels, _ in records}
    for labels, types in records:
        element = elements[frozenset(labels)]
        assert element.required_properties <= dict(types).keys()
        for name, type_ in types:
            assert type_ in (f"{element.property_types[name]} NOT NULL", "LIST<NOTHING> NOT NULL")
