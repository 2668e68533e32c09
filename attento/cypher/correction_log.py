"""Corrections are `(:Attento:Correction)` nodes, mirrored to the workspace to survive a database loss."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from pydantic import TypeAdapter, ValidationError

from attento.cypher.connection import Graph
from attento.errors import AttentoError
from attento.ontology.corrections.records import Correction, Status
from attento.ontology.corrections.serialization import REQUEST_FIELDS, format_timestamp, to_record
from attento.runtime.files import write_atomically

_MIRROR_FILE = "corrections.json"
_MIRROR_ADAPTER = TypeAdapter(list[Correction])
_MIRROR_DEFAULTS = {"status": "pending", "nodes": ()}  # Omitted from the file, as is None.
_IS_PENDING = "coalesce(c.status, 'pending') = 'pending'"
_READ = f"""
MATCH (c:Correction:Attento) WHERE valueType(c.id) = 'STRING NOT NULL'
WITH c, CASE WHEN c.time IS :: ZONED DATETIME NOT NULL THEN c.time ELSE datetime() END AS time
RETURN c.id AS id, time.epochSeconds AS time, {_IS_PENDING} AS pending,
       c.status AS status, c.reason AS reason, c.nodes AS nodes,
       c.status IN {[status.value for status in Status]} AND c.reason IS :: STRING
         AND c.nodes IS :: LIST<STRING NOT NULL> NOT NULL AS has_outcome,
       {{{", ".join(f"{name}: toStringOrNull(c.{name})" for name in REQUEST_FIELDS)}}} AS request
ORDER BY coalesce(c.received, time), c.position, id
"""
_WRITE = """
UNWIND $rows AS row
MERGE (c:Attento {id: row.properties.id})
ON CREATE SET c:Correction, c.received = datetime(), c.position = row.position
WITH c, row WHERE c:Correction
SET c += row.properties, c.time = datetime(row.properties.time)
"""


def append_corrections(graph: Graph, corrections: Iterable[Correction]) -> None:
    rows = [
        {"position": index, "properties": to_record(correction) | {"name": str(correction)}}
        for index, correction in enumerate(corrections)
    ]
    if rows:
        graph.write(_WRITE, rows=rows)


def has_pending(graph: Graph) -> bool:
    return bool(graph.read(f"MATCH (c:Correction:Attento) WHERE {_IS_PENDING} RETURN 1 LIMIT 1"))


def read_corrections(graph: Graph) -> list[Correction]:
    """Return the mirrored corrections, then those that are only in the graph, oldest first."""
    mirror = _read_mirror(graph)
    corrections = {correction.id: correction for correction in mirror or ()}
    for row in graph.read(_READ):
        mirrored = corrections.get(row["id"])
        # A rejected correction that is pending again has been reloaded, possibly with a fix.
        if not mirrored or (row["pending"] and mirrored.status is Status.REFUSED):
            time = format_timestamp(datetime.fromtimestamp(row["time"], UTC))
            request = row["request"] | {"action": row["request"]["action"] or ""}
            correction = Correction(row["id"], time, **request)
            if mirror is None and row["has_outcome"]:
                # Replayed as pending, a correction that was accepted could now be rejected permanently.
                status, nodes = Status(row["status"]), tuple(row["nodes"])
                correction = replace(correction, status=status, reason=row["reason"], nodes=nodes)
            elif row["status"] in (Status.REFUSED, Status.UNDONE):
                # Any other status that is missing from the mirror is trusted only if it has no effect.
                correction = replace(correction, status=Status(row["status"]))
            corrections[row["id"]] = correction
    return list(corrections.values())


def assign_missing_ids(graph: Graph) -> None:
    """A correction that was created in Cypher may have no id."""
    graph.write(
        "MATCH (c:Correction:Attento) WHERE valueType(c.id) <> 'STRING NOT NULL' SET c.id = randomUUID()"
    )


def write_mirror(graph: Graph, corrections: Sequence[Correction]) -> None:
    records = [
        {name: value for name, value in record.items() if value != _MIRROR_DEFAULTS.get(name)}
        for record in map(to_record, corrections)
    ]
    content = json.dumps(records, ensure_ascii=False, indent=1).encode()
    write_atomically(graph.workspace.published / _MIRROR_FILE, content)


def record_outcomes(graph: Graph, corrections: Sequence[Correction]) -> None:
    stored = {row["id"]: (row["status"], row["reason"], row["nodes"]) for row in graph.read(_READ)}
    changed = (c for c in corrections if stored.get(c.id) != (c.status, c.reason, list(c.nodes)))
    append_corrections(graph, changed)


def _read_mirror(graph: Graph) -> list[Correction] | None:
    path = graph.workspace.published / _MIRROR_FILE
    try:
        return _MIRROR_ADAPTER.validate_json(path.read_bytes()) if path.exists() else None
    except ValidationError as error:
        raise AttentoError(
            f"{path} is damaged: restore a backup, or delete it to read the corrections from the graph."
        ) from error
