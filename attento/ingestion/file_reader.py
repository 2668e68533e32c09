"""Parsing of one file into cleaned rows and a report."""

import codecs
import gzip
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import partial

import polars as pl

from attento.errors import AttentoError
from attento.ingestion.category_rows import clean_category_rows
from attento.ingestion.columns import normalize_header, parse_column_overrides
from attento.ingestion.document_rows import INVALID_DATE, clean_document_rows
from attento.ingestion.entity_rows import clean_entity_rows
from attento.ingestion.formats.table import LINE, REASON, UnreadableFileError
from attento.ingestion.log_rows import ACTION, clean_log_rows
from attento.ingestion.options import InputType, ReadOptions
from attento.ingestion.report import DroppedRows, DropReason, FileReport
from attento.ingestion.schemas import SCHEMAS
from attento.ingestion.segments import SEGMENT
from attento.ingestion.source_files import SourceFile
from attento.ingestion.table_reader import Batch, TableReader
from attento.runtime.executor import LOCAL_EXECUTOR, Executor

_MAX_REPORTED_LINES = 5
_MAX_REPORTED_ACTIONS = 8
_ERROR_REASONS = [reason.value for reason in DropReason if reason.is_error]
_CONTENT_COLUMNS = ("title", "text", "url", "category", "published")
_OPTIONAL_ROLES_BY_REASON = {
    DropReason.INVALID_CLICKS: ("clicks",),
    DropReason.INVALID_TIME: ("time", "day"),
    DropReason.ROUNDED_ID: ("doc_id",),
}
_IDENTIFIER = r"^[A-Za-z][\w.:-]{0,39}$"  # any other action name may be a user's text


@dataclass(frozen=True)
class ParsedFile:
    report: FileReport
    rejects: pl.DataFrame  # the `line` and `reason` of each row that is malformed or contains PII


@dataclass
class _RowStatistics:
    """What a report needs to know about the cleaned rows, accumulated over batches."""

    kept_count: int = 0
    invalid_date_count: int = 0
    has_content: bool = False  # some retained document has more than an id
    dropped: list[pl.DataFrame] = field(default_factory=list)
    days: set[date] = field(default_factory=set)
    covered_days: set[date] = field(default_factory=set)
    dropped_actions: Counter[str] = field(default_factory=Counter)

    def add_batch(self, rows: pl.DataFrame) -> None:
        reasons = rows[REASON]
        is_kept = reasons.is_null()
        self.kept_count += reasons.null_count()
        self.dropped.append(rows.select(line=LINE, reason=reasons.cast(pl.Enum(DropReason))).drop_nulls())
        if INVALID_DATE in rows:
            self.invalid_date_count += int((rows[INVALID_DATE] & is_kept).sum())
            self.has_content |= any(rows[n].filter(is_kept).count() for n in _CONTENT_COLUMNS)
        if ACTION in rows:
            is_valid = ~reasons.is_in([*_ERROR_REASONS, DropReason.NOT_DATA.value], nulls_equal=True)
            self.days.update(rows["day"].filter(is_kept).drop_nulls().unique())
            self.covered_days.update(rows["day"].filter(is_valid).drop_nulls().unique())
            actions = rows[ACTION].filter(reasons == DropReason.NON_CLICK_ACTION.value)
            actions = actions.filter(actions.str.contains(_IDENTIFIER))
            self.dropped_actions.update(dict(actions.value_counts(sort=True).head(100).rows()))

    def list_warnings(self) -> list[str]:
        warnings = []
        if count := self.invalid_date_count:
            warnings.append(f"Documents kept with no date, since theirs is not understood: {count:,}.")
        if actions := sorted(self.dropped_actions.items(), key=lambda item: (-item[1], item[0])):
            listed = ", ".join(f"{name} ({count:,})" for name, count in actions[:_MAX_REPORTED_ACTIONS])
            warnings.append(f"Actions that do not count as clicks: {listed}.")
        return warnings


def read_file(
    source: SourceFile, salt: bytes, sink: Callable[[pl.DataFrame], None], executor: Executor = LOCAL_EXECUTOR
) -> ParsedFile:
    """Pass the retained rows to `sink` in batches. Reject a file that is empty or mostly malformed."""
    with translate_read_errors(source):
        reader = TableReader(source)
    input_type, known = reader.input_type, reader.mapping.known_format
    restates_days = bool(known and known.restates_days) and "day" in reader.roles
    statistics = _RowStatistics()
    for rows in _clean_batches(reader, salt, executor):
        statistics.add_batch(rows)
        sink(_select_stored_rows(rows, input_type, restates_days))
    dropped, roles, days = pl.concat(statistics.dropped), reader.mapping.reported_roles, statistics.days
    report = FileReport(
        path=str(source.path),
        kind=input_type,
        format=reader.table.format,
        columns=roles,
        ignored=tuple(n for n in reader.header if n not in roles.values() and not n.startswith("column ")),
        kept=statistics.kept_count,
        dropped=_summarize_drops(dropped),
        remarks=(*reader.table.warnings, *statistics.list_warnings()),
        days=(min(days), max(days)) if days else (),
        source=known.name if known else None,
        is_aggregated=bool(known and known.is_aggregated) and not roles.keys() & {"user", "session"},
        restates_days=restates_days,
        covered_days=tuple(sorted(statistics.covered_days)),
    )
    _validate_report(report)
    if input_type is InputType.DOCUMENTS and not statistics.has_content:
        raise AttentoError(
            f"{source.path} has documents with no title, text or URL: name their columns with "
            "--column title=HEADER and --column text=HEADER."
        )
    listed_reasons = [*_ERROR_REASONS, DropReason.PII.value]
    return ParsedFile(report, dropped.filter(pl.col("reason").is_in(listed_reasons)))


def _select_stored_rows(rows: pl.DataFrame, input_type: InputType, restates_days: bool) -> pl.DataFrame:
    reason = pl.col(REASON)
    # A row that is revised to zero clicks overrides the earlier count.
    is_stored = reason.is_null() | ((reason == DropReason.NO_CLICKS.value) & restates_days)
    stored = rows.filter(is_stored).select(*SCHEMAS[input_type], *([SEGMENT] if SEGMENT in rows else []))
    if input_type is not InputType.LOG:
        return stored
    # The ids of type-ahead searches are stored, so that their events are dropped too.
    searches = rows.filter("is_search", reason == DropReason.TYPE_AHEAD.value).drop_nulls("query_id")
    return pl.concat([stored, searches.select("query_id", "is_search")], how="diagonal")


def _clean_batches(reader: TableReader, salt: bytes, executor: Executor) -> Iterator[pl.DataFrame]:
    with translate_read_errors(reader.source):
        if reader.input_type is InputType.CATEGORIES:
            cells = pl.concat(reader.read_cells())
            yield clean_category_rows(cells, reader.roles)
        else:
            yield from executor.map_shards(partial(_clean_batch, salt), reader.read_batches())


def _clean_batch(salt: bytes, batch: Batch) -> pl.DataFrame:
    if batch.input_type is InputType.ENTITIES:
        return clean_entity_rows(batch.cells, batch.roles)
    return clean_log_rows(batch, salt) if batch.input_type is InputType.LOG else clean_document_rows(batch)


def _summarize_drops(dropped: pl.DataFrame) -> tuple[DroppedRows, ...]:
    groups = dropped.group_by("reason").agg(pl.len(), pl.col("line").bottom_k(_MAX_REPORTED_LINES))
    rows = groups.sort("reason").rows()
    return tuple(DroppedRows(DropReason(reason), n, tuple(sorted(lines))) for reason, n, lines in rows)


def _validate_report(report: FileReport) -> None:
    errors = [dropped for dropped in report.dropped if dropped.reason.is_error]
    if 2 * sum(dropped.rows for dropped in errors) > report.read:
        main_cause = max(errors, key=lambda dropped: dropped.rows)
        roles = _OPTIONAL_ROLES_BY_REASON.get(main_cause.reason, ())
        hints = "".join(
            f" To ignore the column {report.columns[role]}, pass --column {role}=none."
            for role in roles
            if role in report.columns
        )
        raise AttentoError(
            f"Most of the {report.read:,} rows of {report.path} are invalid, "
            f"with {main_cause.render_text()}: "
            f"fix the file, or select the correct columns with --column.{hints}"
        )
    is_revised_to_zero = report.restates_days and any(
        d.reason is DropReason.NO_CLICKS for d in report.dropped
    )
    if not report.kept and not is_revised_to_zero:
        causes = "; ".join(dropped.render_text() for dropped in report.dropped)
        raise AttentoError(f"{report.path} has no row to keep ({causes}): check the export and its columns.")


def check_column_overrides(options: ReadOptions, reports: list[FileReport]) -> None:
    """Reject a --column header that matches no file, so that a typo is not treated as a missing column."""
    mapped_keys = {normalize_header(name) for report in reports for name in report.columns.values()}
    for role, name in parse_column_overrides(options.columns).headers.items():
        if reports and normalize_header(name) not in mapped_keys:
            raise AttentoError(f"No file has a column {name} to read as {role}: fix the --column option.")


@contextmanager
def translate_read_errors(source: SourceFile) -> Iterator[None]:
    path, encoding = source.path, source.options.encoding
    try:
        codecs.encode("", encoding).decode(encoding)
    except (LookupError, TypeError, AttributeError, UnicodeError):
        raise AttentoError(f"Unknown encoding {encoding}: try utf-8, cp1252 or gb18030.") from None
    try:
        yield
    except UnreadableFileError as error:
        raise AttentoError(f"{path} {error}.") from None
    except UnicodeError:
        raise AttentoError(f"{path} is not {encoding} text: try --encoding cp1252 or gb18030.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error, pl.exceptions.ComputeError):
        raise AttentoError(f"{path} is damaged or truncated: export or copy it again.") from None
    except OSError as error:
        cause = (error.strerror or "damaged").lower()
        raise AttentoError(f"Cannot read {path} ({cause}): check the file and its permissions.") from None
