"""The reader for JSON Lines, including bulk files and files with one API response a line."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from attento.ingestion.columns import normalize_header
from attento.ingestion.formats.records import build_batches, list_column_names
from attento.ingestion.formats.responses import RecordFinder, decode_records
from attento.ingestion.formats.table import MAX_COLUMNS, Table, TableHints
from attento.ingestion.formats.text import read_text_blocks

COMMENT_PREFIXES = ("//", "```")
_BULK_ACTIONS = ("index", "create", "update", "delete")
_STRING = r'"(?:[^"\\]|\\.)*"'
# Group 1 is a key with its colon, or the start of a key/value pair. Other strings match without it.
_KEY = re.compile(rf'("key"\s*:\s*{_STRING}\s*,\s*"value"\s*:|{_STRING}\s*:)|{_STRING}')
_KEY_SEARCH_ROUNDS, _KEY_SEARCH_LINES = 10, 100


def open_json_lines(path: Path, encoding: str, hints: TableHints) -> Table:
    """The first batch has a column for every key of the file, since roles are assigned from it."""
    find_names = cache(lambda: _find_column_names(path, encoding, hints))

    def read_batches() -> Iterator[pl.DataFrame]:
        finder, has_pages = RecordFinder(hints), None
        for lines, values in read_json_lines(path, encoding):
            if has_pages is None:
                has_pages = type(values[0]) is dict and finder.is_envelope(values[0])
            if has_pages:
                pages = list(map(finder.find_records, values))
                lines = [line for line, page in zip(lines, pages, strict=True) for _ in page]
                records = [record for page in pages for record in page]
            elif len(records := decode_records(values)) != len(lines):
                lines = [n for n, value in zip(lines, values, strict=True) for _ in decode_records([value])]
            yield from build_batches(lines[: len(records)], records, hints)

    def read_complete_batches() -> Iterator[pl.DataFrame]:
        batches = (batch for batch in read_batches() if batch.height)
        first_batches = list(islice(batches, 2))
        if len(first_batches) == 2:
            keys = set(map(normalize_header, first_batches[0].columns))
            names = {key: name for name in find_names() if (key := normalize_header(name)) not in keys}
            nulls = (pl.lit(None, pl.String).alias(name) for name in names.values())
            first_batches[0] = first_batches[0].with_columns(nulls)
        while first_batches:
            yield first_batches.pop(0)
        yield from batches

    return Table("JSON Lines", read_complete_batches)


def read_json_lines(path: Path, encoding: str) -> Iterator[tuple[list[int], list[Any]]]:
    """Yield the line numbers and the values of each block that has any. An invalid line is None."""
    first_line = 1
    for block in read_text_blocks(path, encoding):
        lines, values = [], []
        for line_number, line in enumerate(() if block.isspace() else block.split("\n"), first_line):
            if not line:
                continue
            try:
                value = orjson.loads(line)
            except orjson.JSONDecodeError:
                if line.strip() in ("", ",") or line.lstrip().startswith(COMMENT_PREFIXES):
                    continue
                value = parse_json_line(line)
            if type(value) is not dict or len(value) != 1 or not _is_bulk_action(value):
                lines.append(line_number)
                values.append(value)
        first_line += block.count("\n") + 1
        if lines:
            yield lines, values


def parse_json_line(line: str) -> Any:
    """Return the value of `line`, which may have trailing commas, or None."""
    line = line.strip().removesuffix(",")
    try:
        return orjson.loads(line[:-1].rstrip().removesuffix(",") + "}" if line.endswith("}") else line)
    except orjson.JSONDecodeError:
        return None


def _is_bulk_action(value: dict[str, Any]) -> bool:
    return any(type(value.get(action)) is dict for action in _BULK_ACTIONS)


def _find_column_names(path: Path, encoding: str, hints: TableHints) -> list[str]:
    """Return the column names of the whole file. Only the lines that have a new key are parsed."""
    keys: set[str] = set()
    names: dict[str, None] = {}
    finder = RecordFinder(hints)
    for block in read_text_blocks(path, encoding):
        lines = pl.Series(["" if block.isspace() else block]).str.split("\n").explode()
        for _ in range(_KEY_SEARCH_ROUNDS):
            known_keys = "".join(f"|{pl.escape_regex(key)}" for key in keys)
            lines = lines.filter(~lines.str.contains(rf'^(?:[^"]|{_STRING}\s*[,\]}}]{known_keys})*$'))
            for line in lines.head(_KEY_SEARCH_LINES):
                new_keys = (
                    set(_KEY.findall(line)) - {""} - keys if type(parse_json_line(line)) is dict else ()
                )
                if new_keys and not _is_bulk_action(value := parse_json_line(line)):
                    records = finder.find_records(value if finder.is_envelope(value) else [value])
                    names |= dict.fromkeys(list_column_names(records, hints))
                keys.update(new_keys)
                if len(keys) > MAX_COLUMNS or sum(map(len, keys)) > 20 * MAX_COLUMNS:
                    return list(names)[:MAX_COLUMNS]
            if (lines := lines.slice(_KEY_SEARCH_LINES)).is_empty():
                break
    return list(names)[:MAX_COLUMNS]
