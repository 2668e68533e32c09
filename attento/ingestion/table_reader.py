"""Reading of a table as batches of cells, with one column per role."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import polars as pl

from attento.ingestion.cleaning.dates import has_year_last_dates, infer_date_order, parse_times
from attento.ingestion.cleaning.queries import QueryEncoding, detect_query_encoding
from attento.ingestion.column_mapping import (
    ColumnMapping,
    extend_mapping,
    is_sparse_key,
    map_columns,
    map_header,
)
from attento.ingestion.column_values import sample_values
from attento.ingestion.columns import index_headers, normalize_header, parse_column_overrides
from attento.ingestion.comparisons import select_latest_period
from attento.ingestion.formats.detection import open_table
from attento.ingestion.formats.table import LINE, REASON, TableHints, UnreadableFileError
from attento.ingestion.known_formats import get_cell
from attento.ingestion.mapping_checks import check_mapping
from attento.ingestion.options import DateOrder, InputType
from attento.ingestion.rejections import find_repeated_headers
from attento.ingestion.report import DropReason
from attento.ingestion.segments import join_segment_cells
from attento.ingestion.source_files import SourceFile
from attento.ingestion.total_rows import TotalRowFinder

_DATE_ROLES = {"time", "day", "published"}


@dataclass(frozen=True)
class Batch:
    """Rows with all the file metadata that cleaning needs, so that a remote worker can clean them."""

    cells: pl.DataFrame  # one column per role of `input_type`, null if the file lacks it
    input_type: InputType
    roles: dict[str, str]
    date_orders: dict[str, DateOrder | UnreadableFileError]  # raised only if a date needs the order
    query_encoding: QueryEncoding = QueryEncoding.PLAIN
    file_encoding: str = "utf-8"

    def parse_times(self, role: str) -> pl.DataFrame:
        def get_order() -> DateOrder:
            if isinstance(order := self.date_orders[role], UnreadableFileError):
                raise order
            return order

        return parse_times(self.cells[role], get_order)


class TableReader:
    """A single-pass reader. `header` and `roles` grow as JSON is read, since any record may add a key."""

    def __init__(self, source: SourceFile) -> None:
        self.source = source
        overrides = parse_column_overrides(source.options.columns)
        self._header_overrides = replace(overrides, positions={})
        is_list = source.input_type in (InputType.ENTITIES, InputType.CATEGORIES)
        hints = TableHints(
            self._count_header_matches,
            bool(overrides.positions),
            is_list,
            self._has_required_role,
            is_tree=source.input_type is InputType.CATEGORIES,
        )
        self.table = open_table(source.path, source.options.encoding, hints)
        frames = (_escape_selectors(frame) for frame in self.table.read_batches() if not frame.is_empty())
        if (first_frame := next(frames, None)) is None:
            raise UnreadableFileError("has no rows: export it again")
        self._frames = chain([first_frame], frames)
        sample, has_header = first_frame.drop(LINE, REASON), self.table.has_header
        self.header = sample.columns
        for role, position in overrides.positions.items():
            if position > sample.width:
                raise UnreadableFileError(f"has only {sample.width} columns: fix --column {role}={position}")
        mapping = map_columns(sample, source.input_type, overrides, has_header)
        if is_list and not has_header and not mapping.roles and sample.width == 1:
            mapping = replace(mapping, roles={"name": self.header[0]})
        check_mapping(mapping, sample, has_header)
        mapping = select_latest_period(mapping, sample, has_header, source.options.date_order)
        self.mapping = mapping
        is_report = {"query", "clicks"} <= self.roles.keys() and not self.roles.keys() & {"user", "session"}
        self._total_finder = TotalRowFinder(mapping, sample) if is_report else None

    @property
    def input_type(self) -> InputType:
        return self.mapping.input_type

    @property
    def roles(self) -> dict[str, str]:
        return dict(self.mapping.roles)

    def read_cells(self) -> Iterator[pl.DataFrame]:
        for frame in self._frames:
            names = index_headers(frame.drop(LINE, REASON).columns)
            self._add_new_columns(frame, names)
            columns = {r: n if n in frame else names.get(normalize_header(n)) for r, n in self.roles.items()}
            by_role = {
                role: frame[column] if (column := columns.get(role)) else pl.lit(None, pl.String)
                for role in self.mapping.role_names
            }
            cells = frame.select(LINE, REASON, **by_role)
            if self.input_type is InputType.LOG and "clicks" in columns:
                unmapped = frame.drop(LINE, REASON, *set(filter(None, columns.values())))
                cells = cells.with_columns(join_segment_cells(unmapped))
            if self._total_finder:
                cells = _mark_non_data(cells, self._total_finder.find_totals(frame, cells))
            yield _apply_known_format(cells, self.mapping)

    def read_batches(self) -> Iterator[Batch]:
        date_orders: dict[str, DateOrder | UnreadableFileError] = {}
        encoding = None
        for cells in self.read_cells():
            for role in (_DATE_ROLES & self.roles.keys()) - date_orders.keys():
                if has_year_last_dates(cells[role]):
                    date_orders[role] = self._find_date_order(self.roles[role])
            if not encoding and "query" in cells and len(queries := sample_values(cells["query"])):
                encoding = detect_query_encoding(queries)
            query_encoding, file_encoding = encoding or QueryEncoding.PLAIN, self.source.options.encoding
            yield Batch(cells, self.input_type, self.roles, dict(date_orders), query_encoding, file_encoding)

    def _add_new_columns(self, frame: pl.DataFrame, name_by_key: Mapping[str, str]) -> None:
        existing_keys = set(map(normalize_header, self.header))
        if new_names := [name for key, name in name_by_key.items() if key not in existing_keys]:
            self.header += new_names
            new_columns = pl.DataFrame([frame[name] for name in new_names])
            self.mapping = extend_mapping(self.mapping, new_columns, self._header_overrides)

    def _find_date_order(self, column: str) -> DateOrder | UnreadableFileError:
        dates = ((frame[column], frame[LINE]) for frame in self.table.read_batches() if column in frame)
        try:
            return self.source.options.date_order or infer_date_order(dates)
        except UnreadableFileError as error:
            return error

    def _count_header_matches(self, row: Sequence[str]) -> int:
        if len(row) == 1 and is_sparse_key(row[0]):
            return 1
        types = [self.source.input_type] if self.source.input_type else [InputType.LOG, InputType.DOCUMENTS]
        return len(map_header(row, types, self._header_overrides).roles)

    def _has_required_role(self, row: Sequence[str]) -> bool:
        input_type = self.source.input_type or InputType.LOG
        required = {"title"} if input_type is InputType.DOCUMENTS else {"query", "name", "path"}
        return not required.isdisjoint(map_header(row, [input_type], self._header_overrides).roles)


def _escape_selectors(frame: pl.DataFrame) -> pl.DataFrame:
    """Quote the column names that Polars would interpret as a wildcard or a regular expression."""
    frame.columns = [f'"{n}"' if n == "*" or (n[:1], n[-1:]) == ("^", "$") else n for n in frame.columns]
    return frame


def _mark_non_data(cells: pl.DataFrame, mask: pl.Series) -> pl.DataFrame:
    return cells.with_columns(cells[REASON].set(mask, DropReason.NOT_DATA.value))


def _apply_known_format(cells: pl.DataFrame, mapping: ColumnMapping) -> pl.DataFrame:
    """Apply the row filters and the transforms to the original cells, and then the fallbacks."""
    if not (known := mapping.known_format):
        return cells
    cells = _mark_non_data(cells, find_repeated_headers(cells, mapping.roles))
    reasons = (pl.when(condition).then(pl.lit(reason.value)) for reason, condition in known.row_filters)
    cells = cells.with_columns(pl.coalesce(REASON, *reasons), **known.transforms)
    return cells.with_columns(pl.coalesce(map(get_cell, roles)) for roles in known.fallbacks.items())
