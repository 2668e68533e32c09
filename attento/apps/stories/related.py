"""Retrieving and ranking the events of one story (GIANT 4, equations 8 to 11)."""

import numpy as np
from scipy import sparse

from attento.apps.stories.context import MISSING, compute_time_decay
from attento.apps.stories.index import StoryIndex
from attento.config.stories import StoryConfig
from attento.numeric.arrays import Array, normalize_rows_l2

Rows = list[int] | Array


def compute_event_similarity(index: StoryIndex, rows: Rows, others: Rows) -> Array:
    """s = f_m + f_g + f_e: the cosines of the events' phrases, their triggers, and their entities' TF-IDF."""
    left, right = np.asarray(rows, np.int64), np.asarray(others, np.int64)
    phrases, triggers = (
        vectors[left].astype(np.float32) @ vectors[right].astype(np.float32).T
        for vectors in (index.embeddings, index.trigger_embeddings)
    )
    return np.asarray(phrases + triggers + _compute_cosines(index.entities, left, right))


def find_related_events(index: StoryIndex, row: int, count: int, config: StoryConfig) -> list[int]:
    """Return the rows of up to `count` other events, most related first."""
    rows, weights = retrieve_candidates(index, row, count, config), np.array(config.weights)
    scores = compute_story_features(index, np.array([row]), rows, config)[0] @ weights
    # Pseudo-relevance feedback prevents one atypical word of the event from determining its tree.
    feedback = np.argsort(-scores.round(4), kind="stable")[: config.feedback_event_count]
    if len(feedback) > 1:
        feedback_scores = compute_story_features(index, rows[feedback], rows, config) @ weights
        feedback_scores[np.arange(len(feedback)), feedback] = np.nan
        scores += config.feedback_weight * np.nanmean(feedback_scores, axis=0)
    rows = rows[np.lexsort((rows, -scores.round(4)))]
    # An event with no story has neighbors too, so the score alone does not show that it is related.
    embedding_similarity = index.embeddings[rows].astype(np.float32) @ index.embeddings[row].astype(
        np.float32
    )
    is_related = embedding_similarity >= config.min_embedding_similarity
    is_related |= _compute_cosines(index.names, [row], rows)[0] >= config.min_name_similarity
    is_related |= _compute_cosines(index.context_names, [row], rows)[0] >= config.min_context_similarity
    # The story is the longest prefix that maximizes the related count minus the unrelated count.
    margins = np.cumsum([0, *np.where(is_related, 1, -1)])
    return list(map(int, rows[: np.flatnonzero(margins == margins.max())[-1]]))


def compute_story_features(index: StoryIndex, roots: Array, rows: Array, config: StoryConfig) -> Array:
    """Return, for each of `roots` and each of `rows`, one value per field of `StoryWeights`."""
    contexts = index.context_embeddings[rows].astype(np.float32)
    root_contexts = index.context_embeddings[roots].astype(np.float32)
    categories, root_categories = index.categories[rows], index.categories[roots, None]
    category_ratios = index.context_categories[roots].toarray()
    has_same_category = (categories == root_categories) & (root_categories != MISSING)
    days, root_days, root_gaps = index.days[rows], index.days[roots, None], index.median_gap_days[roots, None]
    features = np.broadcast_arrays(
        compute_event_similarity(index, roots, rows),
        _compute_cosines(index.context_words, roots, rows),
        _compute_cosines(index.context_names, roots, rows),
        _compute_cosines(index.names, roots, rows),
        normalize_rows_l2(root_contexts) @ normalize_rows_l2(contexts).T,
        np.linalg.norm(contexts, axis=1),
        compute_time_decay(days, root_days, root_gaps),
        compute_time_decay(days, root_days, config.fixed_decay_days),
        np.abs(np.log(index.median_gap_days[rows] / root_gaps)),
        np.where(categories == MISSING, 0, category_ratios[:, categories]),
        has_same_category * (1 - np.take_along_axis(category_ratios, root_categories, axis=1)),
    )
    return np.stack(features, axis=-1)


def retrieve_candidates(index: StoryIndex, row: int, count: int, config: StoryConfig) -> Array:
    """Return the rows of the events that have an entity or context words in common with event `row`."""
    word_overlap = index.context_words[[row]] @ index.context_word_postings
    overlap = word_overlap + index.entities[[row]] @ index.entity_postings / 4
    is_candidate = (overlap.indices != row) & (overlap.data >= config.min_overlap)
    rows = overlap.indices[is_candidate].astype(np.int64)
    decay = compute_time_decay(index.days[rows], index.days[row], index.median_gap_days[row])
    scores = 4 * overlap.data[is_candidate] + decay
    return np.asarray(rows[np.lexsort((rows, -scores.round(4)))[:count]])


def _compute_cosines(matrix: sparse.csr_array, rows: Rows, others: Rows) -> Array:
    return np.asarray((matrix[rows] @ matrix[others].T).toarray())
