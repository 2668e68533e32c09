"""The aggregated tables that miners read."""

from dataclasses import dataclass, field

import polars as pl

from attento.ingestion.schemas import CATEGORIES, ENTITIES

QUERIES = pl.Schema(
    {
        "query": pl.String(),  # the output of `normalize_text`
        "typed": pl.String(),  # the most frequent raw spelling, with its capitalization
        "clicks": pl.Int64(),  # including rows without a document
        "users": pl.Int64(),  # distinct users, or clicks if a log has no user ids
        "public": pl.Boolean(),  # whether the publication rule allows publishing the text
        "has_several_users": pl.Boolean(),  # whether it is publishable on the evidence of its rows alone
        # Equal for queries that one person may have typed; null for a blocklisted query.
        "sender_group": pl.UInt32(),
        "first_seen": pl.Date(),
        "last_seen": pl.Date(),
    }
)
CLICKS = pl.Schema({"query": pl.String(), "doc_id": pl.String(), "clicks": pl.Int64(), "users": pl.Int64()})
DAYS = pl.Schema({"query": pl.String(), "doc_id": pl.String(), "day": pl.Date(), "clicks": pl.Int64()})
DOCUMENTS = pl.Schema(
    {
        "doc_id": pl.String(),  # the file's id, else the cleaned URL, else a hash of the title
        "title": pl.String(),  # the cleaned title, else the words of the URL slug, else null
        "text": pl.String(),
        "url": pl.String(),
        "published": pl.Date(),
        "category": pl.String(),  # a path such as "Sport > Tennis"
        "source": pl.String(),  # equal for files with the same headers or common documents
        "file_group": pl.String(),  # equal only for files with common documents
    }
)
FOLLOW_UPS = pl.Schema({"query": pl.String(), "next_query": pl.String(), "users": pl.Int64()})


@dataclass(frozen=True)
class Corpus:
    """Each table is sorted and has one row per key, so the same rows in any files give the same corpus.

    `documents` includes unclicked documents. Files with common documents, such as a log's daily files and its
    documents table, form a file group; groups whose files have the same headers form a source. Both are
    identified by their lowest document id. Only `file_group` depends on how rows are split into files.
    """

    queries: pl.DataFrame = field(default_factory=QUERIES.to_frame)
    clicks: pl.DataFrame = field(default_factory=CLICKS.to_frame)
    days: pl.DataFrame = field(default_factory=DAYS.to_frame)  # `doc_id` is null if a log has no documents
    documents: pl.DataFrame = field(default_factory=DOCUMENTS.to_frame)
    follow_ups: pl.DataFrame = field(default_factory=FOLLOW_UPS.to_frame)  # consecutive queries in a session
    entities: pl.DataFrame = field(default_factory=ENTITIES.to_frame)
    categories: pl.DataFrame = field(default_factory=CATEGORIES.to_frame)
    warnings: tuple[str, ...] = ()  # missing data and its consequences, for the build report
