"""Removal of private pages, and of search and referral parameters, from the logs' document columns."""

import polars as pl

from attento.config.corpus import CorpusConfig
from attento.corpus.echo_pages import detect_echo_pages
from attento.corpus.personal_pages import detect_personal_pages
from attento.corpus.url_parameters import (
    compute_stripped_urls,
    find_referral_parameters,
    find_search_parameters,
)
from attento.corpus.user_evidence import aggregate_user_evidence, has_conclusive_evidence, has_several_users
from attento.ingestion.cleaning.result_pages import is_result_page
from attento.ingestion.cleaning.urls import to_page_key

_PAGE = ["doc_id", "url", "title"]
"""A URL such as "/account" has a different title for each visitor, so the title is part of the key."""


def redact_pages(
    log: pl.LazyFrame, document_rows: pl.LazyFrame, config: CorpusConfig
) -> tuple[pl.LazyFrame, pl.LazyFrame, int]:
    """Return `log`, `document_rows` and the number of removed pages, whose rows keep their queries."""
    mentions = _collect_mentions(log)
    if mentions.is_empty():
        return log, document_rows, 0
    listed = document_rows.select(*_PAGE, "has_id").collect()
    listed_pages = listed.select(to_page_key(pl.col("url")).drop_nulls()).to_series()
    listed_ids = listed.filter("has_id")["doc_id"]
    unlisted = mentions.filter(~to_page_key(pl.col("url")).is_in(listed_pages.implode()).fill_null(False))
    search_parameters = find_search_parameters(unlisted)
    result_pages = _find_result_pages(unlisted, search_parameters)
    private_pages = _find_private_pages(log, unlisted, search_parameters, config)
    removed = pl.concat([result_pages, private_pages]).unique()
    if removed.height:
        log = log.join(removed.lazy().with_columns(is_removed=True), _PAGE, "left", nulls_equal=True)
        is_retained, is_listed = pl.col("is_removed").is_null(), pl.col("doc_id").is_in(listed_ids.implode())
        log = log.with_columns(
            pl.when(is_retained | is_listed).then(pl.col("doc_id")),
            pl.when(is_retained).then(pl.col("url", "title", "category")),
        ).drop("is_removed")

    pages = pl.concat([mentions.select(_PAGE), listed.select(_PAGE)])
    pages = _strip_parameters(pages.lazy(), search_parameters).collect()
    referral_parameters = find_referral_parameters(pages)
    log = _strip_parameters(_strip_parameters(log, search_parameters), referral_parameters)
    return log, _strip_parameters(document_rows, referral_parameters), removed.height


def _collect_mentions(log: pl.LazyFrame) -> pl.DataFrame:
    """Return the distinct pairs of a query and a page. An event has the query of its search."""
    rows = log.drop_nulls("doc_id")
    if log.select(pl.col("is_search").any()).collect().item():
        searches = log.filter("is_search").select("query_id", search_query="raw_query").drop_nulls().unique()
        rows = rows.join(searches, "query_id", "left")
        rows = rows.with_columns(raw_query=pl.coalesce("search_query", "raw_query"))
    return rows.select("raw_query", *_PAGE, "has_id").unique().collect()


def _find_result_pages(mentions: pl.DataFrame, search_parameters: pl.DataFrame) -> pl.DataFrame:
    """Return the pages with the query in both a parameter and the title, however many people clicked them."""
    pages = mentions.select(_PAGE).join(search_parameters, "url").drop_nulls("title").unique()
    pages = pages.join(compute_stripped_urls(search_parameters), "url")
    mask = [is_result_page(*row) for row in pages.select("stripped_url", "title", "value").iter_rows()]
    return pages.filter(pl.Series(mask, dtype=pl.Boolean)).select(_PAGE)


def _find_private_pages(
    log: pl.LazyFrame, mentions: pl.DataFrame, search_parameters: pl.DataFrame, config: CorpusConfig
) -> pl.DataFrame:
    """Return the pages that echo a query or are personal, unless several people clicked them."""
    stripped = _strip_parameters(mentions.lazy(), search_parameters).collect()
    candidates = mentions.select(*_PAGE, is_echo=detect_echo_pages(stripped))
    candidates = candidates.with_columns(is_personal=detect_personal_pages(stripped))
    candidates = candidates.filter(pl.col("is_echo") | pl.col("is_personal"))
    if candidates.is_empty():
        return candidates.select(_PAGE)
    rows = log.join(candidates.lazy(), _PAGE, "semi", nulls_equal=True).collect()
    rows = rows.with_columns(page=pl.struct(_PAGE).rank("dense"))
    evidence = aggregate_user_evidence(rows.lazy(), ["page"]).collect()
    evidence = evidence.join(rows.select("page", *_PAGE).unique(), "page")
    is_private = pl.col("is_echo") & ~has_several_users(config)
    is_private |= pl.col("is_personal") & ~has_conclusive_evidence(config)
    return candidates.join(evidence, _PAGE, nulls_equal=True).filter(is_private).select(_PAGE)


def _strip_parameters(rows: pl.LazyFrame, parameters: pl.DataFrame) -> pl.LazyFrame:
    """Remove `parameters` from `url`, and from `doc_id` where that is the URL. The row order is preserved."""
    if parameters.is_empty():
        return rows
    urls, stripped_urls = compute_stripped_urls(parameters)
    return rows.with_columns(pl.col("url", "doc_id").replace(urls, stripped_urls))
