"""Merging of the documents tables and the logs' document columns into one row per document."""

import networkx as nx
import polars as pl

from attento.config.corpus import CorpusConfig
from attento.corpus.site_names import strip_site_names
from attento.corpus.tables import DOCUMENTS
from attento.ingestion.cleaning.urls import extract_slug_title, to_page_key
from attento.ingestion.schemas import DOCUMENT_COLUMNS

_FIELDS = ("title", "text", "url", "published", "category")


def merge_documents(
    log: pl.LazyFrame, document_rows: pl.LazyFrame, config: CorpusConfig
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the documents, and the `code` (row index) of the document that each input `doc_id` refers to.

    Each field takes the last value in a documents table, else the most frequent value in the logs.
    """
    clicked = log.drop_nulls("doc_id").group_by(*DOCUMENT_COLUMNS, "file", "header_signature")
    counts = clicked.agg(pl.len(), pl.max("day")).with_columns(pl.sum("len").over(*DOCUMENT_COLUMNS))
    log_mentions = counts.sort("len", "day", "title", "url", "category").drop("len", "day")
    mentions = pl.concat([log_mentions, document_rows], how="diagonal").collect()
    mentions = mentions.with_columns(doc_id=_resolve_ids(mentions), input_id=mentions["doc_id"])
    fields = pl.col(_FIELDS).last(ignore_nulls=True), pl.min("file", "header_signature")
    documents = mentions.group_by("doc_id").agg(fields).sort("doc_id").with_row_index("code")
    documents = documents.with_columns(
        source=_label_components(mentions, documents, "header_signature"),
        file_group=_label_components(mentions, documents, "file"),
    )
    slugs = pl.when(pl.col("title").is_null()).then("url").map_elements(extract_slug_title, pl.String)
    documents = documents.with_columns(title=strip_site_names(documents, config))
    documents = documents.with_columns(title=pl.coalesce("title", slugs))
    codes = mentions.select("input_id", "doc_id").unique().join(documents.select("doc_id", "code"), "doc_id")
    return documents.select(DOCUMENTS.names()), codes.group_by(doc_id="input_id").agg(pl.min("code"))


def _resolve_ids(mentions: pl.DataFrame) -> pl.Series:
    """Resolve a mention without an id to the only document with its URL or, if it has none, its title."""
    if mentions["has_id"].all():
        return mentions["doc_id"]
    doc_id, has_id, has_url = pl.col("doc_id"), pl.col("has_id"), pl.col("url").is_not_null()

    def select_unique_id(condition: pl.Expr, key: str) -> pl.Expr:
        ids = pl.when(condition).then(doc_id)
        min_id = ids.min().over(key)
        return pl.when(pl.col(key).is_not_null() & (min_id == ids.max().over(key))).then(min_id)

    by_page = pl.coalesce(select_unique_id(has_id, "page"), pl.when(~has_id).then(doc_id).max().over("page"))
    rows = mentions.select(doc_id, has_id, "url", "title", page=to_page_key(pl.col("url")))
    rows = rows.with_columns(doc_id=pl.when(~has_id & has_url).then(by_page).otherwise(doc_id))
    by_title = select_unique_id(has_id | has_url, "title")
    return rows.select(pl.coalesce(pl.when(~has_id & ~has_url).then(by_title), doc_id)).to_series()


def _label_components(mentions: pl.DataFrame, documents: pl.DataFrame, key: str) -> pl.Series:
    """Connect the values of `key` that have a document in common; return each component's lowest `doc_id`."""
    min_keys = documents.select("doc_id", min_key=key)
    edges = mentions.select("doc_id", key).join(min_keys, "doc_id").select(key, "min_key").unique()
    roots = {node: min(nodes) for nodes in nx.connected_components(nx.Graph(edges.rows())) for node in nodes}
    return documents.select(pl.col("doc_id").min().over(pl.col(key).replace(roots))).to_series()
