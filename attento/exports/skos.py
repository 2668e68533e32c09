"""SKOS in Turtle, for thesaurus tools. Documents and triggers are not concepts, so they are omitted."""

from collections.abc import Iterator
from urllib.parse import quote

import orjson

from attento.cypher.queries.dump import GraphDump
from attento.cypher.queries.rows import ATTENTION_KINDS
from attento.nlp.languages import detect_language
from attento.ontology.records import EdgeType, Node

_SCHEME = "<urn:attento:scheme>"
_HEADER = f"""@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix attento: <urn:attento:terms:> .

{_SCHEME} a skos:ConceptScheme ; skos:prefLabel "Attento ontology"@en .
"""

Parents = dict[str, list[str]]


def generate_lines(graph: GraphDump) -> Iterator[str]:
    parents = _load_parent_ids(graph)
    yield _HEADER
    for node in graph.stream_nodes(*ATTENTION_KINDS):
        yield _format_concept(node, parents.get(node.id, []))
    for named_edge in graph.stream_edges(EdgeType.CORRELATES, EdgeType.INVOLVES, between=ATTENTION_KINDS):
        source, target = named_edge.edge.source, named_edge.edge.target
        # SKOS forbids relating a concept to its ancestor.
        if not _has_path(parents, source, target) and not _has_path(parents, target, source):
            yield _format_relation(source, "related", target, "related")


def _load_parent_ids(graph: GraphDump) -> Parents:
    """Mined isA edges are acyclic. Manual edges come last, and one that would close a cycle is omitted."""
    parents: Parents = {}
    edges = (named_edge.edge for named_edge in graph.stream_edges(EdgeType.IS_A, between=ATTENTION_KINDS))
    rows = ((edge.score is None, edge.source, edge.target) for edge in edges)
    for _, child, parent in sorted(rows, key=lambda row: row[0]):
        if not _has_path(parents, parent, child):
            parents.setdefault(child, []).append(parent)
    return parents


def _has_path(parents: Parents, start: str, target: str) -> bool:
    visited, frontier = {start}, {start}
    while frontier and target not in visited:
        frontier = {parent for child in frontier for parent in parents.get(child, ())} - visited
        visited |= frontier
    return target in visited


def _format_concept(node: Node, parents: list[str]) -> str:
    properties = [
        f"a skos:Concept, attento:{node.kind.label}",
        f"skos:inScheme {_SCHEME}",
        f"skos:prefLabel {_format_label(node.name)}",
        *(
            f"skos:{'hiddenLabel' if alias in node.spellings else 'altLabel'} {_format_label(alias)}"
            for alias in dict.fromkeys(node.aliases)
            if alias != node.name
        ),
        f"attento:weight {node.weight!r}",
    ]
    text = f"\n{_to_uri(node.id)} " + " ;\n    ".join(properties) + " .\n"
    if not parents:
        return text + _format_relation(node.id, "topConceptOf", "scheme", "hasTopConcept")
    return text + "".join(_format_relation(node.id, "broader", parent, "narrower") for parent in parents)


def _format_relation(source_id: str, relation: str, target_id: str, inverse: str) -> str:
    source, target = _to_uri(source_id), _to_uri(target_id)
    return f"{source} skos:{relation} {target} .\n{target} skos:{inverse} {source} .\n"


def _to_uri(node_id: str) -> str:
    return f"<urn:attento:{quote(node_id, safe='')}>"


def _format_label(text: str) -> str:
    """Every JSON string is also a Turtle string."""
    return f"{orjson.dumps(text).decode()}@{detect_language(text).code}"
