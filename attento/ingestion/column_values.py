"""Tests of a column's sampled values, to confirm or rule out the role that its header suggests."""

from collections.abc import Callable

import polars as pl

from attento.ingestion.cleaning.dates import parse_times
from attento.ingestion.cleaning.numbers import parse_counts
from attento.ingestion.cleaning.text import normalize_nulls
from attento.ingestion.options import DateOrder

MAX_SAMPLE_ROWS = 2000
URL_PATTERN = r"(?i)^(?:https?://|/[^\s/]|/$|[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}/)\S*$"
NUMBER_PATTERN = r"^[-+<>]?\s?\d[\d.,'’\s]*%?$"
_FLAG = r"(?i)^(?:true|false|yes|no)$"
_JSON_OBJECT = r"""^\[?\s*\{\s*(?:\\?["']|\}$)"""
_REQUEST = r"^(?:https?://|[/?])\S*=|^[\w.]+=\S*&[\w.]+="
_URL_OR_LIST = r"^http|\|$"
# Excludes Unix times, and Excel serials with a time of day.
_DURATION = r"(?i)^(?:\d{1,8}|\d{1,4}[.,]\d+|[\d.,]+ ?(?:[mµμun]?s|m?secs?|seconds?))$"
_MIN_MATCH_RATIO = 0.8
_MIN_PROSE_LENGTH = 120


def sample_values(column: pl.Series) -> pl.Series:
    """Return non-blank values that are evenly spaced over `column`."""
    values = column.drop_nulls()
    values = values.filter(values != "")
    return normalize_nulls(values.gather_every(len(values) // MAX_SAMPLE_ROWS + 1)).drop_nulls()


def mostly_matches(values: pl.Series, pattern: str) -> bool:
    return len(values) > 0 and values.str.contains(pattern).sum() >= _MIN_MATCH_RATIO * len(values)


def has_counts(values: pl.Series) -> bool:
    return parse_counts(values).count() * 2 > len(values)


def has_times(values: pl.Series) -> bool:
    def count_valid(order: DateOrder) -> int:
        return int((~parse_times(values, lambda: order)["is_invalid"]).sum())

    return any(count_valid(order) * 2 > len(values) for order in DateOrder)


def has_dates(values: pl.Series) -> bool:
    """Return whether `values` include the date, unlike times of day."""

    def count_dates(order: DateOrder) -> int:
        return parse_times(values, lambda: order)["day"].count()

    return any(count_dates(order) * 2 > len(values) for order in DateOrder)


def has_durations(values: pl.Series) -> bool:
    return mostly_matches(values, _DURATION)


def has_words(values: pl.Series) -> bool:
    """Return whether `values` are natural language, as opposed to numbers, codes, URLs or JSON."""
    is_text = values.str.contains(r"\p{L}{2}") & ~values.str.contains(f"{_JSON_OBJECT}|{URL_PATTERN}")
    is_phrase = is_text & values.str.contains(r"\s|[^\x00-\x7f]")
    return is_text.sum() * 2 > len(values) and is_phrase.sum() * 5 >= len(values)


def has_prose(values: pl.Series) -> bool:
    is_long = (values.str.len_bytes() >= _MIN_PROSE_LENGTH) & ~values.str.contains(_URL_OR_LIST)
    return has_words(values) and is_long.sum() * 2 > len(values)


def has_lowercase_text(values: pl.Series) -> bool:
    """Return whether `values` resemble the queries of a report, unlike its countries, devices and pages."""
    is_lowercase = mostly_matches(values, r"^[^\p{Lu}]*\p{Ll}[^\p{Lu}]*$")
    return is_lowercase and not mostly_matches(values, URL_PATTERN)


def _exclude_patterns(*patterns: str) -> Callable[[pl.Series], bool]:
    return lambda values: not any(mostly_matches(values, pattern) for pattern in patterns)


_TEST_BY_ROLE: dict[str, Callable[[pl.Series], bool]] = {
    "query": _exclude_patterns(_FLAG, _JSON_OBJECT, _REQUEST),
    "doc_id": _exclude_patterns(_FLAG, _JSON_OBJECT),
    "url": _exclude_patterns(_FLAG, _JSON_OBJECT),
    "title": _exclude_patterns(_FLAG, _JSON_OBJECT),
    "text": _exclude_patterns(_FLAG, _JSON_OBJECT),
    "category": _exclude_patterns(_FLAG, _JSON_OBJECT, r"^[\d|,]+$"),  # ids are not category names
    "published": _exclude_patterns(_FLAG, r"^'?-?[01]$"),
    "user": _exclude_patterns(_FLAG),
    "session": _exclude_patterns(_FLAG),
    "clicks": has_counts,
    "time": has_times,
    "day": has_times,
}


def fits_role(values: pl.Series, role: str) -> bool:
    """Return whether `values` are plausible for `role`. An empty sample is."""
    return values.is_empty() or role not in _TEST_BY_ROLE or _TEST_BY_ROLE[role](values)


def describe_layout(samples: list[pl.Series]) -> str:
    """Return a letter per column: q (lowercase text), i (integer), p (percentage), n (number) or t."""

    def classify_column(values: pl.Series) -> str:
        if mostly_matches(values, r"^%\s?[\d.,]+$|^[\d.,]+\s?%$"):
            return "p"
        if mostly_matches(values, NUMBER_PATTERN):
            return "i" if parse_counts(values).null_count() == 0 else "n"
        return "q" if has_lowercase_text(values) else "t"

    return "".join(map(classify_column, samples))
