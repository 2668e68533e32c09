"""CSV for a spreadsheet: one table, with one row per node and then one per edge."""

import csv
import re
from collections.abc import Iterator
from typing import Any

from attento.cypher.queries.dump import GraphDump
from attento.exports.fields import Fields, generate_node_fields, get_edge_fields

COLUMNS = (
    *("id", "kind", "name", "aliases", "weight", "firstSeen", "lastSeen", "time", "url"),
    *("source", "sourceName", "type", "target", "targetName", "role", "score", "evidence"),
)
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


class _PassThroughFile:
    """Makes `csv.writer` return each row instead of writing it."""

    def write(self, text: str) -> str:
        return text


def generate_lines(graph: GraphDump) -> Iterator[str]:
    writer = csv.writer(_PassThroughFile(), quoting=csv.QUOTE_NONNUMERIC)

    def format_row(fields: Fields) -> str:
        return str(writer.writerow(_escape_cell(fields.get(column)) for column in COLUMNS))

    # Without the byte order mark, Excel reads UTF-8 as the machine's legacy encoding.
    yield "\ufeff" + ",".join(COLUMNS) + "\r\n"
    yield from map(format_row, generate_node_fields(graph))
    for named_edge in graph.stream_edges():
        names = {"sourceName": named_edge.source_name, "targetName": named_edge.target_name}
        yield format_row(get_edge_fields(named_edge.edge) | names)


def _escape_cell(value: Any) -> Any:
    """Prefix formula-like text with an apostrophe, to prevent formula injection."""
    if isinstance(value, list):
        value = " | ".join(value)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
