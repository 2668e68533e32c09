"""Follow-up queries: consecutive queries in one session."""

import polars as pl

from attento.config.corpus import CorpusConfig
from attento.corpus.user_evidence import TIMESTAMP_MS
from attento.ingestion.cleaning.dates import DAY_MS


def count_follow_ups(records: pl.DataFrame, config: CorpusConfig) -> pl.DataFrame:
    """Rows are ordered by timestamp, so the result does not depend on how a log is split or sorted."""
    user, session, time, query = (pl.col(name) for name in ("user", "session", "time", "query"))
    rows = records.lazy().drop_nulls("time_ms").filter(user.is_not_null() | session.is_not_null())
    rows = rows.select(user, session, query, time=TIMESTAMP_MS).sort(user, session, time, query)
    gap = time.shift(-1) - time
    max_gap = pl.when(session.is_null()).then(config.session_gap_minutes * 60_000).otherwise(DAY_MS)
    is_within_gap = (gap > 0) & (gap <= max_gap)
    is_same_session = user.eq_missing(user.shift(-1)) & session.eq_missing(session.shift(-1))
    pairs = rows.with_columns(next_query=query.shift(-1), is_follow_up=is_same_session & is_within_gap)
    pairs = pairs.filter("is_follow_up", query != pl.col("next_query"))
    senders = pairs.select(query, "next_query", sender=pl.coalesce(user, session), has_id=user.is_not_null())
    counts = senders.unique().group_by(query, "next_query").agg(pl.len(), id_count=pl.sum("has_id"))
    # Too few sessions count as one person, whose sequence of queries is private.
    count, id_count = pl.col("len"), pl.col("id_count")
    has_several_users = (id_count > 1) | (count - id_count >= config.min_sessions)
    return counts.select(
        query, "next_query", users=pl.when(has_several_users).then(count).otherwise(1)
    ).collect()
