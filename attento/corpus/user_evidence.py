"""Whether a group of log rows comes from several people, with or without user ids."""

from collections.abc import Sequence

import polars as pl

from attento.config.corpus import CorpusConfig
from attento.ingestion.cleaning.dates import DAY_MS

MINUTE_MS = 60_000
HOUR_MS = 60 * MINUTE_MS
TIMESTAMP_MS = pl.col("day").cast(pl.Int64).fill_null(0) * DAY_MS + pl.col("time_ms")
"""Null in a row without a time of day."""


def aggregate_user_evidence(rows: pl.LazyFrame, keys: Sequence[str]) -> pl.LazyFrame:
    """Return a row per value of `keys`, with the columns that the predicates of this module read.

    A row counts by its user id, else by its session id, else by its time, else by its document.
    """
    user, session, clicks, has_time = (
        pl.col("user"),
        pl.col("session"),
        pl.col("clicks"),
        pl.col("time_ms") >= 0,
    )
    anonymous_rows = rows.filter(user.is_null(), session.is_null())
    untimed_rows = anonymous_rows.filter(has_time.is_null())
    minutes = anonymous_rows.filter(has_time).select(*keys, minute=TIMESTAMP_MS // MINUTE_MS).unique()

    def count_distinct(frame: pl.LazyFrame, values: pl.Expr, name: str) -> pl.LazyFrame:
        return frame.select(*keys, values.alias(name)).drop_nulls(name).unique().group_by(keys).len(name)

    # A row with only a date may be from any time of that day, so adjacent dates prove no span.
    day_start = pl.col("day").cast(pl.Int64) * DAY_MS
    earliest, latest = TIMESTAMP_MS.fill_null(day_start), TIMESTAMP_MS.fill_null(day_start + DAY_MS)
    has_day = pl.col("day").is_not_null()
    parts = (
        anonymous_rows.group_by(keys).agg(max_row_clicks=clicks.max()),
        anonymous_rows.filter(has_day).group_by(keys).agg(span_ms=earliest.max() - latest.min()),
        untimed_rows.group_by(keys).agg(untimed_clicks=clicks.sum()),
        count_distinct(untimed_rows, pl.col("doc_id"), "document_count"),
        count_distinct(minutes, pl.col("minute") // 60, "hour_count"),
        minutes.group_by(keys).len("minute_count"),
        count_distinct(rows.filter(user.is_null()), session, "session_count"),
    )
    evidence = rows.group_by(keys).agg(pl.any("is_aggregated"), has_two_user_ids=user.min() != user.max())
    for part in parts:
        evidence = evidence.join(part, keys, "left", nulls_equal=True)
    others = pl.exclude(*keys, "is_aggregated", "has_two_user_ids")
    return evidence.with_columns(others.fill_null(0), pl.col("has_two_user_ids").fill_null(False))


def has_conclusive_evidence(config: CorpusConfig) -> pl.Expr:
    """The evidence that a person who keeps returning, as to their own order, does not produce."""
    repeat_count = pl.max_horizontal("untimed_clicks", "minute_count", "session_count")
    is_repeated = repeat_count >= config.min_repeated_clicks
    return pl.col("is_aggregated") | pl.col("has_two_user_ids") | is_repeated


def has_several_users(config: CorpusConfig) -> pl.Expr:
    return pl.any_horizontal(
        has_conclusive_evidence(config),
        pl.col("session_count") >= config.min_sessions,
        pl.col("span_ms") >= config.min_span_hours * HOUR_MS,
        pl.max_horizontal("hour_count", "document_count") >= config.min_distinct_clicks,
        pl.col("max_row_clicks") >= config.min_row_clicks,
    )


def group_queries_by_sender(records: pl.LazyFrame) -> pl.LazyFrame:
    """Return each `query` with its `sender_group`, the lowest query that has the same only sender.

    Without ids, the queries of one clock hour have the same sender. Any other query is its own group.
    """
    hour = (TIMESTAMP_MS // HOUR_MS).cast(pl.UInt64, strict=False)
    sender, query = pl.coalesce("user", "session", hour), pl.col("query")
    senders = records.group_by(query).agg(sender=pl.when(sender.min() == sender.max()).then(sender.min()))
    group = pl.when(pl.col("sender").is_null()).then(query).otherwise(query.min().over("sender"))
    return senders.select(query, sender_group=group)
