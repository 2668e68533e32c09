"""Ranking a query's documents, with a model that is trained leave-one-out on the logged queries."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from attento.apps.rewriting.index import RewritingIndex
from attento.apps.rewriting.signals import build_features, compute_signals
from attento.config.rewriting import RewritingConfig
from attento.corpus.click_graph import ClickGraph
from attento.nlp.terms import to_term
from attento.numeric.arrays import select_top_k
from attento.numeric.mlp import Mlp
from attento.numeric.sparse import get_row

_MIN_USER_RATIO = 0.15
"""Clicks on a document with less than this fraction of the top document's users are noise."""


def train_ranker(index: RewritingIndex, graph: ClickGraph, config: RewritingConfig) -> RewritingIndex:
    """Return `index` with a ranker, or unchanged if the log has too few training samples."""
    clicked_queries = np.flatnonzero(np.diff(graph.user_counts.indptr))
    if len(clicked_queries) < config.min_training_queries:
        return index
    samples = []
    for query in (
        np.random.default_rng(0).permutation(clicked_queries)[: config.max_training_queries].tolist()
    ):
        terms = [to_term(token) for token in graph.query_tokens[query]]
        candidates, signals = compute_signals(index, terms, config, held_out_query=query)
        documents, user_counts = get_row(graph.user_counts, query)
        relevant = documents[user_counts >= _MIN_USER_RATIO * user_counts.max()]
        is_relevant = np.isin(candidates, relevant)
        # A query with many relevant documents weighs little more than a query with one.
        sample_weights = np.where(is_relevant, 2 / np.sqrt(len(relevant)), 1)
        samples.append((build_features(index, terms, candidates, signals), is_relevant, sample_weights))
    features, labels, weights = map(np.concatenate, zip(*samples, strict=True))
    if min(labels.sum(), (~labels).sum()) < config.min_training_queries / 3:
        return index
    return replace(index, ranker=Mlp.fit(features, labels, weights))


def rank_documents(index: RewritingIndex, terms: Sequence[str], config: RewritingConfig) -> dict[str, float]:
    """Return the ids of the documents to boost, by descending score from 0 to 1."""
    candidates, signals = compute_signals(index, terms, config)
    if (
        np.maximum(signals.text_match, signals.clicked_term_coverage).max(initial=0)
        < config.min_query_coverage
    ):
        return {}
    text_match = np.minimum(signals.text_match, 1)
    click_score = np.minimum(signals.nearest_neighbor_clicks, 1) * signals.max_neighbor_similarity**2
    scores = (text_match**2 + signals.title_similarity**2 + click_score) / 3
    if index.ranker:
        # The ranker learns nothing about new documents with no clicks, so a text match alone can suffice.
        probabilities = index.ranker(build_features(index, terms, candidates, signals))
        scores = np.maximum(probabilities, 0.35 * scores * (text_match > 0.75))
    if signals.exact_query_clicks.any():
        scores = (scores + signals.exact_query_clicks / signals.exact_query_clicks.max()) / 2
    scores = scores.round(4)
    if scores.max() < config.min_top_score:
        return {}
    threshold = max(config.min_score, config.min_ratio_to_top_score * scores.max())
    order = select_top_k(scores * (scores >= threshold), len(scores))
    return {index.doc_ids[candidates[position]]: float(scores[position]) for position in order}
