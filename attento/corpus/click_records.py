"""The rows of all logs with queries and documents encoded as integers, so that they fit in memory."""

import polars as pl

_COLUMNS = ("spelling", "query", "doc_id", "clicks", "day", "time_ms", "user", "session", "is_aggregated")


def encode_click_records(
    log: pl.LazyFrame, spellings: pl.DataFrame, document_codes: pl.DataFrame
) -> tuple[pl.DataFrame, int]:
    """Return the records, and the number of events that match no query."""
    rows = log.join(spellings.lazy(), "raw_query", "left").join(document_codes.lazy(), "doc_id", "left")
    rows = rows.with_columns(doc_id="code")
    if log.select(pl.col("is_search").any()).collect().item():
        rows = _join_searches(rows.select(*_COLUMNS, "query_id", "is_search").collect().lazy())
    records = rows.select(_COLUMNS).collect()
    unmatched_count = records["query"].null_count()
    return records.drop_nulls("query") if unmatched_count else records, unmatched_count


def _join_searches(rows: pl.LazyFrame) -> pl.LazyFrame:
    """Give each event the query of its search. A search without events counts once, with no document."""
    is_search = pl.col("is_search") & pl.col("query_id").is_not_null()
    events, searches = rows.filter(~is_search), rows.filter(is_search)
    searches = searches.sort("spelling", "day", "time_ms", "user").unique("query_id", keep="first")
    if_matched = pl.when(pl.col("is_search_right").is_not_null())
    joined = events.join(searches, "query_id", "left").with_columns(
        *(if_matched.then(f"{name}_right").otherwise(name).alias(name) for name in ("spelling", "query")),
        *(pl.coalesce(name, f"{name}_right") for name in ("day", "time_ms", "session")),
        user=pl.coalesce("user_right", "user"),
    )
    unclicked = searches.drop_nulls("query").join(events, "query_id", "anti")
    return pl.concat([joined.select(_COLUMNS), unclicked.select(_COLUMNS)])
