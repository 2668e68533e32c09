"""Bot traffic filtering."""

import polars as pl

from attento.config.corpus import CorpusConfig


def filter_bot_traffic(records: pl.DataFrame, config: CorpusConfig) -> pl.DataFrame:
    """Drop all rows of users far more active than the median, and any user's excessive repeats of a query."""
    rows, count = records.lazy().with_columns(sender=pl.coalesce("user", "session")), pl.col("len")
    daily_counts = rows.drop_nulls("sender").group_by("sender", "day").len().collect()
    senders = daily_counts.group_by("sender").agg(peak=count.max(), total=count.sum())
    if senders.height < 2:
        return records
    peak, total = pl.col("peak"), pl.col("total")
    median = senders.select(peak.quantile(0.5, "lower")).item()
    bots = senders.filter(peak >= max(config.min_bot_daily_rows, config.min_bot_median_multiple * median))
    active_senders = senders.filter(total >= config.min_bot_daily_repeats)["sender"]
    # If the median sender is that active too, the column identifies proxies or stores rather than people.
    is_excessive = peak >= max(config.min_bot_daily_repeats, median + 1)
    is_excessive |= total >= max(config.min_bot_total_repeats, median + 1)
    active_rows = rows.filter(pl.col("sender").is_in(active_senders.implode()))
    repeats = active_rows.group_by("sender", "query", "day").len()
    repeats = repeats.group_by("sender", "query").agg(peak=count.max(), total=count.sum())
    excessive_repeats = repeats.filter(is_excessive).collect()
    if bots.is_empty() and excessive_repeats.is_empty():
        return records
    rows = rows.filter(~pl.col("sender").is_in(bots["sender"].implode()).fill_null(False))
    return rows.join(excessive_repeats.lazy(), ["sender", "query"], "anti").drop("sender").collect()
