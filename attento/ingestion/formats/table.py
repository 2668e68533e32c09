"""The format-independent table, and header detection."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

LINE, REASON = "#line", "#drop_reason"
NULL_REASON = pl.lit(None, pl.String).alias(REASON)
HEADER_SEARCH_ROWS = 50
MAX_COLUMNS = 2000
MAX_BATCH_CELLS = 10_000_000
MAX_TREE_ROWS = 200_000
LIST_DELIMITER = "|"  # terminates each item of a list-valued cell
PATH_DELIMITER = "\x1f"  # terminates each name in the `path` cell of a parsed tree


class UnreadableFileError(Exception):
    """The message completes a sentence that starts with the file name."""


@dataclass(frozen=True)
class Table:
    format: str
    read_batches: Callable[[], Iterator[pl.DataFrame]]
    """Each call restarts at the first row. Batches have string cells and the columns `LINE` and `REASON`."""
    has_header: bool = True  # if not, columns are named by position
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class TableHints:
    count_header_matches: Callable[[Sequence[str]], int]
    has_position_overrides: bool
    is_list: bool  # a list of names or paths: its header and trailing fields are optional
    has_required_role: Callable[[Sequence[str]], bool] = lambda header: False
    is_tree: bool = False  # a list of categories

    def score_header(self, header: Sequence[str]) -> tuple[bool, int]:
        """Return the sort key by which one of a file's tables is selected."""
        return self.has_required_role(header), self.count_header_matches(header)


def check_tree_size(row_count: int) -> None:
    if row_count > MAX_TREE_ROWS:
        raise UnreadableFileError(f"has over {MAX_TREE_ROWS:,} rows: check that it is a category tree")


def find_header(rows: Sequence[Sequence[str]], hints: TableHints) -> tuple[int, int] | None:
    """Return the highest count of recognized headers in a row, and its index. Title rows may precede it."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    header = None
    for index, row in enumerate(rows):
        match_count = hints.count_header_matches(row[:MAX_COLUMNS])
        if match_count == 1:
            # A single match may be a query or a name, unless the row clearly starts a table.
            follows_title = index > 0 and not widths[index - 1] and sum(map(bool, widths[:index])) <= 2
            starts_table = max(widths[:index], default=0) < widths[index] or follows_title
            match_count = int(starts_table and (widths[index] == 1 or not hints.has_position_overrides))
        if match_count and (header is None or match_count > header[0]):
            header = match_count, index
    return header


def build_column_names(header: Sequence[str]) -> list[str]:
    """Return unique names for `header`, using the position for a blank or repeated cell."""
    if len(header) > MAX_COLUMNS:
        raise UnreadableFileError(f"has over {MAX_COLUMNS:,} columns: export only those that Attento reads")
    names: list[str] = []
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.split())
        if name in names:
            name = f"{name} (column {position})"
        names.append(name if name and name not in (LINE, REASON) else f"column {position}")
    return names
