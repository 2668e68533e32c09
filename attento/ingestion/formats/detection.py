"""Format detection from a file's content, regardless of its extension."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import polars as pl

from attento.ingestion.formats.delimited import open_delimited
from attento.ingestion.formats.excel import open_workbook
from attento.ingestion.formats.json_document import open_document, read_json_document
from attento.ingestion.formats.json_lines import COMMENT_PREFIXES, open_json_lines, parse_json_line
from attento.ingestion.formats.nested_tree import open_nested_tree
from attento.ingestion.formats.parquet import open_parquet
from attento.ingestion.formats.skos import open_rdf
from attento.ingestion.formats.table import (
    HEADER_SEARCH_ROWS,
    Table,
    TableHints,
    UnreadableFileError,
    check_tree_size,
)
from attento.ingestion.formats.text import open_bytes, read_head
from attento.ingestion.formats.xml_feed import open_xml

MAX_BYTES_IN_MEMORY = 1 << 30
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?!utf)([\w.-]+)""", re.IGNORECASE)
_XML_START = re.compile(
    r"<\?xml|<!--|<!doctype|<html|<[\w:.-]+(?:\s+[\w:.-]+\s*=|\s*/?>\s*(?:<|$))", re.IGNORECASE
)
_XML_ROOT = re.compile(r"<!--.*?(?:-->|$)|<(?:[\w.-]+:)?([^\W\d][\w.-]*)", re.DOTALL)
_TURTLE_START = re.compile(
    r"@(?:prefix|base)\s|(?i:prefix\s+[\w.-]*:|base)\s*<|(?:<\S+>|[\w-]*:\S+)\s+(?:<\S+>|(?:a\s+)?skos:\w)"
)
_JSON_START = re.compile(r"""\{\s*(?:["'}]|\w+:|$)|\[\s*(?:[\[{"']|\]?$)""")
_YAML_FIELD = re.compile(r"\s*(?:- )?(?:name|label|title|id):\s|\s+(?:children|subcategories):")


def open_table(path: Path, encoding: str, hints: TableHints) -> Table:
    table = _open_format(path, encoding, hints)

    def read_tree_batches() -> Iterator[pl.DataFrame]:
        row_count = 0
        for batch in table.read_batches():
            check_tree_size(row_count := row_count + batch.height)
            yield batch

    return replace(table, read_batches=read_tree_batches) if hints.is_tree else table


def _open_format(path: Path, encoding: str, hints: TableHints) -> Table:
    with open_bytes(path) as file, path.open("rb") as raw_file:
        if raw_file.read(4) == b"PAR1":
            return open_parquet(path, hints)
        start = file.read(256)
        if start.startswith(b"\xd0\xcf\x11\xe0"):
            raise UnreadableFileError("is an old or encrypted Excel workbook: save it as xlsx or CSV")
        if start.startswith((b"PAR1", b"PK\x03\x04")):
            content = start + file.read(MAX_BYTES_IN_MEMORY)
            if len(content) > MAX_BYTES_IN_MEMORY:
                raise UnreadableFileError("is xlsx or gzipped Parquet over 1 GB: use CSV or plain Parquet")
            return (open_parquet if start.startswith(b"PAR1") else open_workbook)(content, hints)
    if encoding == "utf-8" and (declaration := _XML_ENCODING.match(start)):
        encoding = _check_encoding(declaration[1].decode())
    return _open_text(path, encoding, hints)


def _check_encoding(name: str) -> str:
    try:
        codecs.encode("", name).decode(name)
    except (LookupError, TypeError, AttributeError):
        raise UnreadableFileError(f"declares the unknown encoding {name}: save it as UTF-8") from None
    return name


def _open_text(path: Path, encoding: str, hints: TableHints) -> Table:
    head = read_head(path, encoding)
    all_lines = [
        line.strip() for line in head.lines if line.strip() and not line.startswith(COMMENT_PREFIXES)
    ]
    if not (lines := all_lines[:HEADER_SEARCH_ROWS]):
        raise UnreadableFileError("is empty: export it again")
    if _TURTLE_START.match(next((line for line in all_lines if not line.startswith("#")), "")):
        return open_rdf(path, encoding, False, hints)
    if _XML_START.match("\n".join(lines[:2])):
        root_tag = next(filter(None, (tag[1] for tag in _XML_ROOT.finditer("\n".join(all_lines)))), "")
        if root_tag.lower() == "html":
            raise UnreadableFileError("contains no table: export it as CSV, or as JSON Lines of objects")
        if any("/2004/02/skos/core" in line for line in all_lines) or (root_tag == "RDF" and hints.is_list):
            return open_rdf(path, encoding, True, hints)
        return open_xml(path, encoding, root_tag, hints)
    is_json_lines = _is_json_lines(lines)
    is_document = len(lines) == 1 and len(head.lines) < HEADER_SEARCH_ROWS
    if is_json_lines and not is_document and not (hints.is_list and _has_tree_lines(all_lines, hints)):
        return open_json_lines(path, encoding, hints)
    if is_json_lines or _JSON_START.match(lines[0]):
        return open_document(read_json_document(path, encoding), "JSON", hints)
    if hints.is_list and sum(bool(_YAML_FIELD.match(line)) for line in head.lines) > 1:
        raise UnreadableFileError("is YAML: convert it to JSON")
    return open_delimited(path, encoding, head, hints)


def _is_json_lines(lines: list[str]) -> bool:
    """The first line may be damaged or a title. In a document, a comma follows each record."""
    if re.match(r'\[\s*(?:[{"]|$)', lines[0]):
        return False
    if lines[0].startswith("{") and type(parse_json_line(lines[0])) is dict:
        return True
    starts = [bool(re.match(r'\{\s*"', line)) for line in lines]
    has_adjacent_records = any(a.endswith("}") and b.startswith("{") for a, b in pairwise(lines))
    return sum(starts) * 2 >= len(lines) and (has_adjacent_records or not lines[0].startswith("{"))


def _has_tree_lines(lines: list[str], hints: TableHints) -> bool:
    values = [value for value in map(parse_json_line, lines) if type(value) is dict]
    return open_nested_tree(values, "JSON", hints) is not None
