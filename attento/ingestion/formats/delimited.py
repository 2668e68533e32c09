"""The CSV and TSV reader. Quotes apply only around a whole field, so an unmatched one consumes no rows."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import polars as pl

from attento.ingestion.formats.sections import COMMENT_PATTERN, Selection, select_section
from attento.ingestion.formats.table import (
    HEADER_SEARCH_ROWS,
    LINE,
    MAX_BATCH_CELLS,
    REASON,
    Table,
    TableHints,
    build_column_names,
    find_header,
)
from attento.ingestion.formats.text import MAX_LINE_LENGTH, TextHead, read_text_blocks
from attento.ingestion.report import DropReason

MAX_RECORD_LINES = 5000
_REPORT_BLOCKS = 8  # searched for tables in a file that starts with a comment; in any other, one block
_NO_SEPARATOR = "\x1f"
_FORMATS = {"\t": "TSV", ",": "CSV", ";": "CSV with semicolons", "|": "CSV with bars"}
_QUOTED = '"[^"]*(?:""[^"]*)*'


class _Dialect:
    def __init__(self, separator: str) -> None:
        self.separator = separator
        self.escaped_separator = escaped = f"\\x{ord(separator):02x}"
        self.field_pattern = f'(?: *{_QUOTED}" *|[^{escaped}]*){escaped}'  # with the trailing separator
        self._valid_fields = f'^(?: *(?:{_QUOTED}" *|[^{escaped}" ][^{escaped}]*)?{escaped})*'
        self.open_quote_pattern = f"{self._valid_fields} *{_QUOTED}$"  # a line that ends inside quotes

    def is_valid(self, line: str) -> bool:
        return bool(re.match(f"{self._valid_fields}$", line + self.separator))

    def split_fields(self, line: str) -> list[str]:
        fields = (field[:-1].strip() for field in re.findall(self.field_pattern, line + self.separator))
        return [f[1:-1].replace('""', '"') if re.fullmatch(f'{_QUOTED}"', f) else f for f in fields]


def open_delimited(path: Path, encoding: str, head: TextHead, hints: TableHints) -> Table:
    first_lines = head.lines[:HEADER_SEARCH_ROWS]
    is_commented = bool(re.match(COMMENT_PATTERN, first_lines[0]))
    rows = {separator: _split_head(first_lines, _Dialect(separator), hints) for separator in _FORMATS}
    headers = {separator: match for separator in rows if (match := find_header(rows[separator], hints))}
    if headers:
        separator = max(headers, key=lambda s: (headers[s][0], len(rows[s][headers[s][1]])))
        index = headers[separator][1]
        selection = Selection(rows[separator][index], head.first_line + index)
        if len(selection.header) == 1:
            separator = _NO_SEPARATOR
    else:
        separator, width = _infer_headerless_layout(path, rows, hints)
        if separator == _NO_SEPARATOR and is_commented and not hints.is_list:  # tables of different widths
            line = next((line for line in head.lines if line and not re.match(COMMENT_PATTERN, line)), "")
            separator = max((_NO_SEPARATOR, *_FORMATS), key=line.count)
            width = len(_Dialect(separator).split_fields(line))
        selection = Selection([""] * width)
    dialect = _Dialect(separator)
    if not hints.is_list and (is_commented or separator != _NO_SEPARATOR):
        blocks = islice(read_text_blocks(path, encoding), _REPORT_BLOCKS if is_commented else 1)
        records = pl.concat(_read_records(blocks, dialect, len(selection.header), 0))
        selection = select_section(records, separator, dialect.split_fields, selection, hints)
    header, skip_count = selection.header, selection.header_line
    names = build_column_names(header)
    # Editors trim trailing tabs, and handwritten files omit trailing commas.
    named_width = max((position for position, name in enumerate(header, 1) if name), default=len(names))
    min_width = 1 if hints.is_list else min(2, named_width) if separator == "\t" else named_width

    def read_batches() -> Iterator[pl.DataFrame]:
        for records in _read_records(read_text_blocks(path, encoding), dialect, len(names), skip_count):
            for batch in records.filter(selection.row_filter).iter_slices(MAX_BATCH_CELLS // len(names)):
                yield _split_records(batch, dialect, names, min_width)

    format_name = _FORMATS.get(separator, "one value a line")
    return Table(format_name, read_batches, bool(skip_count), selection.warnings)


def _split_head(lines: list[str], dialect: _Dialect, hints: TableHints) -> list[list[str]]:
    """Return the fields of each line. A comment has none, unless it is a header such as "#,query"."""
    rows = list(map(dialect.split_fields, lines))
    for line, row in zip(lines, rows, strict=True):
        if re.match(COMMENT_PATTERN, line) and not (any(row[1:]) and hints.count_header_matches(row)):
            row[:] = [""]
    return rows


def _infer_headerless_layout(
    path: Path, rows: dict[str, list[list[str]]], hints: TableHints
) -> tuple[str, int]:
    """Return the separator and the width."""
    separator, width = _infer_separator(rows)
    is_csv = path.name.lower().removesuffix(".gz").endswith(".csv")
    widths = [len(row) for row in rows[","] if any(row)]
    if width == 1 and is_csv and hints.is_list and sum(n > 1 for n in widths) * 2 > len(widths):
        separator, width = ",", max(widths)
    is_table = is_csv or separator == "\t" or hints.has_position_overrides
    return (_NO_SEPARATOR, 1) if width == 1 or (hints.is_list and not is_table) else (separator, width)


def _infer_separator(rows_by_separator: dict[str, list[list[str]]]) -> tuple[str, int]:
    """Return the first separator that gives 80% of the lines the same width above 1, and that width."""
    for separator, rows in rows_by_separator.items():
        widths = Counter(len(row) for row in rows if any(row))
        for width, count in widths.most_common(1):
            if width > 1 and count >= 0.8 * widths.total():
                return separator, width
    return _NO_SEPARATOR, 1


def _read_records(
    blocks: Iterator[str], dialect: _Dialect, width: int, skip_count: int
) -> Iterator[pl.DataFrame]:
    """Yield batches of lines, joined where a quoted field spans several."""
    first_line, carryover = 1, ""
    block = next(blocks, None)
    while block is not None:
        next_block = next(blocks, None)
        text = carryover + block
        lines = pl.Series("record", ["" if text.isspace() else text]).str.split("\n").explode().to_frame()
        lines = lines.with_row_index(LINE, first_line).filter(pl.col(LINE) > skip_count)
        first_line += text.count("\n") + 1
        is_last = next_block is None or len(carryover) > MAX_LINE_LENGTH
        lines, incomplete = _join_lines(lines, dialect, width, is_last)
        first_line -= len(incomplete)
        carryover = "".join(f"{line}\n" for line in incomplete)
        yield lines.filter(pl.col("record").str.contains(f'[^\\s"\\x1a`{dialect.escaped_separator}]'))
        block = next_block


def _join_lines(
    lines: pl.DataFrame, dialect: _Dialect, width: int, is_last: bool
) -> tuple[pl.DataFrame, list[str]]:
    """Return the records, and the lines of an incomplete record that the next block may complete."""
    records, open_quote = lines["record"], dialect.open_quote_pattern
    has_quote = records.str.contains('"', literal=True).any()
    if not has_quote or not (starts := records.str.contains(open_quote).arg_true().to_list()):
        return lines, []
    texts = records.to_list()
    incomplete: list[str] = []
    for start in starts:
        if texts[start] is None:
            continue
        end, stop = start + 1, min(len(texts), start + MAX_RECORD_LINES)
        while end < stop and ('"' not in texts[end] or re.match(open_quote, f'"{texts[end]}')):
            end += 1
        if end == len(texts) and not is_last:
            incomplete, texts[start:] = texts[start:], [None] * (end - start)
        elif end < stop and _is_one_record(texts[start : end + 1], dialect, width):
            texts[start : end + 1] = ["\n".join(texts[start : end + 1]), *[None] * (end - start)]
    return lines.with_columns(record=pl.Series(texts, dtype=pl.String)).drop_nulls("record"), incomplete


def _is_one_record(lines: list[str], dialect: _Dialect, width: int) -> bool:
    """Return False if `lines` are complete rows between two unmatched quotes."""
    joined = "\n".join(lines)
    if not dialect.is_valid(joined) or len(dialect.split_fields(joined)) < width:
        return False
    is_complete = [len(dialect.split_fields(line)) == width for line in lines if line]
    if dialect.separator == "\t":
        return not (is_complete[0] and any(is_complete[1:]))
    return len(lines) == 2 or not all(is_complete)


def _split_records(
    records: pl.DataFrame, dialect: _Dialect, names: list[str], min_width: int
) -> pl.DataFrame:
    record, fields, width = pl.col("record"), pl.col("fields"), len(names)
    has_quote = record.str.contains('"', literal=True)
    naive_fields = record.str.split(dialect.separator)
    field = pl.element().str.strip_suffix(dialect.separator).str.strip_chars(" ")
    unquoted = field.str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"', literal=True)
    value = pl.when(field.str.contains(f'^{_QUOTED}"$')).then(unquoted).otherwise(field)
    parsed_fields = (record + dialect.separator).str.extract_all(dialect.field_pattern).list.eval(value)
    fallback = pl.when(fields.list.len() < width, naive_fields.list.len() == width).then(naive_fields)
    quoted_rows = records.filter(has_quote).with_columns(fields=parsed_fields)
    rows = records.filter(~has_quote).with_columns(fields=naive_fields)
    if quoted_rows.height:
        rows = pl.concat([rows, quoted_rows.with_columns(fields=fallback.otherwise(fields))]).sort(LINE)
    reason = pl.when(fields.list.len() < min_width).then(pl.lit(DropReason.TOO_FEW_FIELDS.value))
    if rows.select((fields.list.len() > width).any()).item():
        has_extra = fields.list.slice(width).list.join("").str.strip_chars() != ""
        reason = reason.when(has_extra).then(pl.lit(DropReason.TOO_MANY_FIELDS.value))  # type: ignore[assignment]
    cells = (fields.list.get(index, null_on_oob=True).alias(name) for index, name in enumerate(names))
    return rows.select(LINE, reason.alias(REASON), *cells)
