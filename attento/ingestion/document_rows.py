"""Row cleaning for documents tables."""

from collections.abc import Callable
from hashlib import blake2b

import polars as pl

from attento.ingestion.cleaning.numbers import ROUNDED_ID_PATTERN, clean_ids
from attento.ingestion.cleaning.pii import has_email
from attento.ingestion.cleaning.text import clean_category, clean_text, map_distinct, map_matches, set_null
from attento.ingestion.cleaning.urls import clean_url, clean_urls
from attento.ingestion.formats.table import LINE
from attento.ingestion.rejections import select_drop_reason
from attento.ingestion.report import DropReason
from attento.ingestion.schemas import DOCUMENT_ROWS
from attento.ingestion.table_reader import Batch

INVALID_DATE = "#invalid_date"
MAX_TITLE_LENGTH = 2000
MAX_ID_LENGTH = 4000
HAS_ROUNDED_ID = DropReason.ROUNDED_ID, pl.col("doc_id").str.contains(ROUNDED_ID_PATTERN)


def clean_document_rows(batch: Batch) -> pl.DataFrame:
    """Return `DOCUMENT_ROWS` with `LINE` and `REASON`. An invalid date becomes null; its row is retained."""
    cells, times = batch.cells, batch.parse_times("published")
    rows = clean_document_columns(cells).with_columns(text=clean_text(cells["text"]), published=times["day"])
    has_no_document = DropReason.NO_DOCUMENT, pl.col("doc_id").is_null()
    reason = select_drop_reason(cells, batch.roles, has_no_document, HAS_ROUNDED_ID)
    return rows.select(cells[LINE], reason, times["is_invalid"].alias(INVALID_DATE), *DOCUMENT_ROWS)


def clean_document_columns(
    cells: pl.DataFrame, redact_titles: Callable[[pl.Series], pl.Series] = lambda titles: titles
) -> pl.DataFrame:
    """Return `DOCUMENT_COLUMNS`. `doc_id` is the id, else the URL, else a hash of the title."""
    ids = map_matches(clean_ids(cells["doc_id"]).str.head(MAX_ID_LENGTH), "^https?://|@", _sanitize_id)
    urls = clean_urls(cells["url"]).fill_null(set_null(ids, ~ids.str.contains("^https?://")))
    titles = redact_titles(clean_text(cells["title"]).str.head(MAX_TITLE_LENGTH))
    title_ids = map_distinct(
        set_null(titles, ids.is_not_null() | urls.is_not_null()),
        lambda texts: pl.Series([f"title-{_hash_text(text)}" for text in texts], dtype=pl.String),
    )
    doc_ids, has_id = ids.fill_null(urls).fill_null(title_ids), ids.is_not_null() & ~ids.eq_missing(urls)
    rows = pl.DataFrame({"doc_id": doc_ids, "has_id": has_id, "url": urls, "title": titles})
    return rows.with_columns(category=clean_category(cells["category"]))


def _hash_text(text: str) -> str:
    """This hash and the prefixes "title-" and "id-" form published document ids, and must not change."""
    return blake2b(text.encode(), digest_size=8).hexdigest()


def _sanitize_id(doc_id: str) -> str | None:
    if doc_id.startswith(("http://", "https://")):
        return clean_url(doc_id)
    return f"id-{_hash_text(doc_id)}" if has_email(doc_id) else doc_id
