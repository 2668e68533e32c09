"""The labels, relationship types and properties that Attento writes, for comparison with a user's schema."""

from collections.abc import Iterable
from dataclasses import dataclass

from attento.cypher.rows import DOCUMENT_PROPERTIES, EDGE_PROPERTIES, NODE_PROPERTIES
from attento.cypher.schema import CHANGE_PROPERTIES
from attento.cypher.write_statements import DOCUMENT_LABEL
from attento.ontology.corrections.serialization import REQUEST_FIELDS
from attento.ontology.records import EdgeType, Kind

MARKER_LABEL = "Attento"
STRING_LIST = "LIST<STRING NOT NULL>"

_NON_STRING_TYPES = {
    **dict.fromkeys(("aliases", "spellings", "keys", "nodes"), STRING_LIST),
    **dict.fromkeys(("weight", "trend", "score"), "FLOAT"),
    **dict.fromkeys(("first_seen", "last_seen", "time", "published"), "DATE"),
    **dict.fromkeys(("received", "finished"), "ZONED DATETIME"),
    **dict.fromkeys(("approved", "retired"), "BOOLEAN"),
    **dict.fromkeys(("digest", "attento", "added", "position", "format", "number"), "INTEGER"),
}


@dataclass(frozen=True, slots=True)
class WrittenElement:
    """One class of node or relationship."""

    entity_type: str  # NODE or RELATIONSHIP, as in SHOW CONSTRAINTS.
    labels: tuple[str, ...]  # Or the relationship type.
    property_types: dict[str, str]  # Of every property that it may have, as Cypher type names.
    required_properties: frozenset[str]  # Those that it always has, even when it is retired.
    source_labels: tuple[str, ...] = (MARKER_LABEL,)  # Those that a relationship's source always has.


def _describe_node(
    label: str | None, names: Iterable[str], required: Iterable[str], **property_types: str
) -> WrittenElement:
    labels = (MARKER_LABEL, label) if label else (MARKER_LABEL,)
    return WrittenElement("NODE", labels, _get_types(names) | property_types, frozenset(required))


def _describe_edge(type_: str, names: Iterable[str], required: Iterable[str]) -> WrittenElement:
    sources = (MARKER_LABEL, DOCUMENT_LABEL) if type_ == EdgeType.TAGGED else (MARKER_LABEL,)
    return WrittenElement("RELATIONSHIP", (type_,), _get_types(names), frozenset(required), sources)


def _get_types(names: Iterable[str]) -> dict[str, str]:
    return {name: _NON_STRING_TYPES.get(name, "STRING") for name in names}


_LIFECYCLE = ("added", "retired", "successor")
_REQUIRED = ("id", "name", "weight", "digest", "added")
_BUILD_REQUIRED = ("id", "name", "workspace", "format", "number")
_CORRECTION_REQUIRED = ("id", "action", "time", "received", "status")  # Also set by the Browser guide.

WRITTEN_ELEMENTS = (
    *(
        _describe_node(kind.label, (*NODE_PROPERTIES, *_LIFECYCLE), (*_REQUIRED, "aliases", "spellings"))
        for kind in Kind
    ),
    _describe_node(DOCUMENT_LABEL, (*DOCUMENT_PROPERTIES, *_LIFECYCLE), (*_REQUIRED, "title")),
    _describe_node(
        None, ("id", "digest", "retired", "successor"), ("id", "digest", "retired")
    ),  # A redirect.
    _describe_node(
        "Build",
        (*_BUILD_REQUIRED, "finished"),
        _BUILD_REQUIRED,
        **dict.fromkeys(CHANGE_PROPERTIES, "INTEGER"),
    ),
    _describe_node(
        "Correction",
        (*_CORRECTION_REQUIRED, *REQUEST_FIELDS, "name", "position", "nodes", "reason"),
        _CORRECTION_REQUIRED,
        time="ZONED DATETIME",
    ),
    *(_describe_edge(type_.value, EDGE_PROPERTIES, ("evidence", "attento")) for type_ in EdgeType),
    _describe_edge("RETIRED", ("attento_was", "role"), ("attento_was",)),
)
