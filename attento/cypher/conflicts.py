"""The constraints and indexes of a shared database that conflict with what Attento writes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from attento.cypher import schema
from attento.cypher.connection import Graph
from attento.cypher.rows import DOCUMENT_PROPERTIES, MAX_INDEXED_BYTES, encode_document
from attento.cypher.write_statements import DOCUMENT_LABEL
from attento.cypher.written_elements import MARKER_LABEL, WRITTEN_ELEMENTS, WrittenElement
from attento.errors import AttentoError
from attento.ontology.records import Document, Ontology

Definition = Mapping[str, Any]
"""A row of SHOW CONSTRAINTS or SHOW INDEXES. The columns and the type names vary between versions."""

_SHOW_CONSTRAINTS = "SHOW CONSTRAINTS YIELD * RETURN * ORDER BY name"
_SHOW_INDEXES = (
    "SHOW INDEXES YIELD name, type, entityType, labelsOrTypes, properties, owningConstraint "
    "WHERE owningConstraint IS NULL RETURN * ORDER BY name"
)
_ID_BATCH_SIZE = 50_000


def check_schema_conflicts(graph: Graph) -> None:
    """Reject the constraints and indexes that can fail a build, whatever it mines."""
    _raise_conflicts(graph, find_schema_conflicts(graph.read(_SHOW_CONSTRAINTS), graph.read(_SHOW_INDEXES)))


def check_data_conflicts(graph: Graph, ontology: Ontology) -> None:
    """Reject the constraints and indexes that accept some ontologies, but not `ontology`."""
    _raise_conflicts(graph, [*_find_duplicate_ids(graph, ontology), *_find_long_values(graph, ontology)])


def find_schema_conflicts(constraints: Iterable[Definition], indexes: Iterable[Definition]) -> Iterator[str]:
    """Yield the cause and the fix of each conflict. `indexes` excludes those that a constraint owns."""
    for constraint in constraints:
        causes = (_find_violation(constraint, element) for element in _select_elements(constraint))
        if cause := _find_collision("CONSTRAINT", constraint) or next(filter(None, causes), None):
            yield _format_conflict("CONSTRAINT", constraint, cause)
    for index in indexes:
        if cause := _find_collision("INDEX", index):
            yield _format_conflict("INDEX", index, cause)


def _select_elements(definition: Definition) -> list[WrittenElement]:
    return [
        element
        for element in WRITTEN_ELEMENTS
        if element.entity_type == definition["entityType"]
        and set(element.labels) & set(definition["labelsOrTypes"] or ())
    ]


def _is_unique(constraint: Definition) -> bool:
    return bool(constraint["type"].endswith(("UNIQUENESS", "KEY")))


def _find_violation(constraint: Definition, element: WrittenElement) -> str | None:
    """Return how `element` can violate `constraint`, or None if it cannot."""
    type_, names = constraint["type"], set(constraint["properties"] or ())
    if label := constraint.get("enforcedLabel"):  # A graph type implies these constraints.
        labels_by_type = {
            "NODE_LABEL_EXISTENCE": element.labels,
            "RELATIONSHIP_SOURCE_LABEL": element.source_labels,
        }
        has_label = label in labels_by_type.get(type_, (MARKER_LABEL,))
        return None if has_label else f"requires the label `{label}`, which Attento does not always set"
    if type_.endswith("PROPERTY_TYPE"):
        written_type = element.property_types.get(constraint["properties"][0])
        if written_type is None or {written_type, "ANY"} & set(constraint["propertyType"].split(" | ")):
            return None
        return f"requires the type {constraint['propertyType']}, but Attento writes {written_type}"
    if type_.endswith(("EXISTENCE", "KEY")) and (missing_names := names - element.required_properties):
        return f"requires the property `{min(missing_names)}`, which Attento does not always set"
    if _is_unique(constraint):
        # Uniqueness applies only to elements that have all the properties, and Attento's ids are unique.
        can_repeat = names <= element.property_types.keys() and "id" not in names
        return "requires unique values, but those that Attento writes can repeat" if can_repeat else None
    return None if type_.endswith("EXISTENCE") else f"has the type {type_}, which Attento cannot check"


def _find_collision(category: str, definition: Definition) -> str | None:
    """Return how `definition` prevents the creation of one of Attento's constraints and indexes."""
    type_ = "UNIQUENESS" if definition["type"].endswith("UNIQUENESS") else definition["type"]
    target = definition["entityType"], definition["labelsOrTypes"], tuple(definition["properties"] or ())
    for expected in schema.list_schema_objects():
        has_same_target = target == ("NODE", [MARKER_LABEL], expected.properties)
        if definition["name"] == expected.name:
            # An interrupted CREATE CONSTRAINT leaves its index behind, and the next one reuses it.
            is_orphan = (category, type_, expected.type) == ("INDEX", "RANGE", "UNIQUENESS")
            if not (has_same_target and (type_ == expected.type or is_orphan)):
                return "has a name that Attento uses for a different definition"
        # An equivalent definition is a substitute, except for a full-text index, which is queried by name.
        elif has_same_target and (type_, expected.type) in {
            ("FULLTEXT", "FULLTEXT"),
            ("RANGE", "UNIQUENESS"),
            ("NODE_KEY", "UNIQUENESS"),
        }:
            return f"prevents the creation of `{expected.name}` on the same properties"
    return None


def _find_duplicate_ids(graph: Graph, ontology: Ontology) -> Iterator[str]:
    """Yield a conflict for each uniqueness constraint on `id` under which a user's node has a mined id."""
    for constraint in graph.read(_SHOW_CONSTRAINTS):
        names = set(constraint["properties"] or ())
        is_checked = (
            _is_unique(constraint) and "id" in names and constraint["labelsOrTypes"] != [MARKER_LABEL]
        )
        if not is_checked or not any(names <= e.property_types.keys() for e in _select_elements(constraint)):
            continue
        (label,) = constraint["labelsOrTypes"]
        ids = [node.id for node in ontology.nodes if node.kind.label == label]
        ids += [document.id for document in ontology.documents] if label == DOCUMENT_LABEL else []
        statement = f"MATCH (n:{label}) WHERE n.id IN $ids AND NOT n:Attento RETURN n.id LIMIT 1"
        for start in range(0, len(ids), _ID_BATCH_SIZE):
            if records := graph.read(statement, ids=ids[start : start + _ID_BATCH_SIZE]):
                cause = f"requires unique ids, but a node that is not Attento's has the id `{records[0][0]}`"
                yield _format_conflict("CONSTRAINT", constraint, cause)
                break


def _find_long_values(graph: Graph, ontology: Ontology) -> Iterator[str]:
    """Yield a conflict for each range index whose entry for some document exceeds Neo4j's limit."""
    for index in graph.read(_SHOW_INDEXES):
        is_checked = index["type"] == "RANGE" and set(index["properties"]) <= set(DOCUMENT_PROPERTIES)
        if is_checked and any(DOCUMENT_LABEL in element.labels for element in _select_elements(index)):
            for document in ontology.documents:
                if _count_indexed_bytes(document, index["properties"]) > MAX_INDEXED_BYTES:
                    cause = (
                        f"is limited to {MAX_INDEXED_BYTES:,} bytes, which document `{document.id}` exceeds"
                    )
                    yield _format_conflict("INDEX", index, cause)
                    break


def _count_indexed_bytes(document: Document, names: Sequence[str]) -> int:
    properties = dict(zip(DOCUMENT_PROPERTIES, encode_document(document), strict=True))
    values = [properties[name] for name in names]
    return 0 if None in values else sum(len(str(value).encode()) for value in values)


def _format_conflict(category: str, definition: Definition, cause: str) -> str:
    name = definition["name"].replace("`", "``")
    target = "|".join(definition["labelsOrTypes"] or ()) + f"({', '.join(definition['properties'] or ())})"
    is_in_graph_type = definition.get("classification") == "dependent"
    fix = "Remove it from the graph type" if is_in_graph_type else f"Remove it: DROP {category} `{name}`"
    return f"The {category.lower()} `{name}` on {target} {cause}. {fix}"


def _raise_conflicts(graph: Graph, conflicts: Iterable[str]) -> None:
    if lines := "".join(f"- {conflict}\n" for conflict in conflicts):
        raise AttentoError(
            f"The schema of Neo4j at {graph.connection.uri} conflicts with Attento's graph:\n{lines}"
            "Then build again. To keep the schema, select another database with NEO4J_DATABASE or NEO4J_URI."
        )
