"""JSON Lines: one line per node, then one per edge."""

from collections.abc import Iterator
from itertools import chain

import orjson

from attento.cypher.queries.dump import GraphDump
from attento.exports.fields import generate_node_fields, get_edge_fields

# JSON allows these inside a string, but many readers split lines at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def generate_lines(graph: GraphDump) -> Iterator[str]:
    edges = (get_edge_fields(named_edge.edge) for named_edge in graph.stream_edges())
    for fields in chain(generate_node_fields(graph), edges):
        line = orjson.dumps(fields, option=orjson.OPT_APPEND_NEWLINE).decode()
        yield line if line.isascii() else line.translate(_LINE_BREAKS)
