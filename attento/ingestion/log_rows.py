"""Row cleaning for search logs."""

from collections.abc import Sequence
from hashlib import blake2b

import polars as pl

from attento.ingestion.cleaning.actions import classify_actions
from attento.ingestion.cleaning.numbers import parse_counts
from attento.ingestion.cleaning.pii import PII_PREFILTER, has_email, has_pii
from attento.ingestion.cleaning.queries import clean_queries
from attento.ingestion.cleaning.result_pages import RESULTS_TITLE, remove_result_pages
from attento.ingestion.cleaning.text import map_distinct, map_matches, normalize_nulls, set_null
from attento.ingestion.document_rows import HAS_ROUNDED_ID, clean_document_columns
from attento.ingestion.formats.table import LINE
from attento.ingestion.rejections import select_drop_reason
from attento.ingestion.report import DropReason
from attento.ingestion.schemas import LOG_ROWS
from attento.ingestion.segments import SEGMENT
from attento.ingestion.table_reader import Batch

MAX_QUERY_LENGTH = 500
ACTION = "#action"
_IMPRESSION = r"(?i)impression|^\s*(?:imp|show|shown|display|hover|scroll|view.item.list)\s*$|曝光|展[示现]"
_ANONYMOUS_IDS = ("0", "-1", "null", "none", "None", "undefined", "unknown", "anonymous", "guest")
_CRAWLER = r"(?i)bot[/;)-]|bot$|crawler|spider|slurp|scrapy|headless"


def clean_log_rows(batch: Batch, salt: bytes) -> pl.DataFrame:
    """Return `LOG_ROWS` with `LINE`, `REASON`, `ACTION` and, if the log has counts, `SEGMENT`."""
    cells, roles = batch.cells, batch.roles
    action_names = normalize_nulls(cells["action"])
    actions = classify_actions(action_names)
    documents = clean_document_columns(remove_result_pages(cells), _redact_titles)
    if actions["is_search"].any():  # the object of a search event is not a clicked result
        documents = documents.select(pl.when(~actions["is_search"]).then(pl.all()).name.keep())
        documents = documents.with_columns(pl.col("has_id").fill_null(False))
    # Searches and events may share a file, so each row is classified.
    has_document = documents["doc_id"].is_not_null()
    is_search = (action_names.is_null() | actions["is_search"]) & ~has_document
    is_click = actions["is_standard_click"] | (actions["shows_interest"] & has_document)
    # Both events and searches have the client id, so it identifies a user more reliably.
    user = normalize_nulls(cells["client"]).fill_null(cells["user"]) if "query_id" in roles else cells["user"]
    queries, has_invalid_escapes = clean_queries(cells["query"], batch.query_encoding, batch.file_encoding)
    rows = documents.with_columns(
        *_parse_log_times(batch),
        raw_query=queries,
        clicks=parse_counts(cells["clicks"]) if "clicks" in roles else pl.lit(1, pl.Int64),
        user=_hash_ids(user, salt),
        session=_hash_ids(cells["session"], salt),
        is_anonymous=pl.lit(not roles.keys() & {"user", "session"}),
        query_id=_hash_ids(cells["query_id"], salt, null_ids=()),
        is_search=is_search & ("query_id" in roles),
    )
    query = pl.col("raw_query")
    conditions = (
        (DropReason.NON_CLICK_ACTION, ~(is_search | is_click) & ("action" in roles)),
        (DropReason.NON_CLICK_ACTION, cells["event"].str.contains(_IMPRESSION)),
        (DropReason.TYPE_AHEAD, cells["application"].str.contains(r"(?i)^\s*type[-_ ]?ahead")),
        (DropReason.CRAWLER, cells["agent"].str.contains(_CRAWLER)),
        (DropReason.INVALID_ESCAPES, has_invalid_escapes),
        (DropReason.NO_QUERY, query.is_null() & (pl.col("query_id").is_null() | pl.col("is_search"))),
        (DropReason.TOO_LONG, query.str.len_chars() > MAX_QUERY_LENGTH),
        (DropReason.PII, _find_pii_rows(rows)),
        (DropReason.INVALID_CLICKS, pl.col("clicks").is_null()),
        (DropReason.NO_CLICKS, pl.col("clicks") == 0),
        (DropReason.INVALID_TIME, pl.col("is_invalid")),
    )
    reason = select_drop_reason(cells, roles, *conditions, HAS_ROUNDED_ID)
    segments = [cells[SEGMENT]] if SEGMENT in cells else []
    return rows.select(cells[LINE], reason, action_names.alias(ACTION), *LOG_ROWS, *segments)


def _parse_log_times(batch: Batch) -> pl.DataFrame:
    times = batch.parse_times("time")
    if "day" not in batch.roles:
        return times
    days, has_day = batch.parse_times("day"), times["day"].is_not_null()
    return times.select(
        pl.coalesce("day", days["day"]),
        pl.when(has_day).then("time_ms").otherwise(pl.coalesce("time_ms", days["time_ms"])),
        pl.col("is_invalid") | (days["is_invalid"] & ~has_day),
    )


def _hash_ids(values: pl.Series, salt: bytes, null_ids: Sequence[str] = _ANONYMOUS_IDS) -> pl.Series:
    def hash_distinct(ids: pl.Series) -> pl.Series:
        digests = (blake2b(value.encode(), digest_size=8, key=salt).digest() for value in ids.to_list())
        return pl.Series([int.from_bytes(digest) for digest in digests], dtype=pl.UInt64)

    ids = normalize_nulls(values).str.replace(r"^(\d+)\.0$", "${1}")
    return map_distinct(set_null(ids, ids.is_in(list(null_ids))), hash_distinct)


def _find_pii_rows(rows: pl.DataFrame) -> pl.Series:
    queries = rows["raw_query"].str.head(MAX_QUERY_LENGTH)
    candidates = queries.unique().drop_nulls()
    candidates = candidates.filter(candidates.str.normalize("NFKC").str.contains(PII_PREFILTER))
    candidates = pl.Series([query for query in candidates if has_pii(query)], dtype=pl.String)
    indices = queries.is_in(candidates.implode()).fill_null(False).arg_true()
    document = pl.concat_str(pl.when("has_id").then("doc_id"), "title", separator=" ", ignore_nulls=True)
    pairs = rows[indices].select(queries[indices], document.str.to_lowercase()).rows()
    is_pii = {pair: has_pii(*pair) for pair in set(pairs)}
    mask = pl.repeat(False, rows.height, eager=True)
    return mask.scatter(indices, pl.Series([is_pii[pair] for pair in pairs], dtype=pl.Boolean))


def _redact_titles(titles: pl.Series) -> pl.Series:
    """Remove the titles of pages generated for one visitor, such as search result pages."""
    titles = set_null(titles, titles.str.contains(RESULTS_TITLE))
    return map_matches(titles, "@", lambda title: None if has_email(title) else title)
