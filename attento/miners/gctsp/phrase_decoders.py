"""Three decoders from a network's scores to a phrase."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from attento.miners.gctsp.atsp import order_nodes
from attento.miners.gctsp.batch import Batch, TokenizedCluster
from attento.miners.gctsp.boundaries import find_invalid_boundaries, find_unlikely_boundaries
from attento.miners.gctsp.phrase_head import NODE, Span, SpanScores, unfold_right
from attento.miners.gctsp.spelling import is_correctly_spelled
from attento.miners.gctsp.tokens import join_segments, to_node_key

MIN_SPAN_PROBABILITY = 0.01
SEED_WEIGHT = 2.5  # The weight of the seed query in ordering words; every other text has weight 1.
LABEL_LENGTH_RATIO = 1.4  # The length of an editor's event name over that of its overlap with the titles.
LOG_PROBABILITY_WEIGHT = 0.01  # The weight of a span's log-probability relative to its expected F1.
BOUNDARY_BONUS = 0.02
"""Added for a span boundary at punctuation or an end of its title; subtracted twice for an unlikely one."""


class Phrase(NamedTuple):
    text: str = ""
    confidence: float = 0.0
    source: str = ""  # The query or title that contains the phrase, truncated to `max_tokens`.


def decode_nodes(batch: Batch, scores: Tensor) -> Iterator[Phrase]:
    """The paper's decoder: select the nodes with a probability above 0.5, and order them by ATSP."""
    probabilities = _compute_node_probabilities(batch, scores).tolist()
    for cluster, (start, end) in zip(batch.clusters, _iterate_cluster_bounds(batch), strict=True):
        selected: dict[str, int] = {}
        for index in range(start, end):
            if probabilities[index] > 0.5 and batch.is_content[index]:
                selected.setdefault(to_node_key(batch.tokens[index]), index)
        texts = [list(map(to_node_key, text)) for text in cluster.texts]
        route = [selected[key] for key in order_nodes(list(selected), texts, [1.0] * len(texts))]
        confidence = min((probabilities[index] for index in route), default=0.0)
        yield Phrase(join_segments([batch.tokens[index]] for index in route), round(confidence, 2))


def decode_max_probability(batch: Batch, span_scores: SpanScores) -> Iterator[Phrase]:
    """Select the phrase whose spans have the highest total probability, unless "no phrase" exceeds 0.5."""
    abstains = ((span_scores.no_phrase - span_scores.log_partition).double().exp() > 0.5).tolist()
    invalid_start, invalid_end = (mask.tolist() for mask in find_invalid_boundaries(batch))
    key_ids, candidates = batch.key_ids.tolist(), span_scores.select_spans(MIN_SPAN_PROBABILITY)
    for cluster, scored_spans, abstain in zip(batch.clusters, candidates, abstains, strict=True):
        totals: dict[tuple[int, ...], float] = defaultdict(float)
        spans: dict[tuple[int, ...], Span] = {}
        for span, probability in sorted(scored_spans):
            if not (invalid_start[span.start] or invalid_end[span.end - 1]):
                keys = tuple(key_ids[index] for index in span.indices)
                totals[keys] += probability
                spans.setdefault(keys, span)
        if not totals or abstain:
            yield Phrase()
            continue
        keys = max(totals, key=totals.__getitem__)
        start, gap_start, gap_end, end = spans[keys]
        segments = [batch.tokens[start:gap_start], batch.tokens[gap_end:end]]
        titles = cluster.texts[cluster.query_count :]
        if batch.settings.correct_spelling and not is_correctly_spelled(segments[0] + segments[1], titles):
            yield Phrase()
        else:
            text = join_segments(_reorder_words(segments, cluster) if batch.settings.reorder else segments)
            yield Phrase(text, round(totals[keys], 2))


def decode_max_expected_f1(batch: Batch, scores: Tensor, span_scores: SpanScores) -> Iterator[Phrase]:
    """Select the contiguous span with the highest expected F1, since no single event name is probable.

    Joining segments of several titles scores slightly higher, but can state what no title does.
    """
    max_length = batch.settings.max_segment_length
    is_word = batch.map_tokens(lambda token: any(map(str.isalnum, token)))
    probabilities = _compute_node_probabilities(batch, scores) * is_word

    def mask_repeats(groups: np.ndarray) -> np.ndarray:
        first_indices = np.unique(groups << 32 | batch.key_ids, return_index=True)[1]
        return np.asarray(probabilities * np.isin(batch.indices, first_indices))

    def unfold_spans(values: np.ndarray) -> Tensor:
        return unfold_right(torch.from_numpy(values).double(), max_length, 0)

    def count_boundaries(start_mask: np.ndarray, end_mask: np.ndarray) -> Tensor:
        return unfold_spans(end_mask) + torch.from_numpy(start_mask)[:, None]

    label_lengths = LABEL_LENGTH_RATIO * np.bincount(batch.cluster_ids, mask_repeats(batch.cluster_ids))
    lengths = unfold_spans(is_word).cumsum(1) + torch.from_numpy(label_lengths[batch.cluster_ids])[:, None]
    f1 = 2 * unfold_spans(mask_repeats(batch.text_ids)).cumsum(1) / (lengths + 1e-9)
    masked = count_boundaries(*find_invalid_boundaries(batch)) + unfold_spans(~batch.is_content).cumsum(1) > 0
    boundaries = count_boundaries(~is_word[batch.left], ~is_word[batch.right])
    boundaries -= 2 * count_boundaries(*find_unlikely_boundaries(batch))
    utility = f1 + LOG_PROBABILITY_WEIGHT * span_scores.contiguous + BOUNDARY_BONUS * boundaries
    utilities = utility.masked_fill(masked, -torch.inf).numpy()
    for start, end in _iterate_cluster_bounds(batch):
        first, column = divmod(start * max_length + int(utilities[start:end].argmax()), max_length)
        if masked[first, column]:
            yield Phrase()
        else:
            text = join_segments([batch.tokens[first : first + column + 1]])
            confidence = round(min(float(f1[first, column]), 1.0), 2)
            yield Phrase(text, confidence, "".join(batch.texts[batch.text_ids[first]]))


def _iterate_cluster_bounds(batch: Batch) -> Iterator[tuple[int, int]]:
    return pairwise([*batch.cluster_starts.tolist(), len(batch.tokens)])


def _compute_node_probabilities(batch: Batch, scores: Tensor) -> np.ndarray:
    """Return, for each token, the probability that its node is in the phrase: the mean over its tokens."""
    totals = np.bincount(batch.node_ids, scores[:, NODE].double().sigmoid().numpy())
    return np.asarray((totals / np.bincount(batch.node_ids))[batch.node_ids])


def _reorder_words(segments: list[list[str]], cluster: TokenizedCluster) -> list[list[str]]:
    """Let the texts that contain all words of the phrase override its order in the seed query."""
    tokens = [token for segment in segments for token in segment]
    selected = {to_node_key(token): token for token in tokens}
    if len(selected) < max(len(tokens), 2) or not all(token.strip().isalpha() for token in tokens):
        return segments
    order = list(selected)
    texts = [keys for text in cluster.texts[1:] if set(keys := list(map(to_node_key, text))) >= set(order)]
    if sum([key for key in dict.fromkeys(text) if key in selected] != order for text in texts) < SEED_WEIGHT:
        return segments
    route = order_nodes(order, [order, *texts], [SEED_WEIGHT] + [1.0] * len(texts))
    return segments if route == order else [[selected[key]] for key in route]
