"""GraphML, for Gephi, yEd and networkx. Streamed, since networkx's writer needs the whole graph in memory."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

import orjson

from attento.cypher.queries.dump import GraphDump
from attento.exports.fields import Fields, generate_node_fields, get_edge_fields

_KEYS = {
    "node": "kind name aliases weight firstSeen lastSeen trend time cluster url published",
    "edge": "type role score evidence",
}
_NUMERIC_KEYS = {"weight", "trend", "score"}
_INVALID_XML_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def generate_lines(graph: GraphDump) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for element, names in _KEYS.items():
        for name in names.split():
            type_ = "double" if name in _NUMERIC_KEYS else "string"
            yield f'<key id="{name}" for="{element}" attr.name="{name}" attr.type="{type_}"/>\n'
    yield '<graph id="attento" edgedefault="directed">\n'
    for fields in generate_node_fields(graph):
        yield _format_element("node", fields, "id")
    for named_edge in graph.stream_edges():
        yield _format_element("edge", get_edge_fields(named_edge.edge), "source", "target")
    yield "</graph>\n</graphml>\n"


def _format_element(tag: str, fields: Fields, *attributes: str) -> str:
    attribute_text = " ".join(f"{name}={quoteattr(fields[name])}" for name in attributes)
    data = "".join(
        f'<data key="{name}">{_format_value(value)}</data>'
        for name, value in fields.items()
        if name not in attributes and value is not None
    )
    return _INVALID_XML_CHARACTER.sub("\ufffd", f"<{tag} {attribute_text}>{data}</{tag}>\n")


def _format_value(value: object) -> str:
    """GraphML has no list type, so aliases are a JSON array."""
    return escape(orjson.dumps(value).decode() if isinstance(value, list) else str(value), {"\r": "&#13;"})
