"""The Parquet reader. Typed columns are converted to the strings that a text file would contain."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from attento.ingestion.formats.records import flatten_records
from attento.ingestion.formats.table import LINE, LIST_DELIMITER, NULL_REASON, Table, TableHints

BATCH_ROWS = 250_000
_NESTED_BATCH_ROWS = 20_000


def open_parquet(source: Path | bytes, hints: TableHints) -> Table:
    scan = pl.scan_parquet(source, glob=False, hive_partitioning=False)
    columns = list(enumerate(scan.collect_schema().items()))
    cells = [cell for index, (name, dtype) in columns for cell in _to_strings(pl.nth(index), name, dtype)]
    object_lists = [
        pl.nth(index)
        for index, (_, dtype) in columns
        if isinstance(dtype, pl.List) and isinstance(dtype.inner, pl.Struct)
    ]
    batch_rows = _NESTED_BATCH_ROWS if object_lists else BATCH_ROWS

    def read_batches() -> Iterator[pl.DataFrame]:
        for start in range(0, scan.select(pl.len()).collect().item(), batch_rows):
            batch = scan.slice(start, batch_rows)
            rows = batch.select(cells).collect()
            if object_lists:
                records = batch.select(object_lists).collect().to_dicts()
                rows = rows.with_columns(flatten_records(records, hints))
            yield rows.with_row_index(LINE, start + 1).with_columns(NULL_REASON)

    return Table("Parquet", read_batches)


def _to_strings(cell: pl.Expr, name: str, dtype: pl.DataType) -> Iterator[pl.Expr]:
    if isinstance(dtype, pl.Struct):
        for field in dtype.fields:
            yield from _to_strings(cell.struct.field(field.name), f"{name}.{field.name}", field.dtype)  # type: ignore[arg-type]
    elif dtype == pl.List(pl.String):
        yield (cell.list.join(LIST_DELIMITER) + LIST_DELIMITER).alias(name)
    elif isinstance(dtype, pl.Datetime):
        utc_time = cell.dt.convert_time_zone("UTC") if dtype.time_zone else cell
        yield utc_time.dt.to_string("%F %T%.3f").alias(name)
    elif dtype.is_float():
        integer = pl.when(cell == cell.floor()).then(cell.cast(pl.Int64, strict=False).cast(pl.String))
        yield pl.coalesce(integer, cell.fill_nan(None).cast(pl.String)).alias(name)
    elif not dtype.is_nested() and dtype not in (pl.Binary, pl.Duration):
        yield cell.cast(pl.String).alias(name)
