"""Selection of one table in a CSV file or a sheet that has several, or has comment lines."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import polars as pl

from attento.ingestion.formats.table import LINE, TableHints, UnreadableFileError, find_header

COMMENT_PATTERN = r'^"?#(?:[ #-]|[\s",;|]*$)'
MAX_TABLES = 1000
_NUMBER = r'[ "]*[-+]?\d[\d.,:/ %-]*[ "]*'
_NOT_A_NAME = re.compile(r"(?i)[\W\d]*|n/?a|nan|null|none|unknown|anonymous|guest|\(.*\)|.*://.*")
_DATE = re.compile(r"\d{4}-?\d\d-?\d\d")


@dataclass(frozen=True)
class Selection:
    header: Sequence[str]
    header_line: int = 0  # 0 if there is no header
    row_filter: pl.Expr = field(default_factory=lambda: pl.lit(True))
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Row:
    """A row that may be a header, with the rows next to it and the comments directly above it."""

    line: int
    cells: list[str]
    previous_cells: list[str]
    next_cells: list[str]
    comments: list[str]


def select_section(
    records: pl.DataFrame,
    separator: str,
    split_fields: Callable[[str], list[str]],
    default: Selection,
    hints: TableHints,
) -> Selection:
    """Return the table with the best header. `records` has the `LINE` and `record` of each non-blank row."""
    escaped = f"\\x{ord(separator):02x}"
    records = _mark_comments(records, escaped, default.header_line)
    comment_lines = records.filter("is_comment")[LINE]
    headers = [] if default.header_line else [_Row(0, list(default.header), [], [], [])]
    for row in _find_candidates(records, escaped, split_fields, default.header_line):
        if row.line == default.header_line or _starts_table(row, headers, default.header_line, hints):
            headers.append(row)
    if not default.header_line and len(headers) > 1 and not headers[1].previous_cells:
        del headers[0]
    if not headers:  # the header is inside a quoted field
        return Selection(default.header, default.header_line, pl.col(LINE) > default.header_line)
    scores = [hints.score_header(row.cells) if row.line else (False, 0) for row in headers]
    index = 0 if hints.has_position_overrides and not default.header_line else scores.index(max(scores))
    selected = headers[index]
    ends = [row.line - 1 for row in headers[1:]] + [2**32 - 1]
    ranges = [
        pl.col(LINE).is_between(row.line + (row is selected), end)
        for row, end in zip(headers, ends, strict=True)
        if row is selected or _continues_table(row, selected)
    ]
    row_filter = pl.any_horizontal(ranges) & ~pl.col(LINE).is_in(comment_lines.implode())
    warning = f"Of the file's {len(headers)} tables, the one at line {selected.line or 1} is read."
    return Selection(selected.cells, selected.line, row_filter, (warning,) * (len(ranges) < len(headers)))


def _mark_comments(records: pl.DataFrame, separator: str, header_line: int) -> pl.DataFrame:
    """Add `is_comment`, and `follows_blank`. A row such as "# 2 pencil,5" is data, not a comment."""
    record = pl.col("record")
    gap = pl.col(LINE).cast(pl.Int64).diff() - record.str.count_matches("\n", literal=True).shift()
    # In a double-spaced file, one blank line separates nothing.
    follows_blank = (gap > gap.quantile(0.25, "lower")).fill_null(True)
    has_marker = record.str.contains(COMMENT_PATTERN) & (pl.col(LINE) != header_line)
    records = records.with_columns(follows_blank=follows_blank, has_marker=has_marker)
    if not records["has_marker"].any():
        return records.with_columns(is_comment=False)
    has_one_field = record.str.contains(f'^(?:"[^"]*"|[^{separator}]*)[\\s{separator}]*$')
    is_in_block = (pl.col("follows_blank").first() & has_one_field.any()).over(pl.col("has_marker").rle_id())
    return records.with_columns(is_comment=pl.col("has_marker") & (has_one_field | is_in_block))


def _find_candidates(
    records: pl.DataFrame, separator: str, split_fields: Callable[[str], list[str]], header_line: int
) -> Iterator[_Row]:
    """Yield the row at `header_line`, and each row without a number that follows a blank or a comment."""
    follows_comment = pl.col("is_comment").shift(fill_value=False)
    rows = records.with_row_index().with_columns(follows_gap=pl.col("follows_blank") | follows_comment)
    rows = rows.filter(~pl.col("is_comment"))
    rows = rows.with_columns(
        before=pl.col("record").shift(),
        after=pl.col("record").shift(-1),
        comment_count=pl.col("index") - (pl.col("index") + 1).shift(fill_value=0),
    )
    has_number = pl.col("record").str.contains(f"(?:^|{separator}){_NUMBER}(?:{separator}|$)")
    is_header = pl.col(LINE) == header_line
    rows = rows.filter(pl.col("follows_gap") | is_header).filter(~has_number | is_header).head(MAX_TABLES)
    for index, line, count, *texts in rows[
        "index", LINE, "comment_count", "record", "before", "after"
    ].rows():
        cells, previous_cells, next_cells = (split_fields(text) if text else [] for text in texts)
        yield _Row(
            line, cells, previous_cells, next_cells, records["record"][index - count : index].to_list()
        )


def _starts_table(row: _Row, headers: list[_Row], header_line: int, hints: TableHints) -> bool:
    names = {index: cell for index, cell in enumerate(row.cells) if not _NOT_A_NAME.fullmatch(cell.strip())}
    if len(names) < 2:
        return False
    current = headers[-1].cells if headers else []
    match_count = (find_header([row.cells], hints) or (0, 0))[0]
    is_above_numbers = any(_is_number(cell) for index, cell in enumerate(row.next_cells) if index in names)
    is_below_numbers = any(map(_is_number, row.previous_cells))
    if match_count == len(names) or (is_above_numbers and set(names.values()) & set(current)):
        return True
    if match_count and (row.comments or is_above_numbers) and (is_below_numbers or not row.previous_cells):
        return True
    if any(re.search(r"\d", name) for name in names.values()):  # more likely an id than a header
        return False
    if row.comments:
        return is_above_numbers or is_below_numbers
    if not is_above_numbers or not row.previous_cells:
        return False
    if len(row.cells) == len(row.next_cells) != len(current):
        return True
    if is_below_numbers and row.line > header_line:
        raise UnreadableFileError(
            f"may have a second table at line {row.line}: save each table as its own file, "
            "or delete the blank line above it"
        )
    return False


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(_NUMBER, cell))


def _continues_table(row: _Row, selected: _Row) -> bool:
    """Equal headers continue a table, unless comments describe another segment of the same dates."""
    if row.cells != selected.cells or row.line < selected.line:
        return False
    dates, selected_dates = (set(_DATE.findall(" ".join(table.comments))) for table in (row, selected))
    return not dates or dates != selected_dates or set(row.comments) <= set(selected.comments)
