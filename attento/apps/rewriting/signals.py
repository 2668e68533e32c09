"""Retrieving a query's candidate documents, and computing their ranking signals."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from attento.apps.rewriting.index import RewritingIndex, extract_character_ngrams
from attento.config.rewriting import RewritingConfig
from attento.numeric import tfidf
from attento.numeric.arrays import Array, normalize_rows_l2, select_top_k
from attento.numeric.sparse import gather_rows, get_row

_EXACT_MATCH_THRESHOLD = 0.9999


class Signals(NamedTuple):
    """One value per candidate. Stored rankers depend on the field order."""

    title_similarity: Array
    text_match: Array
    ngram_similarity: Array
    neighbor_clicks: Array
    term_clicks: Array
    title_coverage: Array
    query_coverage: Array
    nearest_neighbor_clicks: Array
    max_neighbor_similarity: Array
    neighbor_support: Array
    max_term_clicks: Array
    clicked_term_coverage: Array
    shared_number_count: Array
    popularity: Array
    exact_query_clicks: Array
    """From logged queries with the same terms. It is not a feature of the ranker."""


class _Postings(NamedTuple):
    """Documents with a value each, and the position of the term or logged query that retrieved them."""

    sources: Array
    documents: Array
    values: Array

    def sum_by_document(self, source_weights: Array, document_count: int = 0) -> Array:
        return np.bincount(self.documents, self.values * source_weights[self.sources], document_count)

    def select_candidates(self, positions: Array) -> "_Postings":
        """`positions` has the 1-based position of each candidate, and 0 for other documents."""
        selected = np.flatnonzero(positions[self.documents])
        return _Postings(
            self.sources[selected], positions[self.documents[selected]] - 1, self.values[selected]
        )


def build_features(index: RewritingIndex, terms: Sequence[str], candidates: Array, signals: Signals) -> Array:
    has_other_numbers = index.title_number_counts[candidates] > signals.shared_number_count
    has_other_numbers &= any(map(str.isdigit, terms))
    flags = signals.popularity < 0.5, signals.title_coverage > _EXACT_MATCH_THRESHOLD, has_other_numbers
    features = np.stack([*signals[:-2], np.log1p(signals.popularity), *flags], axis=1)
    return np.hstack([features, features / (features.max(axis=0, initial=0) + 1e-3)])


def compute_signals(
    index: RewritingIndex, terms: Sequence[str], config: RewritingConfig, held_out_query: int | None = None
) -> tuple[Array, Signals]:
    """Return candidate documents and their signals. For training, `held_out_query` is treated as unseen."""
    rows = _find_rows(tfidf.add_bigrams(terms), index.terms)
    ngram_rows = _find_rows(extract_character_ngrams(terms), index.ngrams)
    weights, ngram_weights = index.term_weights[rows], normalize_rows_l2(index.ngram_weights[ngram_rows])
    unknown_weight = config.unknown_term_weight * np.log(len(index.doc_ids) + 2)
    all_weights = np.array([*weights, *[unknown_weight] * len(set(terms).difference(index.terms)), 1e-6])
    l2_weights, l1_weights = weights / np.linalg.norm(all_weights), weights / all_weights.sum()

    term_positions, queries, values = gather_rows(index.queries, rows)
    query_similarities = np.bincount(
        queries, values * l2_weights[term_positions], len(index.is_complete_query)
    )
    held_out_terms, held_out_clicks = np.zeros(len(rows)), np.zeros(len(index.doc_ids), np.float32)
    if held_out_query is not None:
        query_similarities[held_out_query] = 0
        held_out_terms[term_positions[queries == held_out_query]] = 1
        documents, click_weights = get_row(index.clicks, held_out_query)
        held_out_clicks[documents] = click_weights
    query_counts = np.bincount(term_positions, minlength=len(rows)) - held_out_terms
    neighbors = select_top_k(query_similarities, config.neighbor_count)
    similarities = query_similarities[neighbors]
    neighbor_weights = similarities**2 / ((similarities**2).sum() + 0.1)
    is_same_query = (similarities > _EXACT_MATCH_THRESHOLD) & index.is_complete_query[neighbors]

    titles, texts, term_clicks = (
        _Postings(*gather_rows(matrix, rows)) for matrix in (index.titles, index.texts, index.term_clicks)
    )
    ngrams = _Postings(*gather_rows(index.title_ngrams, ngram_rows))
    clicks = _Postings(*gather_rows(index.clicks, neighbors))
    values = term_clicks.values - held_out_clicks[term_clicks.documents] * held_out_terms[term_clicks.sources]
    term_clicks = term_clicks._replace(values=values / (query_counts[term_clicks.sources] + 1))
    click_norms = np.sqrt(np.bincount(clicks.sources, clicks.values, len(neighbors)) + 1e-6)

    # These signals retrieve candidates from all documents; the others are computed for the candidates only.
    retrieval_scores = (
        postings.sum_by_document(source_weights)
        for postings, source_weights in (
            (titles._replace(values=titles.values / index.title_norms[titles.documents]), l2_weights),
            (texts, l1_weights),
            (ngrams, ngram_weights),
            (clicks, neighbor_weights),
            (term_clicks, l1_weights),
            (clicks, is_same_query),
        )
    )
    top_documents = [select_top_k(scores, config.candidates_per_signal) for scores in retrieval_scores]
    candidates = np.unique(np.concatenate(top_documents))
    count, positions = len(candidates), np.zeros(len(index.doc_ids), np.int16)
    positions[candidates] = np.arange(1, count + 1)
    titles, term_clicks, clicks = (
        hits.select_candidates(positions) for hits in (titles, term_clicks, clicks)
    )

    def compute_max(postings: _Postings, values: Array) -> Array:
        maxima = np.zeros(count)
        np.maximum.at(maxima, postings.documents, values)
        return maxima

    title_terms = titles._replace(values=np.ones(len(titles.values)))
    clicked_terms = term_clicks._replace(values=term_clicks.values > 1e-7)
    number_rows = _find_rows(filter(str.isdigit, terms), index.terms).tolist()
    is_number = np.array([row in number_rows for row in rows.tolist()], bool)
    return candidates, Signals(
        title_similarity=titles.sum_by_document(l2_weights, count) / index.title_norms[candidates],
        text_match=texts.select_candidates(positions).sum_by_document(l1_weights, count),
        ngram_similarity=ngrams.select_candidates(positions).sum_by_document(ngram_weights, count),
        neighbor_clicks=clicks.sum_by_document(neighbor_weights, count),
        term_clicks=term_clicks.sum_by_document(l1_weights, count),
        title_coverage=titles.sum_by_document(np.ones(len(rows)), count),
        query_coverage=title_terms.sum_by_document(l1_weights, count),
        nearest_neighbor_clicks=clicks.sum_by_document(
            similarities**8 / ((similarities**8).sum() + 0.01), count
        ),
        max_neighbor_similarity=compute_max(clicks, similarities[clicks.sources]),
        neighbor_support=np.log1p(clicks.sum_by_document(similarities**4 / click_norms, count)),
        max_term_clicks=compute_max(term_clicks, term_clicks.values),
        clicked_term_coverage=clicked_terms.sum_by_document(l1_weights, count),
        shared_number_count=title_terms.sum_by_document(is_number, count),
        popularity=index.popularity[candidates] - held_out_clicks[candidates],
        exact_query_clicks=clicks.sum_by_document(is_same_query, count),
    )


def _find_rows(terms: Iterable[str], vocabulary: dict[str, int]) -> Array:
    return np.array(sorted({vocabulary[term] for term in terms if term in vocabulary}), np.intp)
