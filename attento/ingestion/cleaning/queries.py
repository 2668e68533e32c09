"""Removal of the encodings in which logs write their queries."""

import re
from enum import Enum, auto
from functools import partial
from urllib.parse import unquote

import polars as pl

from attento.ingestion.cleaning.text import clean_text, map_matches

_ESCAPE = r"%[0-9A-Fa-f]{2}"
_NON_ASCII_CODE = r"(?:[89A-Fa-f][0-9A-Fa-f]|u[0-9A-Fa-f]{4})"
_NESTED_ESCAPE = re.compile(rf"%(?:25)+(?:20|{_NON_ASCII_CODE})")
_UTF16_ESCAPES = re.compile(r"(?:%u[0-9A-Fa-f]{4})+")  # from JavaScript's escape()
# A percentage ("100%acrylic") and a wildcard or a variable ("%date%") only resemble an escape.
_PERCENT_TOKEN = re.compile(rf"\d ?{_ESCAPE}|(?<!\w)%[a-f]{{2}}[a-z]+\b(?!{_ESCAPE})|(?P<escape>{_ESCAPE})")
_MAX_ENCODING_DEPTH = 3
_PLUS_BETWEEN_WORDS = r"\w\w\+\w|\w\+\w\w"
_MIN_ENCODED_RATIO = 0.1
_MAX_PLAIN_RATIO = 0.05


class QueryEncoding(Enum):
    PLAIN = auto()
    BRACKETS = auto()  # "[camp+stove]"
    URL = auto()  # "caf%C3%A9+table"


def detect_query_encoding(values: pl.Series) -> QueryEncoding:
    """Decide for a whole column, since "black+decker" alone may be plain text or URL-encoded."""
    if values.str.contains(r"^\[.*\]$").sum() > 0.9 * len(values):
        return QueryEncoding.BRACKETS
    queries = values.unique()
    is_plain = queries.str.contains(r"[^!-~]")
    candidates = queries.filter(~is_plain)
    has_escape = pl.Series([_decode_escapes(query) != query for query in candidates], dtype=pl.Boolean)
    encoded_count = int((has_escape | candidates.str.contains(_PLUS_BETWEEN_WORDS)).sum())
    max_plain_count = encoded_count * (1 if has_escape.any() else _MAX_PLAIN_RATIO)
    is_encoded = encoded_count > _MIN_ENCODED_RATIO * len(queries) and is_plain.sum() <= max_plain_count
    return QueryEncoding.URL if is_encoded else QueryEncoding.PLAIN


def clean_queries(
    values: pl.Series, encoding: QueryEncoding, file_encoding: str
) -> tuple[pl.Series, pl.Series]:
    """Return the decoded queries, and a mask of those that are null because their escapes are invalid."""
    if encoding is QueryEncoding.BRACKETS:
        queries = clean_text(values).str.strip_prefix("[").str.strip_suffix("]")
        values = queries.str.replace_all(r"\++([^+\s])", " ${1}")
    is_form = encoding is QueryEncoding.URL
    marker = rf"{_ESCAPE}|\+" if is_form else "%(?:25)*(?:20|40)"
    pattern = rf"^\s*\S*(?:{marker})\S*\s*$|%(?:25)*{_NON_ASCII_CODE}"
    is_ascii_compatible = "%".encode(file_encoding) == b"%"  # unlike UTF-16
    codec = file_encoding if is_ascii_compatible else "utf-8"
    decoded = map_matches(values, pattern, partial(_decode_query, is_form=is_form, codec=codec))
    return clean_text(decoded), decoded.is_null() & values.is_not_null()


def _decode_query(query: str, is_form: bool, codec: str) -> str | None:
    if is_form and " " not in query.strip():
        # A client that does not escape plus signs sends "c++ book" as "c+++book", and "disney+" unchanged.
        query = re.sub(r"(?<=[^+])(\+\+)?\+(?=[^+])|(?<=\w\w)\+\+(?=\w\w)(?!\d)", r"\1 ", query.strip())
        query = re.sub(r"(?<!\+)\+$", "", query) if " " in query else query
    for _ in range(_MAX_ENCODING_DEPTH):
        decoded = _decode_escapes(query, codec)
        if decoded is None or decoded == query or not _NESTED_ESCAPE.search(query):
            return decoded
        query = decoded
    return None


def _decode_escapes(query: str, codec: str = "utf-8") -> str | None:
    """Return None if the escapes are invalid in UTF-8 and `codec`, or `query` if its "%" signs are text."""
    if "%" not in query:
        return query
    text = _UTF16_ESCAPES.sub(_decode_utf16, query)
    as_utf8, as_codec = (_unquote_printable(text, name) for name in ("utf-8", codec))
    if text == query and not any(match["escape"] for match in _PERCENT_TOKEN.finditer(query)):
        return as_utf8 or query
    # Some characters of a double-byte codec are also valid UTF-8: %C3%AB is "毛" in GBK, or "ë".
    if as_utf8 and as_codec and len(as_codec) <= len(as_utf8) and not re.search("[A-Za-z]", as_utf8):
        return as_codec
    return as_utf8 or as_codec


def _decode_utf16(match: re.Match[str]) -> str:
    return bytes.fromhex(match[0].replace("%u", "")).decode("utf-16-be", "replace")


def _unquote_printable(text: str, codec: str) -> str | None:
    decoded = unquote(text, codec)
    return None if re.search(r"[\x00-\x08\x80-\x9f\ufffd]", decoded) else decoded
