"""The reader for a whole JSON document: an array of records, an API response or a tree."""

import re
from pathlib import Path
from typing import Any

import orjson

from attento.ingestion.formats.nested_tree import open_nested_tree
from attento.ingestion.formats.records import build_batches
from attento.ingestion.formats.responses import RecordFinder
from attento.ingestion.formats.skos import open_json_ld
from attento.ingestion.formats.table import Table, TableHints, UnreadableFileError
from attento.ingestion.formats.text import read_text

MAX_DOCUMENT_LENGTH = 256 << 20
MAX_VALUES = 25_000_000
_TOO_LARGE = "is one JSON value of over 256 MB or 25 million items: write it as JSON Lines of objects"
# A JSON string has no newline, so this is always between two documents, such as appended pages.
_DOCUMENT_BOUNDARY = re.compile(r"([\]}])(?=[ \t]*\n\s*[\[{])")


def read_json_document(path: Path, encoding: str) -> Any:
    """Return the file's value, or a list if it has several."""
    text = read_text(path, encoding, MAX_DOCUMENT_LENGTH, _TOO_LARGE)
    if sum(map(text.count, ",[{")) > MAX_VALUES:
        raise UnreadableFileError(_TOO_LARGE)
    text = re.sub(r"\n(?://|```).*", "\n", f"\n{text}")[1:]
    text, boundary_count = _DOCUMENT_BOUNDARY.subn(r"\1,", text)
    try:
        return orjson.loads(f"[{text}]" if boundary_count else text)
    except orjson.JSONDecodeError as error:
        raise UnreadableFileError(
            f"has invalid JSON on line {error.lineno}: fix it, or write JSON Lines"
        ) from None


def open_document(document: Any, format_name: str, hints: TableHints) -> Table:
    """Rows are numbered by record, since a parsed document has no lines."""
    if hints.is_list:
        tree = open_json_ld(document, hints) or open_nested_tree(document, format_name, hints)
        if tree:
            return tree
    finder = RecordFinder(hints)
    records = finder.find_records(document)
    if records and not any(type(record) is dict for record in records):
        raise UnreadableFileError("contains no table: export it as CSV, or as JSON Lines of objects")
    lines = range(1, len(records) + 1)
    warnings = tuple(sorted(finder.warnings))
    return Table(format_name, lambda: build_batches(lines, records, hints), warnings=warnings)
