"""Checking files, and listing and removing a workspace's inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from attento.errors import AttentoError
from attento.ingestion.file_reader import check_column_overrides, read_file
from attento.ingestion.input_store import InputStore
from attento.ingestion.manifest import InputEntry
from attento.ingestion.preview import Record, build_preview, drop_repeated_searches
from attento.ingestion.report import UNMATCHED_EVENTS_MESSAGE, FileReport
from attento.ingestion.source_files import SourceFiles
from attento.runtime.files import write_atomically
from attento.runtime.workspace import Workspace

_SEARCHES = pl.DataFrame(schema={"query_id": pl.UInt64, "raw_query": pl.String})


@dataclass(frozen=True)
class CheckResult:
    reports: tuple[FileReport, ...]
    errors: tuple[str, ...]  # one message per reason that a build would reject these files
    previews: tuple[list[Record], ...] = ()  # the first retained rows of each report's file

    def to_json(self) -> dict[str, object]:
        pairs = zip(self.reports, self.previews, strict=True)
        files = [report.to_json() | {"preview": preview} for report, preview in pairs]
        return {"files": files, "errors": list(self.errors)}


class _RowSampler:
    """A sink that retains a file's first rows, and the keys that join events to searches."""

    def __init__(self, row_count: int, earlier_searches: Sequence[pl.DataFrame]) -> None:
        self._row_count = row_count
        self._earlier_searches = earlier_searches  # of the preceding files
        self.first_rows = pl.DataFrame()
        self.searches: list[pl.DataFrame] = []
        self.event_query_ids: list[pl.Series] = []  # of the events without a query of their own
        self.has_event_with_query = False

    def add_rows(self, rows: pl.DataFrame) -> None:
        if "is_search" in rows:
            rows = rows.filter(pl.col("clicks") > 0)  # excludes placeholders and revisions to zero
            is_search, has_query = rows["is_search"], rows["raw_query"].is_not_null()
            self.searches.append(rows[_SEARCHES.columns].filter(is_search))
            self.event_query_ids.append(rows["query_id"].filter(~has_query))
            self.has_event_with_query |= (has_query & ~is_search).any()
        if self.first_rows.height < self._row_count or not self.first_rows.width:
            rows = pl.concat([self.first_rows, rows], how="diagonal")
            if self._row_count and "is_search" in rows:
                rows = drop_repeated_searches(rows, pl.concat([_SEARCHES, *self._earlier_searches]))
            self.first_rows = rows.head(self._row_count)


def check_sources(
    sources: SourceFiles, rejects_path: Path | None = None, preview_row_count: int = 0
) -> CheckResult:
    """Read files as a build would, without storing them. List the rejected lines in `rejects_path` as CSV."""
    if rejects_path and rejects_path.exists() and rejects_path.read_bytes()[:16] != b"file,line,reason":
        raise AttentoError(f"{rejects_path} exists and is not a list of rejects: choose another name.")
    reports, errors = [], []
    samplers: list[_RowSampler] = []
    rejects = [pl.DataFrame(schema={"file": pl.String, "line": pl.UInt32, "reason": pl.String})]
    for source in list(sources):
        sampler = _RowSampler(preview_row_count, [frame for other in samplers for frame in other.searches])
        try:
            parsed = read_file(source, b"", sampler.add_rows)
        except AttentoError as error:
            errors.append(str(error))
            continue
        reports.append(parsed.report)
        samplers.append(sampler)
        # A spreadsheet cannot interpret an absolute path as a formula.
        file = pl.lit(str(source.path.resolve())).alias("file")
        rejects.append(parsed.rejects.select(file, "line", pl.col("reason").cast(pl.String)))
    searches = pl.concat([_SEARCHES, *(frame for sampler in samplers for frame in sampler.searches)])
    if not errors:
        check_column_overrides(sources.options, reports)
        if _has_only_unmatched_events(samplers, searches):
            errors.append(UNMATCHED_EVENTS_MESSAGE)
    if rejects_path:
        write_atomically(rejects_path, pl.concat(rejects).write_csv())
    pairs = zip(samplers, reports, strict=True)
    previews = tuple(build_preview(sampler.first_rows, report.kind, searches) for sampler, report in pairs)
    return CheckResult(tuple(reports), tuple(dict.fromkeys(errors)), previews)


def _has_only_unmatched_events(samplers: Sequence[_RowSampler], searches: pl.DataFrame) -> bool:
    batches = [ids for sampler in samplers for ids in sampler.event_query_ids if len(ids)]
    if not batches or any(sampler.has_event_with_query for sampler in samplers):
        return False
    return not pl.concat(batches).is_in(searches["query_id"].implode()).any()


def list_inputs(workspace: Path | str) -> list[InputEntry]:
    return InputStore(Workspace.open(workspace, create=False)).list_inputs()


def remove_inputs(workspace: Path | str, names: Sequence[str]) -> list[InputEntry]:
    """Delete the inputs selected by id, path or file name. The next build updates the graph."""
    store = InputStore(Workspace.open(workspace, create=False))
    with store.workspace.acquire_build_lock():
        committed, staged = store.list_inputs(), store.stage_removal(names)
        staged.commit()
    return [entry for entry in committed if entry not in staged.inputs]
