"""The index that retrieves a query's documents. Its matrices have a row per term unless noted otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy import sparse

from attento.apps.rewriting.query_terms import QueryTermSelector
from attento.config.rewriting import RewritingConfig
from attento.corpus.click_graph import ClickGraph
from attento.nlp.terms import extract_terms, to_term
from attento.numeric import tfidf
from attento.numeric.arrays import Array
from attento.numeric.mlp import Mlp
from attento.numeric.sparse import normalize_csr_rows_l2, scale_rows

_NGRAM_LENGTH = 4
_QUERY_BATCH_SIZE = 50_000
_BM25_K1, _BM25_B = 1.2, 0.75


@dataclass(frozen=True)
class RewritingIndex:
    doc_ids: Annotated[Sequence[str], "doc_ids"]
    terms: Annotated[dict[str, int], "terms"]  # Words and bigrams of documents and publishable query text.
    term_weights: Annotated[Array, "weights"]  # Higher for rare terms and for those in the clicked titles.
    document_frequencies: Annotated[Array, "holders"]  # Over documents and queries.
    titles: Annotated[sparse.csr_array, "titles"]  # L1-normalized per title.
    title_norms: Annotated[Array, "title_lengths"]
    title_number_counts: Annotated[Array, "numbered"]
    texts: Annotated[sparse.csr_array, "texts"]  # BM25 term frequencies over title and text.
    ngrams: Annotated[dict[str, int], "runs"]  # Character n-grams match misspelled and concatenated words.
    ngram_weights: Annotated[Array, "run_weights"]
    title_ngrams: Annotated[sparse.csr_array, "title_runs"]  # A row per n-gram.
    queries: Annotated[sparse.csr_array, "queries"]  # L2-normalized per query.
    is_complete_query: Annotated[Array, "whole"]  # Whether all terms of each query are indexed.
    clicks: Annotated[sparse.csr_array, "clicks"]  # Queries by documents.
    term_clicks: Annotated[sparse.csr_array, "term_clicks"]
    popularity: Annotated[Array, "popularity"]
    ranker: Annotated[Mlp | None, "ranker"] = None


def extract_character_ngrams(terms: Sequence[str]) -> list[str]:
    text = f" {''.join(terms)} "
    return [text[start : start + _NGRAM_LENGTH] for start in range(len(text) - _NGRAM_LENGTH + 1)]


def build_rewriting_index(
    graph: ClickGraph, texts: Sequence[str | None], config: RewritingConfig
) -> RewritingIndex:
    title_terms = [tuple(map(to_term, title)) for title in graph.title_tokens]
    text_terms = [extract_terms(text) if text else () for text in texts]

    selector, query_ids = QueryTermSelector(graph, title_terms, text_terms), range(len(graph.queries))
    query_terms = map(selector.select_terms, query_ids)
    terms, (titles, bodies, queries) = tfidf.build_count_matrices(
        map(tfidf.add_bigrams, title_terms), text_terms, query_terms
    )
    ones = np.ones(len(terms), np.float32)
    titles, queries = tfidf.weight_columns(titles, ones), tfidf.weight_columns(queries, ones)
    contents = titles + bodies
    clicks = graph.user_counts.astype(np.float32)
    clicks.data = np.log2(1 + clicks.data)

    unfiltered_terms = (tfidf.add_bigrams(list(map(to_term, query))) for query in graph.query_tokens)
    unfiltered_queries = tfidf.weight_columns(tfidf.count_terms(unfiltered_terms, terms), ones)
    title_match_counts = np.zeros(len(terms))
    for start in range(0, len(graph.queries), _QUERY_BATCH_SIZE):
        batch = slice(start, start + _QUERY_BATCH_SIZE)
        title_match_counts += ((clicks[batch] @ titles) > 0).multiply(unfiltered_queries[batch]).sum(axis=0)
    title_match_ratios = (title_match_counts + 1) / (unfiltered_queries.sum(axis=0) + 1.5)
    all_counts = sparse.vstack([contents, queries], format="csr")
    weights = tfidf.compute_idf(all_counts) * np.sqrt(title_match_ratios, dtype=np.float32)
    weights[np.array([" " in term and not term[0].isdigit() for term in terms], bool)] *= config.bigram_weight

    titles = tfidf.weight_columns(titles, weights)
    titles = scale_rows(titles, 1 / np.maximum(titles.sum(axis=1), 1e-6))
    ngrams, (ngram_counts,) = tfidf.build_count_matrices(map(extract_character_ngrams, title_terms))
    ngram_weights = tfidf.compute_idf(ngram_counts)
    return RewritingIndex(
        doc_ids=graph.doc_ids,
        terms=terms,
        term_weights=weights,
        document_frequencies=np.bincount(all_counts.indices, minlength=len(terms)),
        titles=titles.T.tocsr(),
        title_norms=np.sqrt(np.maximum(titles.multiply(titles).sum(axis=1), 1e-12)),
        title_number_counts=np.array([len(set(filter(str.isdigit, title))) for title in title_terms]),
        texts=_compute_bm25_frequencies(contents).T.tocsr(),
        ngrams=ngrams,
        ngram_weights=ngram_weights,
        title_ngrams=normalize_csr_rows_l2(tfidf.weight_columns(ngram_counts, ngram_weights)).T.tocsr(),
        queries=normalize_csr_rows_l2(tfidf.weight_columns(queries, weights)).T.tocsr(),
        is_complete_query=np.fromiter(map(selector.is_complete, query_ids), bool),
        clicks=clicks,
        term_clicks=(queries.T @ clicks).tocsr(),
        popularity=clicks.sum(axis=0),
    )


def _compute_bm25_frequencies(counts: sparse.csr_array) -> sparse.csr_array:
    lengths = counts.sum(axis=1)
    relative_lengths = np.repeat(lengths * len(lengths) / max(lengths.sum(), 1), np.diff(counts.indptr))
    damping = _BM25_K1 * (1 - _BM25_B + _BM25_B * relative_lengths)
    data = (counts.data * (1 + _BM25_K1) / (counts.data + damping)).astype(np.float32)
    return sparse.csr_array((data, counts.indices, counts.indptr), shape=counts.shape)
