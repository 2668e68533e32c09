"""Reconciliation of Search Console exports: revised days, and clicks that the site and URL tables share."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

import networkx as nx
import polars as pl

from attento.corpus.shards import Export, StoredInput, group_exports, have_comparable_segments
from attento.ingestion.manifest import SEARCH_CONSOLE


def drop_revised_days(inputs: Sequence[StoredInput]) -> list[StoredInput]:
    """Drop each day of an export that a later export of the same table and property revises."""
    updated = list(inputs)
    for indices in _iterate_tables(inputs):
        exports = group_exports(inputs, (index for index in indices if inputs[index][0].overwrites_days))
        for export, days in _find_revised_days(exports).items():
            for index, (entry, rows) in export.shards.items():
                updated[index] = entry, rows.filter(~pl.col("day").is_in(sorted(days)).fill_null(False))
    return updated


def subtract_url_clicks(inputs: Sequence[StoredInput]) -> list[StoredInput]:
    """Keep only those clicks of a site table that no URL table has for the same day and query.

    Reports without dates describe the same period only if one command added them.
    """

    def add_period(index: int) -> pl.LazyFrame:
        entry, rows = inputs[index]
        return rows.with_columns(period=pl.col("day").cast(pl.String).fill_null(str(entry.commit_number)))

    updated, keys, clicks = list(inputs), ("period", "raw_query"), pl.col("clicks")
    for indices in _group_properties(inputs):
        site_indices = [index for index in indices if not inputs[index][0].has_documents]
        if not 0 < len(site_indices) < len(indices):
            continue
        url_tables = (add_period(i).select(*keys, clicks) for i in indices if inputs[i][0].has_documents)
        url_totals = pl.concat(url_tables).group_by(keys).agg(url_clicks=clicks.sum())
        site_rows = pl.concat((add_period(i).with_columns(input=i) for i in site_indices), how="diagonal")
        remainder = (clicks.cum_sum().over(keys) - pl.col("url_clicks").fill_null(0)).clip(0, clicks)
        site_rows = site_rows.join(url_totals, keys, "left", maintain_order="left")
        remaining = site_rows.with_columns(clicks=remainder).filter(clicks > 0).collect().lazy()
        for index in site_indices:
            entry, rows = inputs[index]
            updated[index] = entry, remaining.filter(input=index).select(rows.collect_schema().names())
    return updated


def _group_properties(inputs: Sequence[StoredInput]) -> list[list[int]]:
    """Group the indexes of Search Console inputs by common hosts. With one group, all inputs are in it."""
    hosts = {index: entry.hosts for index, (entry, _) in enumerate(inputs) if entry.source == SEARCH_CONSOLE}
    graph = nx.Graph((index, host) for index in hosts for host in hosts[index])
    groups = [sorted(hosts.keys() & component) for component in nx.connected_components(graph)]
    return [*groups, [index for index in hosts if not hosts[index]]] if len(groups) > 1 else [list(hosts)]


def _iterate_tables(inputs: Sequence[StoredInput]) -> Iterator[list[int]]:
    for indices in _group_properties(inputs):
        for has_documents in (False, True):
            yield [index for index in indices if inputs[index][0].has_documents == has_documents]


def _find_revised_days(exports: Sequence[Export]) -> dict[Export, set[date]]:
    """Replay `exports` in the order in which they were added. One that is no revision is a further shard."""
    covered_days = {export: _list_covered_days(export) for export in exports}
    current: defaultdict[date, list[Export]] = defaultdict(list)
    revised_days = defaultdict(set)
    for export in sorted(exports, key=lambda export: (_get_commit_number(export), export.last_day)):
        earlier_days: defaultdict[Export, list[date]] = defaultdict(list)
        for day in covered_days[export]:
            for earlier in current[day]:
                earlier_days[earlier].append(day)
        if earlier_days and _is_revision(export, earlier_days):
            for earlier, days in earlier_days.items():
                revised_days[earlier].update(days)
            current.update({day: [] for day in covered_days[export]})
        for day in covered_days[export]:
            current[day].append(export)
    return revised_days


def _is_revision(export: Export, earlier_days: dict[Export, list[date]]) -> bool:
    """A revision repeats the keys of its days, whereas shards have few keys in common."""
    with_segments = have_comparable_segments((export, *earlier_days))
    days = {day for days in earlier_days.values() for day in days}
    rows = export.scan_keys(days, with_segments)
    earlier_rows = pl.concat(earlier.scan_keys(days, with_segments) for earlier, days in earlier_days.items())
    new, old = (
        frame.group_by("day", "key").agg(pl.sum("clicks")).collect() for frame in (rows, earlier_rows)
    )
    extent = _get_commit_number(export), export.first_day, export.last_day
    if all((_get_commit_number(other), other.first_day, other.last_day) == extent for other in earlier_days):
        # Keys repeat within an export, so files of the same days in one command must agree in counts too.
        return 2 * new.join(old, ["day", "key", "clicks"], "semi").height > max(new.height, old.height)
    common_count = new.join(old, ["day", "key"], "semi").height
    return common_count > 0 and 2 * common_count >= min(new.height, old.height)


def _get_commit_number(export: Export) -> int:
    return max(entry.commit_number for entry in export.entries)


def _list_covered_days(export: Export) -> set[date]:
    days: set[date] = set()
    for entry, rows in export.shards.values():
        days.update(map(date.fromisoformat, entry.covered_days))
        if not entry.covered_days:  # stored by release 0.1.0
            days.update(rows.select(pl.col("day").drop_nulls().unique()).collect()["day"])
    return days
