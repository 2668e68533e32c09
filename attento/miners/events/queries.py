"""Detects bursts of queries, and groups the clicked titles of event queries."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from functools import lru_cache
from itertools import compress

import polars as pl

from attento.config.events import EventConfig
from attento.corpus.click_graph import ClickGraph
from attento.miners.events.records import DocumentGroup
from attento.nlp.normalization import HAN
from attento.nlp.terms import extract_content_terms, tokenize
from attento.numeric.arrays import Vectors

_SMALL_LOG_QUERIES = 10_000
_UNIT = re.compile(rf"[{HAN}]|[^{HAN}]+")


def detect_bursts(days: pl.DataFrame, graph: ClickGraph, config: EventConfig) -> dict[int, date]:
    """Return the first day of the burst of each query whose clicks concentrate in `config.burst_days`."""
    total_clicks = pl.col("clicks").sum()
    window_ratio = pl.col("clicks").rolling_sum_by("day", f"{config.burst_days}d") / total_clicks
    baseline = days.group_by("day").agg(total_clicks).sort("day").select("day", baseline=window_ratio)
    daily = days.group_by("query", "day").agg(total_clicks).sort("query", "day")
    # The more queries a log has, the more of them have a small burst by chance.
    min_clicks = config.min_burst_clicks + 2 * math.log10(max(len(graph.queries) / _SMALL_LOG_QUERIES, 1))
    daily = daily.filter(total_clicks.over("query") >= min_clicks)
    if daily.is_empty():
        return {}
    daily = daily.with_columns(ratio=window_ratio.over("query")).join(baseline, on="day")
    peak = pl.col("day").sort_by("ratio", "day", descending=[True, False]).first().over("query")
    is_burst = (pl.col("ratio") >= config.min_burst_ratio) & (pl.col("ratio") >= 2 * pl.col("baseline"))
    is_in_window = pl.col("day") > peak - pl.duration(days=config.burst_days)
    first_days = (
        daily.filter(is_burst.any().over("query"), is_in_window).group_by("query").agg(pl.col("day").min())
    )
    rows = {query: row for row, query in enumerate(graph.queries)}
    return {rows[query]: day for query, day in first_days.iter_rows() if query in rows}


def group_query_documents(
    query: int,
    documents: Sequence[int],
    articles: Collection[int],
    days: Sequence[date | None],
    vectors: Vectors,
    config: EventConfig,
) -> list[DocumentGroup]:
    """Return a group for each occurrence of the event of `query`. `vectors` has a row per document."""
    periods: dict[date | None, list[int]] = defaultdict(list)
    start = None
    for document in sorted(documents, key=lambda document: (days[document] or date.min, document)):
        if (day := days[document]) and (start is None or (day - start).days > config.max_gap_days):
            start = day
        periods[start].append(document)
    groups = []
    for day, rows in periods.items():
        if article_rows := [row for row in rows if row in articles]:
            medoid = vectors[find_medoid(article_rows, vectors)]
            is_similar = vectors[rows] @ medoid >= config.min_group_similarity
            groups.append(DocumentGroup(tuple(compress(rows, is_similar)), day, (query,)))
    return groups


def find_medoid(documents: Sequence[int], vectors: Vectors) -> int:
    """Return the document nearest to the centroid; the first on a tie."""
    rows = vectors[list(documents)]
    return documents[int((rows @ rows.sum(axis=0)).round(4).argmax())]


def compute_coverage(query: str, title: str) -> float:
    """Return the ratio of the content units of `query` that `title` contains."""
    query_units = extract_content_units(query)
    return len(query_units & extract_content_units(title)) / max(len(query_units), 1)


@lru_cache(maxsize=1 << 14)
def extract_content_units(text: str) -> frozenset[str]:
    """Return terms and single Han characters, since queries and titles seldom segment a name the same way."""
    return frozenset(unit for word in extract_content_terms(tokenize(text)) for unit in _UNIT.findall(word))
