"""Selection of the reason for dropping a row."""

from collections.abc import Mapping

import polars as pl

from attento.ingestion.formats.table import REASON
from attento.ingestion.report import DropReason

_TOTAL = r"(?i)^\s*(?:(?:grand )?totals?|sum|合计|总计)\s*:?\s*$"
_ADS_TOTAL = r"^\s*Total: [A-Z]"


def select_drop_reason(
    cells: pl.DataFrame, roles: Mapping[str, str], *conditions: tuple[DropReason, pl.Expr | pl.Series]
) -> pl.Expr:
    """Return the `REASON` column: a non-data row, else a format error, else the first true condition."""
    reasons = (pl.when(condition).then(pl.lit(reason.value)) for reason, condition in conditions)
    not_data = pl.when(_find_non_data_rows(cells, roles)).then(pl.lit(DropReason.NOT_DATA.value))
    return pl.coalesce(not_data, cells[REASON], *reasons).alias(REASON)


def find_repeated_headers(cells: pl.DataFrame, roles: Mapping[str, str]) -> pl.Series:
    matches = (pl.col(role).str.strip_chars(" \ufeff") == name for role, name in roles.items())
    return cells.select(pl.all_horizontal(matches).fill_null(False)).to_series()


def _find_non_data_rows(cells: pl.DataFrame, roles: Mapping[str, str]) -> pl.Series:
    """Return a mask of the repeated headers of concatenated files, and of rows that are named as totals."""
    mask = pl.lit(find_repeated_headers(cells, roles))
    if "query" in roles and "clicks" in roles:
        mask |= pl.col("query").str.contains(_ADS_TOTAL)
    if len(roles) > 1 and cells.height > 1:
        last_row = cells.row(-1, named=True)
        labels = [last_row[role] for role in roles if role != "clicks" and (last_row[role] or "").strip(" -")]
        has_total_label = pl.Series(labels, dtype=pl.String).str.contains(_TOTAL).any()
        # "total" may also be a query, but then it has a document, or clicks that are not the sum.
        if has_total_label and (_ends_with_sum(cells["clicks"]) if "clicks" in roles else len(labels) == 1):
            mask |= pl.int_range(pl.len()) == pl.len() - 1
    return cells.select(mask.fill_null(False)).to_series()


def _ends_with_sum(clicks: pl.Series) -> bool:
    counts = clicks.str.replace_all(r"\D", "").cast(pl.Float64, strict=False).fill_null(0)
    return bool(counts[-1] >= counts.head(-1).sum() or counts[-1] == 0)
