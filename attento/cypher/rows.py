"""The rows that are sent to Neo4j. Each ends in a digest of its values, so their order is a stored format."""

from datetime import date
from hashlib import blake2b
from typing import Any

import orjson

from attento.errors import AttentoError
from attento.ontology.keys import list_name_keys
from attento.ontology.records import Document, Edge, Node

Row = list[Any]

NODE_PROPERTIES = (
    *("id", "kind", "name", "aliases", "spellings", "keys", "weight"),
    *("first_seen", "last_seen", "trend", "time", "cluster", "approved", "digest"),
)
DOCUMENT_PROPERTIES = ("id", "name", "title", "url", "text", "published", "category", "weight", "digest")
EDGE_PROPERTIES = ("score", "evidence", "role", "approved", "attento")
"""`attento` is the digest; its presence also marks the edge as written by Attento."""

_TEXT_INDEX = DOCUMENT_PROPERTIES.index("text")
_DATE_PROPERTIES = {"first_seen", "last_seen", "time", "published"}
MAX_INDEXED_BYTES = 8000  # The limit of a Neo4j index entry.


def encode_node(node: Node, is_approved: bool) -> Row:
    keys = [key for key in list_name_keys(node) if len(key) <= MAX_INDEXED_BYTES]
    trend = None if node.trend is None else float(node.trend)
    row: Row = [node.id, node.kind.value, node.name, list(node.aliases), list(node.spellings), keys]
    row += [float(node.weight), _format_date(node.first_seen), _format_date(node.last_seen)]
    row += [trend, _format_date(node.time), node.cluster, is_approved or None]
    return _append_digest(row)


def encode_document(document: Document) -> Row:
    row: Row = [document.id, document.title, document.title, document.url, document.text]
    return _append_digest([*row, _format_date(document.published), document.category, float(document.weight)])


def encode_edge(edge: Edge, is_approved: bool) -> Row:
    """Return the source, type and target, followed by `EDGE_PROPERTIES`."""
    score = None if edge.score is None else float(edge.score)
    role = edge.role and edge.role.value
    row = [edge.source, edge.type.value, edge.target, score, edge.evidence, role, is_approved or None]
    return _append_digest(row)


def get_text_length(row: Row) -> int:
    """Return the text length of a document row; no other value in a row is long."""
    return len(row[_TEXT_INDEX]) if len(row) > _TEXT_INDEX and isinstance(row[_TEXT_INDEX], str) else 0


def check_id_length(document: Document) -> None:
    if len(document.id) > MAX_INDEXED_BYTES // 4 and len(document.id.encode()) > MAX_INDEXED_BYTES:
        raise AttentoError(
            f"The document id that starts `{document.id[:40]}` is over {MAX_INDEXED_BYTES:,} bytes long: "
            "give the document a shorter id."
        )


def format_properties(properties: tuple[str, ...], start_index: int = 0) -> str:
    """Return Cypher map entries that read `properties` from `row`, beginning at `start_index`."""
    return ", ".join(
        f"{name}: date(row[{index}])" if name in _DATE_PROPERTIES else f"{name}: row[{index}]"
        for index, name in enumerate(properties, start_index)
    )


def _format_date(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _append_digest(row: Row) -> Row:
    row.append(int.from_bytes(blake2b(orjson.dumps(row), digest_size=8).digest(), signed=True))
    return row
