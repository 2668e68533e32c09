"""Conversion of nested records, as parsed from JSON or XML, to columns of strings.

Nested keys are joined with dots. A list of key/value pairs is an object. Any other list of objects gives
one list-valued column for each of their keys.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import polars as pl

from attento.ingestion.columns import normalize_header
from attento.ingestion.formats.table import (
    LINE,
    LIST_DELIMITER,
    MAX_BATCH_CELLS,
    MAX_COLUMNS,
    REASON,
    TableHints,
    UnreadableFileError,
)
from attento.ingestion.report import DropReason

MAX_DEPTH = 4
MAX_UNKNOWN_LIST_KEYS = 50  # custom fields may differ in every record
_PAIR_KEYS = (("key", "value"), ("meta_key", "meta_value"))
_TYPED_VALUE_KEYS = ("string_value", "int_value", "double_value", "float_value")
_SCALAR_TYPES = (str, int, float)


def build_batches(lines: Sequence[int], values: Sequence[Any], hints: TableHints) -> Iterator[pl.DataFrame]:
    """Yield a row for each of `values`, in batches of at most `MAX_BATCH_CELLS` cells."""
    columns: dict[str, pl.Series] = {}
    for column in flatten_records(values, hints):
        key = normalize_header(column.name)  # records of one file may spell a key differently
        columns[key] = columns[key].fill_null(column) if key in columns else column
        if len(columns) > MAX_COLUMNS:
            raise UnreadableFileError(f"has over {MAX_COLUMNS:,} keys: export only those that Attento reads")
        if len(columns) * len(values) > MAX_BATCH_CELLS:
            columns.clear()
            middle = len(values) // 2
            yield from build_batches(lines[:middle], values[:middle], hints)
            yield from build_batches(lines[middle:], values[middle:], hints)
            return
    reasons = [None if type(value) is dict else DropReason.NOT_JSON.value for value in values]
    cells = [column for column in columns.values() if column.name not in (LINE, REASON)]
    yield pl.DataFrame([pl.Series(LINE, lines, pl.UInt32), pl.Series(REASON, reasons, pl.String), *cells])


def flatten_records(values: Sequence[Any], hints: TableHints) -> Iterator[pl.Series]:
    for name, cells in _flatten_cells(values, "", 1, hints):
        yield pl.Series(name, cells, pl.String)


def list_column_names(values: Sequence[Any], hints: TableHints) -> list[str]:
    return [name for name, _ in _flatten_cells(values, "", 1, hints)][:MAX_COLUMNS]


def _flatten_cells(
    values: Sequence[Any], prefix: str, depth: int, hints: TableHints, is_from_list: bool = False
) -> Iterator[tuple[str, list[str | None]]]:
    records = [value if type(value) is dict else {} for value in values]
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    if is_from_list and len(keys) > MAX_UNKNOWN_LIST_KEYS:
        frequent = dict(Counter(chain.from_iterable(records)).most_common(MAX_UNKNOWN_LIST_KEYS))
        keys = [key for key in keys if key in frequent or hints.count_header_matches([prefix + key])]
    for key in keys:
        cells = [record.get(key) for record in records]
        types = set(map(type, cells)) - {type(None)}
        if has_lists := list in types:
            cells = [_convert_list(cell) if type(cell) is list else cell for cell in cells]
            types = set(map(type, cells)) - {type(None)}
        if dict in types and depth < MAX_DEPTH:
            yield from _flatten_cells(cells, f"{prefix}{key}.", depth + 1, hints, has_lists or is_from_list)
        if types <= {str}:
            yield prefix + key, cells
        elif types != {dict}:
            yield prefix + key, [_to_text(cell, hints.is_list) for cell in cells]


def _convert_list(items: list[Any]) -> list[Any] | dict[str, Any] | None:
    """Return an object for a list of objects, None for an empty list, and else the list."""
    if items and type(items[0]) is list:
        items = [inner for item in items if type(item) is list for inner in item]
    if not items or type(items[0]) is not dict:
        return items or None
    objects = [item for item in items if type(item) is dict]
    for key, value in _PAIR_KEYS:
        if value in objects[0] and all(type(item.get(key)) is str for item in objects):
            return {item[key]: _unwrap_typed_value(item.get(value)) for item in objects}
    lists: dict[str, list[Any]] = {}
    for item in objects:
        for key, cell in item.items():
            if cell is not None:
                lists.setdefault(key, []).append(cell)
    return lists


def _unwrap_typed_value(value: Any) -> Any:
    """BigQuery has a field for each type of a value, of which one is set."""
    if type(value) is not dict or value.keys().isdisjoint(_TYPED_VALUE_KEYS):
        return value
    return next((value[key] for key in _TYPED_VALUE_KEYS if value.get(key) is not None), None)


def _to_text(value: Any, keep_lists: bool) -> str | None:
    """Without `keep_lists`, a list of one item is that item: Solr and Elasticsearch wrap every value so."""
    if value is None or type(value) is dict:
        return None
    if type(value) is list:
        items = [_to_text(item, keep_lists) for item in value if type(item) in _SCALAR_TYPES]
        is_single = len(items) == 1 and not keep_lists
        return items[0] if is_single else "".join(f"{item}{LIST_DELIMITER}" for item in items)
    return str(int(value) if type(value) is float and value.is_integer() else value)
