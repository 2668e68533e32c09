"""Deduplication of overlapping exports of one log. Shards and distinct logs add up.

Two exports overlap if, in the period that both cover, the rows of one are contained in the other's. The
count of a row is then its maximum over the exports, not its sum.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import combinations

import numpy as np
import polars as pl

from attento.corpus.shards import Export, StoredInput, group_exports, have_comparable_segments
from attento.numeric.arrays import Array

_MIN_MATCH_RATIO = 0.9  # Late events and revised counts make two exports of one period differ slightly.
_MIN_BOUNDARY_MATCH_RATIO = 0.5
_MIN_DISTINCT_RATIO = 0.5
_MIN_CONCLUSIVE_CLICKS = 100
_ROW_SCHEMA = {"row": pl.UInt32, "input": pl.UInt32, "key": pl.UInt64, "clicks": pl.Int64}


@dataclass(frozen=True)
class _DayRows:
    """One export's rows of one day."""

    rows: pl.DataFrame  # in file order
    keys: Array  # distinct and sorted; the next two arrays are aligned with it
    clicks: Array
    times: Array
    is_aggregated: bool
    has_ids: bool  # each row is one event, with a time of day or an id

    @classmethod
    def from_rows(cls, rows: pl.DataFrame) -> "_DayRows":
        totals = rows.group_by("key").agg(pl.sum("clicks"), pl.first("time_ms").fill_null(-1)).sort("key")
        is_aggregated = bool((rows["clicks"] > 1).any())
        has_ids = not is_aggregated and 2 * rows["has_id"].sum() > rows.height
        keys, clicks, times = (column.to_numpy() for column in totals)
        return cls(rows.select(*_ROW_SCHEMA), keys, clicks, times, is_aggregated, has_ids)

    @property
    def is_repetitive(self) -> bool:
        """Rows that repeat often are contained in another shard by chance."""
        return len(self.keys) < _MIN_DISTINCT_RATIO * self.rows.height

    def lookup_clicks(self, keys: Array) -> Array:
        indices = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[indices] == keys, self.clicks[indices], 0)


_Days = dict[date, _DayRows]


def deduplicate_overlaps(inputs: Sequence[StoredInput]) -> list[StoredInput]:
    """Subtract from each log the clicks that another export of the same log has too."""
    exports = group_exports(inputs, (i for i, (entry, _) in enumerate(inputs) if not entry.overwrites_days))
    ranges = {export: (export.first_day, export.last_day) for export in exports}
    exports.sort(key=lambda export: (ranges[export], sorted(entry.path for entry in export.entries)))
    pairs = [
        (first, second) for first, second in combinations(exports, 2) if ranges[second][0] <= ranges[first][1]
    ]
    shared_ranges = defaultdict(set)
    for first, second in pairs:
        for export in (first, second):
            shared_ranges[export].add((ranges[second][0], min(ranges[first][1], ranges[second][1])))

    @cache
    def read_days(export: Export, with_segments: bool) -> _Days:
        days = {
            start + timedelta(n)
            for start, end in shared_ranges[export]
            for n in range((end - start).days + 1)
        }
        partitions = export.scan_keys(days, with_segments).collect().partition_by("day", as_dict=True)
        return {day: _DayRows.from_rows(rows) for (day,), rows in partitions.items()}

    remainders: defaultdict[tuple[Export, date], list[pl.DataFrame]] = defaultdict(list)
    for first, second in pairs:
        with_segments = have_comparable_segments((first, second))
        first_days, second_days = read_days(first, with_segments), read_days(second, with_segments)
        days = sorted(first_days.keys() & second_days.keys())
        if days and _is_same_log(first, second, days, first_days, second_days):
            for day in days:
                # The more complete export of the day keeps its rows.
                sides = (first, first_days[day]), (second, second_days[day])
                (_, complete), (export, partial) = sorted(sides, key=lambda side: -side[1].clicks.sum())
                remainders[export, day].append(_subtract_clicks(partial, complete))
    read_days.cache_clear()
    return _update_clicks(inputs, [rows for frames in remainders.values() for rows in frames])


def _is_same_log(
    first: Export, second: Export, days: Sequence[date], first_days: _Days, second_days: _Days
) -> bool:
    sides = [rows[day] for rows in (first_days, second_days) for day in days]
    if all(rows.has_ids and not rows.is_repetitive for rows in sides):
        return _have_same_events(first, second, days, first_days, second_days)
    # Without ids, equal rows may be different clicks, so the shape of the overlap must also fit.
    first_bounds, second_bounds = _get_bounds(first), _get_bounds(second)
    is_boundary = first_bounds[0] < first_bounds[1] == second_bounds[0] < second_bounds[1]
    has_equal_day = False
    for day in days:
        small, large = sorted((first_days[day], second_days[day]), key=lambda rows: rows.clicks.sum())
        other_clicks, is_repetitive = (
            large.lookup_clicks(small.keys),
            small.is_repetitive or large.is_repetitive,
        )
        if (other_clicks == small.clicks).sum() >= (1 if is_repetitive else _MIN_MATCH_RATIO) * max(
            len(small.keys), len(large.keys)
        ):
            has_equal_day = True
            continue
        if is_repetitive:
            keys, other_keys = small.rows["key"], large.rows["key"]
            is_contained = keys.equals(other_keys.head(len(keys))) or keys.equals(other_keys.tail(len(keys)))
        else:
            min_ratio = _MIN_BOUNDARY_MATCH_RATIO if is_boundary and large.is_aggregated else _MIN_MATCH_RATIO
            is_contained = np.minimum(small.clicks, other_clicks).sum() > min_ratio * small.clicks.sum()
        # An export can be partial only on its first or last day.
        if not is_contained or day not in (first_bounds if small is first_days[day] else second_bounds):
            return False
    return has_equal_day or (len(days) == 1 and first_bounds != second_bounds)


def _have_same_events(
    first: Export, second: Export, days: Sequence[date], first_days: _Days, second_days: _Days
) -> bool:
    matched_clicks, comparable_clicks = 0, 0
    for day in days:
        sides = (first, first_days[day]), (second, second_days[day])
        # An export may start or end at any time of day. A single common instant is a cut between shards.
        start = max(rows.times.min() if day == export.first_day else -1 for export, rows in sides)
        end = min(rows.times.max() if day == export.last_day else np.inf for export, rows in sides)
        if start > end and len(days) == 1:
            return False
        totals = [
            rows.clicks[(rows.times >= start) & (rows.times <= end) | (start >= end)].sum()
            for _, rows in sides
        ]
        matched = np.minimum(
            first_days[day].clicks, second_days[day].lookup_clicks(first_days[day].keys)
        ).sum()
        if min(totals) >= _MIN_CONCLUSIVE_CLICKS and 2 * matched < min(totals):
            return False
        matched_clicks, comparable_clicks = matched_clicks + matched, comparable_clicks + min(totals)
    return bool(matched_clicks and matched_clicks >= _MIN_MATCH_RATIO * comparable_clicks)


def _get_bounds(export: Export) -> tuple[date, date]:
    """Forgetting an export's first days must not change how it compares with others."""
    was_truncated = any(entry.retention_start for entry in export.entries)
    return export.first_day - timedelta(was_truncated), export.last_day


def _subtract_clicks(partial: _DayRows, complete: _DayRows) -> pl.DataFrame:
    """Return the rows of `partial`, each with the clicks that remain after subtracting `complete`."""
    duplicate_clicks = pl.Series(complete.lookup_clicks(partial.rows["key"].to_numpy()))
    remainder = (pl.col("clicks").cum_sum().over("key") - duplicate_clicks).clip(0, pl.col("clicks"))
    return partial.rows.select("input", "row", remainder=remainder)


def _update_clicks(inputs: Sequence[StoredInput], remainders: Sequence[pl.DataFrame]) -> list[StoredInput]:
    updated = list(inputs)
    if remainders:
        minimums = pl.concat(remainders).group_by("input", "row").agg(pl.min("remainder"))
        for (index,), changes in minimums.partition_by("input", as_dict=True, include_key=False).items():
            entry, rows = inputs[index]
            rows = rows.with_row_index("row").join(changes.lazy(), "row", "left", maintain_order="left")
            rows = rows.filter(pl.col("remainder").ne_missing(0))
            rows = rows.with_columns(clicks=pl.coalesce("remainder", "clicks"))
            updated[index] = entry, rows.drop("row", "remainder")
    return updated
