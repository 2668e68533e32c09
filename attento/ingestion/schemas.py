"""The schema of the cleaned rows of each input type.

Column names and order are hashed into the stored file names: see `row_files.STORED_COLUMN_NAMES`.
"""

import polars as pl

from attento.ingestion.options import InputType

DOCUMENT_COLUMNS: dict[str, pl.DataType] = {
    "doc_id": pl.String(),
    "has_id": pl.Boolean(),  # `doc_id` comes from the file's id column
    "url": pl.String(),
    "title": pl.String(),
    "category": pl.String(),
}
_CLICK_COLUMNS: dict[str, pl.DataType] = {
    "clicks": pl.Int64(),
    "day": pl.Date(),
    "time_ms": pl.Int32(),  # since midnight
    "user": pl.UInt64(),
    "session": pl.UInt64(),
    "is_anonymous": pl.Boolean(),  # the file has neither a user nor a session column
    "query_id": pl.UInt64(),
    "is_search": pl.Boolean(),  # a search that events reference by `query_id`
}
# `raw_query` is null in an event that references its query by id, and in a dropped search.
LOG_ROWS = pl.Schema({"raw_query": pl.String(), **DOCUMENT_COLUMNS, **_CLICK_COLUMNS})
DOCUMENT_ROWS = pl.Schema({**DOCUMENT_COLUMNS, "text": pl.String(), "published": pl.Date()})
_LIST = pl.List(pl.String())
ENTITIES = pl.Schema({"name": pl.String(), "aliases": _LIST, "concepts": _LIST, "category": pl.String()})
CATEGORIES = pl.Schema({"path": _LIST})  # root first
SCHEMAS = dict(zip(InputType, (LOG_ROWS, DOCUMENT_ROWS, ENTITIES, CATEGORIES), strict=True))
