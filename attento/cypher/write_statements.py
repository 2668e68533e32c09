"""The writer's statements. Each reads one `row`, in the layout of `rows.py`."""

from attento.cypher.rows import DOCUMENT_PROPERTIES, EDGE_PROPERTIES, NODE_PROPERTIES, format_properties
from attento.ontology.records import EdgeType, Kind

DOCUMENT_LABEL = "Document"
_PROPERTIES_BY_LABEL = {kind.label: NODE_PROPERTIES for kind in Kind} | {DOCUMENT_LABEL: DOCUMENT_PROPERTIES}
_MANAGED_PROPERTIES = sorted({*NODE_PROPERTIES, *DOCUMENT_PROPERTIES, "added", "retired", "successor"})

CREATE_NODE = {
    label: f"""
    CREATE (n:Attento:{label} {{{format_properties(properties)}, added: $build}})
    RETURN collect(elementId(n)) AS element_ids"""
    for label, properties in _PROPERTIES_BY_LABEL.items()
}
UPDATE_NODE = {
    label: f"""
    MATCH (n:Attento {{id: row[0]}})
    SET n:{label}, n += {{
      {format_properties(properties[1:], 1)}, retired: null, successor: null,
      added: CASE WHEN n.retired THEN $build ELSE n.added END
    }}"""
    for label, properties in _PROPERTIES_BY_LABEL.items()
}

# A row is an id and its redirect target. Managed edges are already deleted, so any other is a curator's.
RETIRE_NODE = f"""
MERGE (n:Attento {{id: row[0]}})
WITH n, row[1] AS target_id,
     EXISTS {{ (n)--() }} OR size(labels(n)) > 2
     OR any(key IN keys(n) WHERE NOT key IN {_MANAGED_PROPERTIES}) AS has_additions
FOREACH (_ IN CASE WHEN has_additions THEN [1] ELSE [] END |
  SET n += {{retired: true, successor: target_id, digest: 0,
            kind: null, keys: null, trend: null, cluster: null}})
FOREACH (_ IN CASE WHEN NOT has_additions AND target_id IS NOT NULL THEN [1] ELSE [] END |
  SET n = {{id: n.id, retired: true, successor: target_id, digest: 0}}
  REMOVE n:{":".join(_PROPERTIES_BY_LABEL)})
FOREACH (_ IN CASE WHEN NOT has_additions AND target_id IS NULL THEN [1] ELSE [] END | DELETE n)
"""

_EDGE_MAP = f"{{{format_properties(EDGE_PROPERTIES, 3)}}}"
CREATE_EDGE = {
    type_: f"""MATCH (a:Attento {{id: row[0]}}) MATCH (b:Attento {{id: row[2]}})
    CREATE (a)-[:{type_} {_EDGE_MAP}]->(b)"""
    for type_ in EdgeType
}

# Element ids save two index lookups. Neo4j reuses those of deleted nodes, possibly for nodes that are not
# Attento's: the label check detects that without reading a property.
CREATE_EDGE_BY_ELEMENT_IDS = {
    type_: f"""
    MATCH (a) WHERE elementId(a) = row[0] MATCH (b) WHERE elementId(b) = row[2]
    WITH a, b, row WHERE all(n IN [a, b] WHERE n:Attento&!Correction)
    CREATE (a)-[:{type_} {_EDGE_MAP}]->(b)"""
    for type_ in EdgeType
}
_STORED_EDGE = "MATCH (a)-[r]->(b) WHERE elementId(r) = row[0] AND r.attento = row[1]"
IDENTIFY_EDGE = f"{_STORED_EDGE} RETURN collect([row[0], a.id, type(r), b.id, r.role]) AS edges"
UPDATE_EDGE = f"{_STORED_EDGE} SET r += {{{format_properties(EDGE_PROPERTIES, 2)}}}"

# A curator's properties are archived on a RETIRED edge, which is never served, until the edge is recreated.
RETIRE_EDGE = f"""
{_STORED_EDGE}
FOREACH (_ IN CASE WHEN any(key IN keys(r) WHERE NOT key IN {list(EDGE_PROPERTIES)}) THEN [1] ELSE [] END |
  CREATE (a)-[archived:RETIRED]->(b)
  SET archived = properties(r),
      archived += {{attento_was: type(r), attento: null, score: null, evidence: null, approved: null}})
DELETE r
"""
RESTORE_EDGE_PROPERTIES = """
MATCH (a:Attento)-[archived:RETIRED]->(b:Attento) MATCH (a)-[r]->(b)
WHERE type(r) = archived.attento_was AND r.attento IS NOT NULL
  AND coalesce(r.role, '') = coalesce(archived.role, '')
SET r += properties(archived), r.attento_was = null
DELETE archived
"""
