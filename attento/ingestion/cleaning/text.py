"""Text cleaning: removes markup and control characters, and normalizes typographic punctuation."""

import html
import re
from collections.abc import Callable

import polars as pl

from attento.ingestion.formats.table import LIST_DELIMITER

_ENTITY = r"&(?:amp;)*#?\w{1,32};"
_TAG = r"(?i)</?(?:a|b|i|u|em|strong|span|mark|font|sup|sub|small)(?:\s+[\w-]+=[^<>]*)?>"
_BREAK = r"(?i)</?(?:p|br|div|li|ul|ol|h[1-6]|tr|td|table)(?:\s+[\w-]+=[^<>]*)?\s*/?>"
_ANY_MARKUP = r"(?is)<!--.*?-->|<script\b.*?</script>|<style\b.*?</style>|</?[a-z][\w:-]*(?:\s[^<>]*)?/?>"
_INVISIBLE = r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
_NEEDS_CLEANING = r"[^ -%'-;=-~]|  |\*\*"
_NULL_VALUES = ["", "-", "--", "\\N", "NULL", "N/A", "#N/A", "n/a", "NaN"]
_NULL_VALUES += ["(not set)", "(not provided)", "(other)"]  # from analytics tools


def map_distinct(values: pl.Series, transform: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Apply an expensive `transform` once per distinct value."""
    distinct = values.drop_nulls().unique()
    results = transform(distinct)
    if distinct.is_empty():
        return values.cast(results.dtype)
    return values.replace_strict(distinct, results, default=None, return_dtype=results.dtype)


def map_matches(values: pl.Series, pattern: str, transform: Callable[[str], str | None]) -> pl.Series:
    matches = values.filter(values.str.contains(pattern)).unique()
    replacements = pl.Series(map(transform, matches), dtype=pl.String)
    return values.replace(matches, replacements) if len(matches) else values


def set_null(values: pl.Series, mask: pl.Series) -> pl.Series:
    return values.set(mask.fill_null(False), None)


def normalize_nulls(values: pl.Series) -> pl.Series:
    """Trim `values`, and replace the placeholders for a missing value with null."""
    values = values.str.strip_chars()
    return set_null(values, values.is_in(_NULL_VALUES))


def clean_text(values: pl.Series) -> pl.Series:
    matches = values.filter(values.str.contains(_NEEDS_CLEANING)).unique()
    if matches.is_empty():
        return normalize_nulls(values)
    cleaned = (
        map_matches(matches, _ENTITY, _unescape_html)
        .str.replace_all(_TAG, "")
        .str.replace_all(_BREAK, " ")
        .str.replace_all(_INVISIBLE, "")
        .str.replace_many(["’", "‘", "–", "‑"], ["'", "'", "-", "-"])
        .str.replace_all(r"\s+", " ")
        .str.replace_all(" — ", " - ", literal=True)
        .str.replace_all(r"(^|[ -~])“([ -~]*)”", '${1}"${2}"')
        .str.replace_all(r"(^|\s)\*\*(\w[^*]*)\*\*", "${1}${2}")
        .str.normalize("NFC")
    )
    return normalize_nulls(values.replace(matches, cleaned))


def strip_markup(html_text: pl.Expr) -> pl.Expr:
    """Remove every tag, comment and script from a field that is known to be HTML."""
    return html_text.str.replace_all(_TAG, "").str.replace_all(_ANY_MARKUP, " ")


def _unescape_html(text: str) -> str:
    """Decode only entities that end in a semicolon: "R&D&notes" contains none."""
    return re.sub(_ENTITY, lambda match: html.unescape(re.sub("(amp;)+(?=.)", "", match[0])), text)


def split_path(path: str) -> list[str]:
    """Return the names in "Sport > Tennis" or "/Sport/Tennis"."""
    parts = path.split("/") if path.startswith("/") else re.split("[>›»→＞]", path)
    return [part.strip() for part in parts if part.strip()]


def clean_category(values: pl.Series) -> pl.Series:
    """Return the first path in each cell, as "A > B"."""
    paths = clean_text(values)
    return map_matches(paths, ".", lambda cell: " > ".join(split_path(_get_first_path(cell))) or None)


def _get_first_path(cell: str) -> str:
    """A comma may be part of a name, so it ends a path only if the same root follows it."""
    path = cell.split(LIST_DELIMITER)[0]
    root, separator, _ = path.partition(">")
    return re.split(rf"[,;]\s*{re.escape(root.strip())}\s*>", path)[0] if separator else path
