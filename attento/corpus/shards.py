"""Grouping of inputs into exports, each one file or a set of shards, and keys to compare their rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from attento.ingestion.manifest import InputEntry
from attento.ingestion.segments import SEGMENT

StoredInput = tuple[InputEntry, pl.LazyFrame]

_KEY_COLUMNS = ("raw_query", "doc_id", "time_ms", "user", "session", "query_id", "is_search")


@dataclass(frozen=True, eq=False)
class Export:
    shards: dict[int, StoredInput]  # by index in the list of all inputs

    @property
    def entries(self) -> list[InputEntry]:
        return [entry for entry, _ in self.shards.values()]

    @property
    def first_day(self) -> date:
        return date.fromisoformat(min(filter(None, (entry.first_day for entry in self.entries))))

    @property
    def last_day(self) -> date:
        return date.fromisoformat(max(filter(None, (entry.last_day for entry in self.entries))))

    @property
    def segment_signature(self) -> str | None:
        signatures = {entry.segment_signature for entry in self.entries}
        return signatures.pop() if len(signatures) == 1 else None

    def scan_keys(self, days: Iterable[date], with_segments: bool) -> pl.LazyFrame:
        """Return the rows of `days` as `input` and `row` indexes, with their dimensions hashed as `key`."""
        key = pl.struct(*_KEY_COLUMNS, *[SEGMENT] * with_segments).hash()
        has_id = pl.any_horizontal(pl.col("time_ms", "user", "session", "query_id").is_not_null())
        columns = "row", "day", "time_ms", "clicks"
        is_selected = pl.col("day").is_in(pl.Series(list(days), dtype=pl.Date).implode())
        return pl.concat(
            rows.with_row_index("row")
            .filter(is_selected)
            .select(*columns, input=pl.lit(index, pl.UInt32), key=key, has_id=has_id)
            for index, (_, rows) in self.shards.items()
        )


def group_exports(inputs: Sequence[StoredInput], indices: Iterable[int]) -> list[Export]:
    """Group the dated inputs at `indices` whose paths differ only in a shard number.

    A command that repeats a path of the current export starts a new one.
    """
    commits: defaultdict[tuple[int, str, str], dict[int, StoredInput]] = defaultdict(dict)
    for index in indices:
        if (entry := inputs[index][0]).first_day:
            commits[entry.commit_number, entry.export_path, entry.header_signature][index] = inputs[index]
    exports: list[dict[int, StoredInput]] = []
    latest: dict[tuple[str, ...], dict[int, StoredInput]] = {}
    for key, shards in sorted(commits.items(), key=lambda item: item[0][0]):
        paths, export = {entry.path for entry, _ in shards.values()}, latest.get(key[1:])
        if export and not any(entry.path in paths for entry, _ in export.values()):
            export.update(shards)
        else:
            latest[key[1:]] = shards
            exports.append(shards)
    return list(map(Export, exports))


def have_comparable_segments(exports: Iterable[Export]) -> bool:
    signatures = {export.segment_signature for export in exports}
    return len(signatures) == 1 and None not in signatures
