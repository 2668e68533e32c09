"""Aggregation of the cleaned rows of all inputs. Every decision that depends on other rows is made here."""

from collections.abc import Sequence

import polars as pl

from attento.config.corpus import CorpusConfig
from attento.corpus.bot_filter import filter_bot_traffic
from attento.corpus.click_records import encode_click_records
from attento.corpus.documents import merge_documents
from attento.corpus.lists import merge_categories, merge_entities
from attento.corpus.machine_queries import detect_machine_queries
from attento.corpus.page_redaction import redact_pages
from attento.corpus.publication import find_publishable_queries
from attento.corpus.sessions import count_follow_ups
from attento.corpus.tables import CLICKS, DAYS, FOLLOW_UPS, QUERIES, Corpus
from attento.corpus.user_evidence import aggregate_user_evidence, group_queries_by_sender, has_several_users
from attento.errors import AttentoError
from attento.ingestion.manifest import InputEntry
from attento.ingestion.options import InputType
from attento.ingestion.report import UNMATCHED_EVENTS_MESSAGE
from attento.ingestion.schemas import SCHEMAS
from attento.nlp.normalization import normalize_text

StoredInputs = Sequence[tuple[InputEntry, pl.LazyFrame]]


def aggregate_corpus(inputs: StoredInputs, config: CorpusConfig) -> Corpus:
    log = _concatenate_rows(inputs, InputType.LOG)
    spellings, query_texts = _encode_queries(log)
    log, document_rows, private_page_count = redact_pages(
        log, _concatenate_rows(inputs, InputType.DOCUMENTS), config
    )
    documents, document_codes = merge_documents(log, document_rows, config)
    records, unmatched_count = encode_click_records(log, spellings, document_codes)
    if unmatched_count and not private_page_count and records["doc_id"].null_count() == records.height:
        raise AttentoError(UNMATCHED_EVENTS_MESSAGE)
    is_generated = pl.col("query").is_in(detect_machine_queries(query_texts, documents).arg_true().implode())
    generated_count = records.select(is_generated.sum()).item()
    records = records.filter(~is_generated) if generated_count else records
    unfiltered_count = records.height
    records = filter_bot_traffic(records, config)
    drop_counts = {
        "are campaign codes or lists of ids": generated_count,
        "come from bots": unfiltered_count - records.height,
        "are events whose query is in no file, or was dropped": unmatched_count,
    }
    drop_warnings = [f"Rows left out because they {cause}: {n:,}." for cause, n in drop_counts.items() if n]
    if private_page_count:
        drop_warnings.append(
            f"Pages left out because they echo a query or are personal: {private_page_count:,}."
        )

    def decode_table(table: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
        """Codes are assigned in text order, so sorting by code sorts by text."""
        keys = [key for key in ("query", "next_query", "doc_id", "day") if key in schema]
        table = table.sort(keys)
        texts = {"query": query_texts, "next_query": query_texts, "doc_id": documents["doc_id"]}
        table = table.with_columns(texts[key].gather(table[key]).alias(key) for key in keys if key in texts)
        return table.select(schema.names()).cast(schema)

    queries = _aggregate_queries(records, spellings, config)
    is_public, is_blocked = find_publishable_queries(
        query_texts.gather(queries["query"]), queries["has_several_users"], documents, config
    )
    queries = queries.with_columns(
        pl.col("has_several_users") & ~is_blocked, pl.when(~is_blocked).then("sender_group"), public=is_public
    )
    clicks = _count_users(records.lazy().drop_nulls("doc_id"), ["query", "doc_id"])
    days = records.lazy().drop_nulls("day").group_by("query", "doc_id", "day").agg(pl.col("clicks").sum())
    return Corpus(
        queries=decode_table(queries, QUERIES),
        clicks=decode_table(clicks.collect(), CLICKS),
        days=decode_table(days.collect(), DAYS),
        documents=documents,
        follow_ups=decode_table(count_follow_ups(records, config), FOLLOW_UPS),
        entities=merge_entities(_concatenate_rows(inputs, InputType.ENTITIES)),
        categories=merge_categories(_concatenate_rows(inputs, InputType.CATEGORIES)),
        warnings=(*_describe_missing_data(records, documents), *drop_warnings),
    )


def _concatenate_rows(inputs: StoredInputs, input_type: InputType) -> pl.LazyFrame:
    """Return all rows of `input_type` in input order."""

    def label_rows(rows: pl.LazyFrame, file: int, signature: str, is_aggregated: bool) -> pl.LazyFrame:
        return rows.with_columns(
            file=pl.lit(file, pl.UInt32), header_signature=pl.lit(signature), is_aggregated=is_aggregated
        )

    frames = [
        label_rows(rows, file, entry.header_signature, entry.is_aggregated)
        for file, (entry, rows) in enumerate(inputs)
        if entry.input_type is input_type
    ]
    return pl.concat(frames) if frames else label_rows(SCHEMAS[input_type].to_frame().lazy(), 0, "", False)


def _encode_queries(log: pl.LazyFrame) -> tuple[pl.DataFrame, pl.Series]:
    """Return each raw query with its `spelling` and `query` codes, and the sorted normalized queries."""
    raw_queries = log.select(pl.col("raw_query").drop_nulls().unique()).collect().to_series().sort()
    normalized = pl.Series([normalize_text(text) for text in raw_queries.to_list()], dtype=pl.String)
    spellings = raw_queries.to_frame().with_columns(query=(normalized.rank("dense") - 1).cast(pl.UInt32))
    return spellings.with_row_index("spelling"), normalized.unique().sort()


def _count_users(records: pl.LazyFrame, keys: list[str], **aggregations: pl.Expr) -> pl.LazyFrame:
    """Group by `keys`. `users` is an estimate of the number of people, and no evidence for publication."""
    user, session, clicks = pl.col("user"), pl.col("session"), pl.col("clicks")
    totals = records.group_by(keys).agg(
        clicks.sum(),
        unattributed_clicks=(clicks * (user.is_null() & session.is_null())).sum(),
        **aggregations,
    )
    for column, rows in (("user", records), ("session", records.filter(user.is_null()))):
        distinct_rows = rows.select(*keys, column).drop_nulls(column).unique()
        totals = totals.join(distinct_rows.group_by(keys).len(column), keys, "left")
    return totals.with_columns(users=pl.sum_horizontal(user, session, "unattributed_clicks"))


def _aggregate_queries(records: pl.DataFrame, spellings: pl.DataFrame, config: CorpusConfig) -> pl.DataFrame:
    counts = records.lazy().group_by("query", "spelling").agg(pl.col("clicks").sum())
    top_spellings = counts.sort("clicks", "spelling", descending=True).unique("query", keep="first")
    totals = _count_users(records.lazy(), ["query"], first_seen=pl.min("day"), last_seen=pl.max("day"))
    evidence = aggregate_user_evidence(records.lazy(), ["query"])
    totals = totals.join(evidence.select("query", has_several_users=has_several_users(config)), "query")
    totals = totals.join(group_queries_by_sender(records.lazy()), "query")
    queries = totals.join(top_spellings.select("query", "spelling"), "query").collect()
    return queries.with_columns(typed=spellings["raw_query"].gather(queries["spelling"]))


def _describe_missing_data(records: pl.DataFrame, documents: pl.DataFrame) -> list[str]:
    if records.is_empty():
        return ["No queries: only the documents are mined."] if documents.height else []
    missing = {column.name for column in records if column.null_count() == records.height}
    has_no_ids = {"user", "session"} <= missing
    no_user_count = (records["user"].is_null() & ~records["is_aggregated"]).sum()
    has_no_sessions = has_no_ids or "time_ms" in missing
    untitled_count = documents["title"].null_count()
    conditions = {
        "No documents: only the queries are mined.": "doc_id" in missing,
        f"Documents with no title, which a documents table would give: {untitled_count:,}.": untitled_count,
        f"Rows with no user id, whose queries need more evidence to be published: {no_user_count:,}.": (
            no_user_count
        ),
        "No dates: nothing is known of bursts, trends, or when a query was first seen.": "day" in missing,
        "No users or sessions with times of day: follow-up queries are unknown.": has_no_sessions,
    }
    return [warning for warning, applies in conditions.items() if applies]
