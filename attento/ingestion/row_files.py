"""Storage of cleaned rows in content-addressed Parquet files."""

import hashlib
import io
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from attento.errors import AttentoError
from attento.ingestion.columns import normalize_header
from attento.ingestion.file_reader import ParsedFile, read_file, translate_read_errors
from attento.ingestion.garbage import mark_disposable
from attento.ingestion.manifest import SEARCH_CONSOLE, InputEntry
from attento.ingestion.schemas import SCHEMAS
from attento.ingestion.segments import SEGMENT, find_hosts, hash_segments
from attento.ingestion.source_files import SourceFile
from attento.runtime.executor import Executor
from attento.runtime.files import open_atomic_path, translate_disk_errors, write_atomically

STORED_COLUMN_NAMES = {"raw_query": "typed", "time_ms": "clock", "is_anonymous": "stands_in"}
"""The columns of `schemas` that are stored under another name. Stored names must not change."""
_HASH_BATCH_ROWS = 500_000

StoredFile = tuple[InputEntry, ParsedFile]


def scan_rows(directory: Path, entry: InputEntry) -> pl.LazyFrame:
    """Return the columns in `SCHEMAS`, and `SEGMENT` if `entry.segment_signature` is set."""
    rows = _scan_parquet(directory / entry.rows_file)
    try:
        rows.collect_schema()
    except (OSError, pl.exceptions.PolarsError):
        raise AttentoError(
            f"The stored rows of {entry.path} are missing or damaged: add that file again, "
            f"or run `attento inputs remove {entry.id}`."
        ) from None
    return rows.rename({stored: name for name, stored in STORED_COLUMN_NAMES.items()}, strict=False)


def store_file(
    directory: Path, source: SourceFile, salt: bytes, commit_number: int, executor: Executor
) -> StoredFile:
    with translate_read_errors(source), source.path.open("rb") as file:
        file_digest = hashlib.file_digest(file, "sha256").hexdigest()
    with translate_disk_errors(directory), TemporaryDirectory(".partial", ".", directory) as parts_directory:
        parts: list[Path] = []
        hosts: set[str] = set()

        def write_part(rows: pl.DataFrame) -> None:
            if SEGMENT in rows:
                hosts.update(find_hosts(rows))
                segments = hash_segments(rows[SEGMENT], salt)
                rows = rows.with_columns(segments) if segments.count() else rows.drop(SEGMENT)
            parts.append(Path(parts_directory, f"{len(parts)}.parquet"))
            rows.rename(STORED_COLUMN_NAMES, strict=False).write_parquet(parts[-1], compression="lz4")

        parsed = read_file(source, salt, write_part, executor)
        rows = pl.concat(map(_scan_parquet, parts), how="diagonal")
        has_segments = SEGMENT in rows.collect_schema()
        digest, row_count = _store_rows(directory, rows)
    report = parsed.report
    keys = {role: normalize_header(name) for role, name in report.columns.items()}
    ignored_keys = " ".join(sorted(map(normalize_header, report.ignored)))
    entry = InputEntry(
        path=str(source.path.resolve()),
        input_type=report.kind,
        digest=digest,
        original_row_count=row_count,
        file_digest=file_digest,
        stored_digest=digest,
        row_count=row_count,
        header_signature=" ".join(sorted(keys[role] for role in keys.keys() - {"text", "category"})),
        commit_number=commit_number,
        overwrites_days=report.restates_days,
        source=report.source,
        is_aggregated=report.is_aggregated,
        has_documents=report.has_documents,
        covered_days=tuple(map(date.isoformat, report.covered_days)) if report.restates_days else (),
        hosts=tuple(sorted(hosts)) if report.source == SEARCH_CONSOLE else (),
        segment_signature=hashlib.sha256(ignored_keys.encode()).hexdigest()[:16] if has_segments else None,
    )
    if not parsed.rejects.is_empty():
        mark_disposable(directory / entry.rejects_file)
        write_atomically(directory / entry.rejects_file, parsed.rejects.write_csv())
    return _update_days(directory, entry), parsed


def recover_entry(path: Path, commit_number: int) -> InputEntry:
    """Describe a row file from its contents. The name and format of its source file are unknown."""
    try:
        rows = _scan_parquet(path)
        row_count, stored_names = rows.select(pl.len()).collect().item(), rows.collect_schema().names()
        input_type = next(
            input_type
            for input_type, schema in SCHEMAS.items()
            if all(STORED_COLUMN_NAMES.get(name, name) in stored_names for name in schema)
        )
    except (pl.exceptions.PolarsError, StopIteration):
        raise AttentoError(f"{path} is damaged: move it out of the workspace.") from None
    digest, signature = path.stem, "recovered" if SEGMENT in stored_names else None
    entry = InputEntry(str(path), input_type, digest, row_count, "", digest, row_count, "", commit_number)
    return _update_days(path.parent, replace(entry, segment_signature=signature))


def rewrite_rows(directory: Path, entry: InputEntry, rows: pl.LazyFrame) -> InputEntry:
    """Stage `rows` as the stored rows of `entry`."""
    digest, row_count = _store_rows(directory, rows.rename(STORED_COLUMN_NAMES, strict=False))
    return _update_days(directory, replace(entry, stored_digest=digest, row_count=row_count))


def starts_with_rows(directory: Path, entry: InputEntry, prefix: InputEntry) -> bool:
    rows, count = _scan_parquet(directory / entry.rows_file), prefix.original_row_count
    rows = rows if prefix.segment_signature else rows.drop(SEGMENT, strict=False)
    return entry.row_count > count and _compute_digest(rows, count) == prefix.digest


def is_reordering(directory: Path, entry: InputEntry, other: InputEntry) -> bool:
    """Return whether two logs have the same rows in any order, from `other.retention_start` on."""

    def sum_row_hashes(log: InputEntry) -> int:
        rows = _scan_since(directory, log, date.fromisoformat(other.retention_start or date.min.isoformat()))
        if not (entry.segment_signature and other.segment_signature):
            rows = rows.drop(SEGMENT, strict=False)
        return int(rows.select(pl.struct(pl.all()).hash().sum()).collect().item())

    is_comparable = entry.input_type is other.input_type and (directory / other.rows_file).exists()
    has_same_extent = (entry.row_count, entry.last_day) == (other.original_row_count, other.last_day)
    return is_comparable and has_same_extent and sum_row_hashes(entry) == sum_row_hashes(other)


def _update_days(directory: Path, entry: InputEntry) -> InputEntry:
    rows = _scan_parquet(directory / entry.rows_file)
    if "day" not in rows.collect_schema():
        return entry
    days = rows.select(first_day=pl.min("day"), last_day=pl.max("day")).cast(pl.String).collect()
    return replace(entry, **days.row(0, named=True))


def _scan_since(directory: Path, entry: InputEntry, day: date) -> pl.LazyFrame:
    return _scan_parquet(directory / entry.rows_file).filter((pl.col("day") >= day).fill_null(True))


def _scan_parquet(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path, glob=False, hive_partitioning=False)


def _store_rows(directory: Path, rows: pl.LazyFrame) -> tuple[str, int]:
    row_count = rows.select(pl.len()).collect().item()
    digest = _compute_digest(rows, row_count)
    path = directory / f"{digest}.parquet"
    if not path.exists():
        mark_disposable(path)
    with open_atomic_path(path) as temporary_path:
        rows.sink_parquet(temporary_path)
    return digest, row_count


def _compute_digest(rows: pl.LazyFrame, row_count: int) -> str:
    """Hash the column names and the rows as CSV, since Parquet bytes depend on the writer."""
    digest = hashlib.sha256(" ".join(rows.collect_schema()).encode())
    flat_rows = rows.with_columns(pl.col(pl.List(pl.String)).list.join("\x1f")).head(row_count)
    for batch in flat_rows.collect_batches(chunk_size=_HASH_BATCH_ROWS):
        batch.write_csv(buffer := io.BytesIO(), include_header=False)
        digest.update(buffer.getbuffer())
    return digest.hexdigest()[:32]
