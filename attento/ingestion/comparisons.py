"""Selection of the latest period's clicks in a report that compares two periods or two filters."""

import re
import shlex
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from attento.ingestion.cleaning.dates import parse_times
from attento.ingestion.column_mapping import ColumnMapping
from attento.ingestion.column_values import has_counts, sample_values
from attento.ingestion.columns import index_headers, match_headers
from attento.ingestion.formats.table import UnreadableFileError
from attento.ingestion.options import DateOrder

_DATE = re.compile(
    r"\d{1,4}[-/.年] ?\d\d?[-/.月] ?\d{1,4}|[a-z]{3,9}\.? \d\d?,? \d{4}|\d\d?\.? [a-z]{3,9}\.?,? \d{4}"
)
_PREVIOUS = re.compile(
    r"\b(?:previous|prior\b|same period|vorherig|vorjahr|pr[ée]c[ée]dent|anterior|vorige|poprzedni|önceki"
    r"|föregående|предыдущ|попередн)|前の|前年|이전|之前|上一|去年"
)
_TIME_UNIT = re.compile(
    r"\b(?:hours|days|months|stunden|tage|monate|heures|jours|mois|horas|d[ií]as|meses|ore|giorni|mesi|uur"
    r"|dagen|maanden|dni|miesi\w+|дней|месяц\w+|gün)\b|\d ?(?:時間|日|か月|小[时時]|天|[个個]月|시간|일|개월)"
)
_PRESET_LENGTHS = {24, 7, 28, 3, 6}  # in hours, days or months
_MAX_PERIOD_DAYS = 500  # Search Console retains 16 months
_DERIVED_HEADERS = "*diff* *change* *delta* *rate"
_COMPARISON_WIDTH = 9  # the query, and four metrics for each side


def select_latest_period(
    mapping: ColumnMapping, sample: pl.DataFrame, has_header: bool, date_order: DateOrder | None
) -> ColumnMapping:
    """Return `mapping` with `clicks` assigned to the latest period. Raise if there is no such column."""
    known = mapping.known_format
    if not known or not known.has_compare_mode or "clicks" in mapping.overridden_roles:
        return mapping
    if known.layout:
        names = sample.columns[1:3] if sample.width == _COMPARISON_WIDTH else []
    else:
        name_by_key = index_headers(sample.columns)
        derived = match_headers(_DERIVED_HEADERS, name_by_key)
        names = [
            name
            for name in mapping.list_candidates("clicks", name_by_key)
            if name not in derived and has_counts(sample_values(sample[name]))
        ]
    if len(names) < 2:
        return mapping
    index = _find_latest_index(names if has_header else [sample[n][0] or "" for n in names], date_order)
    if index is None:
        columns = [shlex.quote(n) if has_header else sample.columns.index(n) + 1 for n in names]
        options = " or ".join(f"--column clicks={column}" for column in columns)
        raise UnreadableFileError(
            f"compares {len(names)} columns of clicks, and their headers identify no latest period: "
            f"pass {options}, or export it without a comparison"
        )
    return replace(mapping, roles={**mapping.roles, "clicks": names[index]})


def _find_latest_index(headers: Sequence[str], date_order: DateOrder | None) -> int | None:
    labels = [unicodedata.normalize("NFKC", header).lower() for header in headers]
    dates = [_DATE.findall(label) for label in labels]
    if any(dates):
        return _compare_date_ranges(dates, date_order) if all(dates) else None
    current = [index for index, label in enumerate(labels) if not _PREVIOUS.search(label)]
    if len(current) == 1:
        return current[0]
    return 0 if len(labels) == 2 and _is_preset_comparison(*labels) else None


def _is_preset_comparison(first: str, second: str) -> bool:
    """Recognize "last 28 days" and its baseline in any language. A preset lists the latest period first."""
    lengths, baseline_lengths = (list(map(int, re.findall(r"\d{1,9}", label))) for label in (first, second))
    if len(lengths) != 1 or lengths[0] not in _PRESET_LENGTHS:
        return False
    if _TIME_UNIT.search(first):
        return baseline_lengths in (lengths, [])  # the same period of the previous year has no number
    # `_TIME_UNIT` covers English, so an English label without a unit is a query or page filter.
    return baseline_lengths == lengths and not re.search(r"\bclicks\b|/", first)


def _compare_date_ranges(ranges: Sequence[Sequence[str]], date_order: DateOrder | None) -> int | None:
    """Return the index of the range that is the latest under every date order that gives valid ranges."""

    def parse_range(texts: Sequence[str], order: DateOrder) -> tuple[int, int] | None:
        start, end = parse_times(pl.Series([texts[0], texts[-1]]), lambda: order)["day"].cast(pl.Int32)
        is_valid = start is not None and end is not None and 0 <= end - start <= _MAX_PERIOD_DAYS
        return (start, end) if is_valid else None

    indices: set[int | None] = set()
    for order in [date_order] if date_order else list(DateOrder):
        periods = [period for texts in ranges if (period := parse_range(texts, order))]
        if len(periods) == len(ranges):
            latest = max(start for start, _ in periods), max(end for _, end in periods)
            indices.add(periods.index(latest) if periods.count(latest) == 1 else None)
    return indices.pop() if len(indices) == 1 else None
