"""Parsing of counts and ids in the notations of spreadsheets and reports."""

import polars as pl

from attento.ingestion.cleaning.text import map_distinct, normalize_nulls

MAX_CLICKS = 10**11
ROUNDED_ID_PATTERN = r"^\d[.,]\d+E\+\d\d$"  # a long number that a spreadsheet has rounded


def parse_counts(values: pl.Series) -> pl.Series:
    """Return 0 for an empty cell and null for an invalid count."""
    return map_distinct(normalize_nulls(values).fill_null("0"), _parse_counts)


def _parse_counts(values: pl.Series) -> pl.Series:
    text = values.str.normalize("NFKC").str.to_lowercase()
    text = text.replace({"true": "1", "yes": "1", "false": "0", "no": "0"})
    # Counts are integers, so "1.234" is 1234, unless every value has three zero decimals, as in "1.000".
    if not (text.str.contains(r"^\d+\.000$") | (text == "0")).all():
        is_grouped = text.str.contains(r"^[1-9]\d{0,2}(?:(?:[,. '’]\d{2,3})*[,. '’]\d{3})(?:[.,]0{1,2})?$")
        text = text.str.replace(r"[.,]0{1,2}$", "").str.replace_all(r"\D", "").zip_with(is_grouped, text)
    number = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    is_valid = (number == number.floor()) & number.is_between(0, MAX_CLICKS)
    return pl.select(pl.when(is_valid).then(number.cast(pl.Int64, strict=False))).to_series()


def clean_ids(values: pl.Series) -> pl.Series:
    """Preserve leading zeros. Strip ".0" if every id has it, since the column was exported as floats."""
    ids = normalize_nulls(values.str.replace_all(r"[\x00-\x1f]", ""))
    return ids.str.strip_suffix(".0") if ids.str.contains(r"^\d+\.0$").all() else ids
