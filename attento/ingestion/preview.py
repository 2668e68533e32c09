"""The first retained rows of a file, as JSON-ready records with the documented column names."""

import polars as pl

from attento.ingestion.options import InputType

Record = dict[str, object]

_DAY = pl.col("day").dt.to_string("%F")
_CLOCK = (pl.col("time_ms").cast(pl.Int64) * 1_000_000).cast(pl.Time).dt.to_string("%T%.f")
_PATH = pl.col("path").list.join(" > ")
_COLUMNS = {
    InputType.LOG: (
        pl.col("raw_query").alias("query"),
        pl.col("doc_id", "url", "title", "category", "clicks"),
        _DAY.alias("date"),
        pl.concat_str(_DAY, _CLOCK, separator="T", ignore_nulls=True).replace("", None).alias("time"),
        pl.col("user", "session", "query_id").cast(pl.String),  # hashes, as strings since they exceed 2**53
    ),
    InputType.DOCUMENTS: (
        pl.col("doc_id").alias("id"),
        pl.col("doc_id", "url", "title", "text", "category"),
        pl.col("published").dt.to_string("%F"),
    ),
    InputType.ENTITIES: (pl.col("name", "aliases", "category"), pl.col("concepts").alias("concept")),
    InputType.CATEGORIES: (_PATH, _PATH.alias("category")),
}


def drop_repeated_searches(rows: pl.DataFrame, earlier_searches: pl.DataFrame) -> pl.DataFrame:
    """Retain one search per `query_id`, as a build does: a query record and its search event are one."""
    search_id = pl.when("is_search").then("query_id")
    is_new = search_id.is_first_distinct() & ~search_id.is_in(earlier_searches["query_id"].implode())
    return rows.filter(search_id.is_null() | is_new)


def build_preview(rows: pl.DataFrame, input_type: InputType, searches: pl.DataFrame) -> list[Record]:
    """Convert cleaned `rows`. An event gets its query from `searches`, by `query_id`."""
    if input_type is InputType.LOG:
        queries = searches.drop_nulls().unique("query_id", keep="first")
        rows = rows.join(queries, "query_id", "left", maintain_order="left")
        rows = rows.with_columns(raw_query=pl.coalesce("raw_query_right", "raw_query"))
    return rows.select(_COLUMNS[input_type]).to_dicts()
