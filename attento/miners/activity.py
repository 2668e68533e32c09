"""The first date, last date and trend of each node."""

from dataclasses import replace
from datetime import date

import polars as pl

from attento.corpus.tables import Corpus
from attento.ontology.tables import OntologyTables
from attento.sources.catalog.index import Catalog

_RECENT_DAYS = 7
_MIN_RECENT_CLICKS = 5
_MIN_TREND = 3.0


def add_activity(tables: OntologyTables, corpus: Corpus, catalog: Catalog) -> OntologyTables:
    """Set `first_seen`, `last_seen` and `trend` from a catalog item's clicks, or another node's queries."""
    days, graph = corpus.days, catalog.graph
    if days.is_empty():
        return tables
    doc_ids = {item.id: [graph.doc_ids[row] for row in item.documents] for item in catalog.items}
    query_ids = {node: rows for node, rows in tables.queries_by_node.items() if node not in doc_ids}
    queries = {node: [graph.queries[row] for row in rows] for node, rows in query_ids.items()}
    daily_clicks = pl.concat(
        pl.DataFrame(
            {"node": list(keys), column: list(keys.values())}, {"node": pl.String, column: pl.List(pl.String)}
        )
        .explode(column)
        .join(days, on=column)
        .select("node", "day", "clicks")
        for column, keys in (("doc_id", doc_ids), ("query", queries))
    )
    summary = daily_clicks.group_by("node").agg(
        first_seen=pl.col("day").min(), last_seen=pl.col("day").max(), trend=_compute_trend(days)
    )
    rows = summary.rows_by_key("node", named=True, unique=True)
    nodes = [replace(node, **rows[node.id]) if node.id in rows else node for node in tables.nodes]
    return replace(tables, nodes=nodes)


def _compute_trend(days: pl.DataFrame) -> pl.Expr:
    """Return the z-score of a node's recent clicks, given its earlier fraction of all clicks."""
    dates: list[date] = days["day"].unique().sort().to_list()
    is_recent = pl.col("day") >= dates[-min(_RECENT_DAYS, max(len(dates) // 4, 1))]
    recent, earlier = pl.col("clicks").filter(is_recent).sum(), pl.col("clicks").filter(~is_recent).sum()
    recent_total, earlier_total = days.select(recent=recent, earlier=earlier).row(0)
    if not earlier_total:
        return pl.lit(None, pl.Float64)
    expected = (earlier + 1) * (recent_total / earlier_total)
    trend = (recent - expected) / (expected * (1 + recent_total / earlier_total) + 1).sqrt()
    return pl.when(recent >= _MIN_RECENT_CLICKS, trend >= _MIN_TREND).then(trend.round(1))
