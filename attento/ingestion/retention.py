"""Deletion of the log rows that precede the workspace's retention cutoff."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import polars as pl

from attento.ingestion.manifest import InputEntry
from attento.ingestion.options import InputType
from attento.ingestion.row_files import rewrite_rows, scan_rows


def count_expired_rows(directory: Path, entry: InputEntry, cutoff: date) -> int:
    if not _has_expired_rows(entry, cutoff):
        return 0
    is_expired = (pl.col("day") < cutoff) & (pl.col("clicks") > 0)
    return int(scan_rows(directory, entry).select(is_expired.sum()).collect().item())


def delete_expired_rows(directory: Path, inputs: Sequence[InputEntry], cutoff: date) -> list[InputEntry]:
    """An input that loses all its rows stays in the manifest, so that adding it again has no effect.

    A row with no date is deleted if all the dated rows with its `query_id` are.
    """
    if not any(_has_expired_rows(entry, cutoff) for entry in inputs):
        return list(inputs)
    day, query_id = pl.col("day"), pl.col("query_id")
    logs = {entry: scan_rows(directory, entry) for entry in inputs if entry.input_type is InputType.LOG}
    linked = pl.concat(rows.select(query_id, day) for rows in logs.values()).drop_nulls("query_id")
    searches = linked.group_by(query_id).agg(last_day=day.max(), is_undated=day.is_null().any())
    expired_ids = searches.filter("is_undated", pl.col("last_day") < cutoff).collect()["query_id"]
    is_expired = pl.coalesce(day < cutoff, query_id.is_in(expired_ids.implode()), False)

    def delete_rows(entry: InputEntry) -> InputEntry:
        is_candidate = _has_expired_rows(entry, cutoff) or (len(expired_ids) and entry in logs)
        if is_candidate and logs[entry].select(is_expired.any()).collect().item():
            entry = rewrite_rows(directory, entry, logs[entry].filter(~is_expired))
            return replace(entry, retention_start=cutoff.isoformat())
        return entry

    return list(map(delete_rows, inputs))


def _has_expired_rows(entry: InputEntry, cutoff: date) -> bool:
    return entry.first_day is not None and entry.first_day < cutoff.isoformat()
