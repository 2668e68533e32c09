"""The reader for SKOS vocabularies in Turtle, RDF/XML and JSON-LD. It never opens another resource."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.parsers import expat

from attento.ingestion.formats.hierarchy import Node, open_hierarchy
from attento.ingestion.formats.table import Table, TableHints, UnreadableFileError
from attento.ingestion.formats.text import read_text

if TYPE_CHECKING:
    from rdflib import Graph

MAX_LENGTH = 64 << 20
_TOO_LARGE = "is a vocabulary of over 64 MB: export the part that you need"
_BASE_IRI = "https://vocabulary.invalid/"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_RDFS_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_DEPRECATED = "http://www.w3.org/2002/07/owl#deprecated"
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
# Replaces a remote context, with the terms that published contexts define.
_DEFAULT_CONTEXT = {
    "@vocab": _SKOS,
    "skos": _SKOS,
    **{"id": "@id", "uri": "@id", "type": "@type", "graph": "@graph"},
    **{
        prefix + term: {"@id": _SKOS + term, "@type": "@id"}
        for term in ("broader", "narrower", "hasTopConcept", "topConceptOf")
        for prefix in ("", "skos:")
    },
}


def open_rdf(path: Path, encoding: str, is_xml: bool, hints: TableHints) -> Table:
    import rdflib

    if not hints.is_list:
        raise UnreadableFileError("is RDF, such as SKOS: pass it with --categories or --entities")
    text, graph = read_text(path, encoding, MAX_LENGTH, _TOO_LARGE), rdflib.Graph()
    syntax = "RDF/XML" if is_xml else "Turtle"
    with _translate_syntax_errors(syntax):
        if is_xml:
            text = re.sub(r"^\s*<\?xml[^>]*>", "", text)  # its encoding is not that of `text`
            _check_entities(text)
        graph.parse(data=text, format="xml" if is_xml else "turtle", publicID=_BASE_IRI)
    if table := _open_graph(graph, syntax, hints):
        return table
    raise UnreadableFileError("is RDF with no SKOS concept that has a label: export it as SKOS or CSV")


def open_json_ld(document: Any, hints: TableHints) -> Table | None:
    """Return None if `document` is not JSON-LD, or has no SKOS concept."""
    first = document[0] if type(document) is list and document else document
    if type(first) is not dict or first.keys().isdisjoint(("@context", "@graph", "@id")):
        return None
    import rdflib
    from rdflib.plugins.parsers.jsonld import to_rdf

    graph = rdflib.Graph()
    with _translate_syntax_errors("JSON-LD"):
        to_rdf(_localize_contexts(document), graph, _BASE_IRI, version=1.1)
    return _open_graph(graph, "JSON-LD", hints)


@contextmanager
def _translate_syntax_errors(syntax: str) -> Iterator[None]:
    try:
        yield
    except UnreadableFileError:
        raise
    except Exception as error:  # rdflib's parsers have no common exception, and also raise built-in ones
        line = re.search(r"line (\d+)|:(\d+):\d+:", str(error))
        location = f" on line {line[1] or line[2]}" if line else ""
        raise UnreadableFileError(f"has invalid {syntax}{location}: fix it, or export it again") from None


def _check_entities(text: str) -> None:
    """Allow only what ontology editors declare: an entity that abbreviates a namespace."""
    reference_count = text.count("&")

    def check_declaration(name: str, is_parameter: int, value: str | None, *_: object) -> None:
        if is_parameter or not re.fullmatch(r"[a-z]+:[^\s&%<]{1,200}", value or ""):
            raise UnreadableFileError(f"declares the XML entity {name}: write its text in its place")
        if reference_count * len(value or "") > 4 * MAX_LENGTH:
            raise UnreadableFileError(_TOO_LARGE)

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = check_declaration
    parser.Parse(text, True)


def _localize_contexts(value: Any, is_context: bool = False) -> Any:
    """Return `value` with `_DEFAULT_CONTEXT` for each context that rdflib would fetch."""
    if type(value) is list:
        return [_localize_contexts(item, is_context) for item in value]
    if type(value) is not dict:
        return _DEFAULT_CONTEXT if is_context and type(value) is str else value
    result: dict[str, Any] = dict(_DEFAULT_CONTEXT) if "@import" in value else {}
    for key, child in value.items():
        is_label = key.removeprefix("skos:") in _LABELS and type(child) is dict and not is_context
        if is_label and all(re.fullmatch(r"(?!uri$)[a-z]{2,3}(?:-\w+)*", language) for language in child):
            result[key] = [  # a language map, which only the remote context may declare
                {"@language": language, "@value": text}
                for language, texts in child.items()
                for text in (texts if type(texts) is list else [texts])
                if type(text) is str
            ]
        elif key != "@import":
            result[key] = _localize_contexts(child, key == "@context")
    return result


def _open_graph(graph: "Graph", syntax: str, hints: TableHints) -> Table | None:
    values: dict[str, dict[Any, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value in graph:
        values[str(predicate)][subject].append(value)
    edges = [(parent, child) for child, items in values[f"{_SKOS}broader"].items() for parent in items]
    edges += [(parent, child) for parent, items in values[f"{_SKOS}narrower"].items() for child in items]
    top = {
        *values[f"{_SKOS}topConceptOf"],
        *(c for cs in values[f"{_SKOS}hasTopConcept"].values() for c in cs),
    }
    types = {subject: set(map(str, items)) for subject, items in values[_RDF_TYPE].items()}
    concepts = {subject for subject in types if f"{_SKOS}Concept" in types[subject]}
    concepts |= (
        top | {end for edge in edges for end in edge} | values[f"{_SKOS}prefLabel"].keys() - types.keys()
    )
    concepts -= {subject for subject in types if f"{_SKOS}ConceptScheme" in types[subject]}
    concepts -= values[f"{_SKOS}hasTopConcept"].keys()
    deprecated = {subject for subject, items in values[_DEPRECATED].items() if str(items[0]) == "true"}

    def list_labels(concept: Any, kind: str) -> list[tuple[str, str]]:
        forms = values[f"{_SKOS_XL}literalForm"]
        items = [form for label in values[_SKOS_XL + kind][concept] for form in forms[label]]
        items += values[_SKOS + kind][concept]
        if kind == "prefLabel" and not items:
            items = values[_RDFS_LABEL][concept]
        literals = (item for item in items if hasattr(item, "language") and item.strip())
        return sorted(((item.language or "").lower(), item.strip()) for item in literals)

    labels = {concept: list_labels(concept, "prefLabel") for concept in concepts - deprecated}
    counts = Counter(tag for pairs in labels.values() for tag in {tag.split("-")[0] for tag, _ in pairs})
    if not counts:
        return None
    languages = sorted(counts, key=lambda tag: (-counts[tag], tag != "en", tag))
    nodes = {}
    for concept in concepts:
        pairs = sorted(labels.get(concept, ()), key=lambda pair: languages.index(pair[0].split("-")[0]))
        names = [
            text for _, text in pairs + list_labels(concept, "altLabel") + list_labels(concept, "hiddenLabel")
        ]
        aliases = [text for text in dict.fromkeys(names) if text != names[0]]
        nodes[concept] = Node(names[0] if pairs else None, {"aliases": aliases}, is_top=concept in top)
    nodes = dict(sorted(nodes.items(), key=lambda item: (item[1].name or "", str(item[0]))))
    edges = [(nodes[parent], nodes[child]) for parent, child in edges if parent in nodes and child in nodes]
    for parent, child in sorted(edges, key=lambda edge: edge[1].name or ""):
        parent.children[child] = None
    warning = f"Names are the labels in the language {languages[0]}, where a concept has one."
    return open_hierarchy(
        nodes, f"SKOS in {syntax}", hints, (warning,) * bool(languages[1:] and languages[0])
    )
