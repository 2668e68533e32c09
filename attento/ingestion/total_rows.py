"""Detection of a report's total rows from their structure, so that their language does not matter."""

import polars as pl

from attento.ingestion.cleaning.numbers import parse_counts
from attento.ingestion.cleaning.text import normalize_nulls
from attento.ingestion.column_mapping import ColumnMapping
from attento.ingestion.column_values import NUMBER_PATTERN, mostly_matches, sample_values
from attento.ingestion.formats.table import REASON
from attento.ingestion.report import DropReason

_LABEL = r"^\s*([\p{Lu}\p{Lo}][^:：]{0,29}?)\s?[:：]"  # "Total" in "Total: Account"
_CAPITALIZED_OR_CASELESS = r"^\W*[\p{Lu}\p{Lo}]"
_MIN_UNLABELED_TOTAL = 20  # a smaller count equals the sum of the others by chance too often


class TotalRowFinder:
    """Finds totals in consecutive batches of a table of counts.

    A total is at least the sum of the rows before it, and leaves the dimensions blank. A dimension is a
    text column, such as the campaign or the URL, that every other row fills.
    """

    def __init__(self, mapping: ColumnMapping, sample: pl.DataFrame) -> None:
        self._is_vendor_report = bool(mapping.known_format and mapping.known_format.is_aggregated)
        self._click_sum = 0
        self._row_count = 0
        query = mapping.roles["query"]
        rows = sample.filter(~sample[query].str.contains(_LABEL))
        rows = rows.slice(1, rows.height - 2) if rows.height > 2 else rows.head(1)
        self._dimensions = [
            column.name
            for column in rows.drop(query)
            if normalize_nulls(column).null_count() == 0
            and not mostly_matches(sample_values(column), NUMBER_PATTERN)
        ]

    def find_totals(self, frame: pl.DataFrame, cells: pl.DataFrame) -> pl.Series:
        """Return a mask of the totals. `frame` has the file's columns, and `cells` the same rows by role."""
        clicks, labels = parse_counts(cells["clicks"]).fill_null(0), cells["query"].str.extract(_LABEL)
        is_capitalized = cells["query"].str.contains(_CAPITALIZED_OR_CASELESS).fill_null(False)
        is_blank = pl.repeat(False, frame.height, eager=True)
        for name in self._dimensions:
            if name in frame:
                is_blank |= normalize_nulls(frame[name]).is_null()
        # Concatenated reports have totals between their rows.
        mask = labels.is_not_null() & is_blank & self._is_vendor_report
        mask |= _find_trailing_label_totals(frame, cells, clicks)
        if self._row_count == 0 and frame.height > 2 and is_capitalized[0] and is_blank[0]:
            mask[0] = mask[0] or clicks[0] >= clicks.slice(1).sum()
        has_document = cells.select(pl.coalesce("doc_id", "url", "title")).to_series().tail(1)
        if is_capitalized[-1] and normalize_nulls(has_document)[0] is None:
            run_length = int(labels.reverse().rle().struct.field("len")[0]) if labels[-1] else 1
            start = frame.height - run_length
            preceding = clicks.head(start).filter(~mask.head(start))
            if self._is_total(clicks.slice(start), preceding, labels[-1] is not None, is_blank[-1]):
                mask = mask.scatter(range(start, frame.height), True)
        self._click_sum += int(clicks.filter(~mask).sum())
        self._row_count += frame.height
        return mask

    def _is_total(self, counts: pl.Series, preceding: pl.Series, has_label: bool, is_blank: bool) -> bool:
        """Return whether the last rows, which have `counts` and share their label, are totals."""
        click_sum, row_count = self._click_sum + int(preceding.sum()), self._row_count + len(preceding)
        if row_count == 0 or not (counts >= click_sum).any():
            return False
        is_exact = row_count > 1 and (counts == click_sum).any()
        if has_label:
            return is_exact or is_blank or len(counts) > 1 or self._is_vendor_report
        is_ranked = preceding.is_sorted(descending=True) and click_sum >= _MIN_UNLABELED_TOTAL
        return (is_exact and (is_blank or is_ranked)) or (is_blank and self._is_vendor_report)


def _find_trailing_label_totals(frame: pl.DataFrame, cells: pl.DataFrame, clicks: pl.Series) -> pl.Series:
    """Return a mask of rows such as ",150,Grand total": no query, and a label beyond the header's columns.

    A total of distinct users is less than the sum, so it only has to reach the count of an adjacent row.
    """
    has_label = cells[REASON].eq_missing(DropReason.TOO_MANY_FIELDS.value)
    if (last_column := frame.columns[-1]).startswith("column "):  # a spreadsheet has padded the header
        has_label |= frame[last_column].str.contains(r"\p{L}").fill_null(False)
    if not has_label.any():
        return has_label
    is_large = ((clicks >= clicks.shift(-1)) | (clicks >= clicks.shift())).fill_null(False) & (clicks > 0)
    return has_label & is_large & normalize_nulls(cells["query"]).is_null()
