"""Scores whole phrases, where the paper scores each node independently.

A candidate is a span of one text, with at most one gap. Its score is the sum of its tokens' scores for
starting, lying inside, preceding the gap, being skipped, resuming and ending. One softmax covers a cluster's
candidates and "no phrase", and training maximizes the total probability of those that match the label.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from attento.miners.gctsp.batch import Batch

START, INSIDE, BEFORE_GAP, SKIP, AFTER_GAP, END, NO_PHRASE, NODE = range(8)
MASKED = -1e4


class Span(NamedTuple):
    """Tokens `start:end` without `gap_start:gap_end`. With no gap, both of those equal `end`."""

    start: int
    gap_start: int
    gap_end: int
    end: int

    @property
    def indices(self) -> list[int]:
        return [*range(self.start, self.gap_start), *range(self.gap_end, self.end)]


def unfold_right(scores: Tensor, width: int, padding: float = MASKED) -> Tensor:
    """Return the matrix whose [i, w] is `scores[i + w]`."""
    return functional.pad(scores, (0, width - 1), value=padding).unfold(0, width, 1)


def _unfold_left(scores: Tensor, width: int) -> Tensor:
    """Return the matrix whose [i, w] is `scores[i - w]`."""
    return functional.pad(scores, (width - 1, 0), value=MASKED).unfold(0, width, 1).flip(1)


def _compute_exp(scores: Tensor) -> Tensor:
    return scores.clamp(min=-40).exp()  # Arithmetic near underflow is many times slower.


def _compute_logsumexp(scores: Tensor) -> Tensor:
    peak = scores.detach().amax(1)
    return peak + _compute_exp(scores - peak[:, None]).sum(1).log()


def compute_group_logsumexp(scores: Tensor, groups: Tensor, count: int) -> Tensor:
    peak = scores.new_full((count,), 2 * MASKED).scatter_reduce(0, groups, scores.detach(), "amax")
    return peak + scores.new_zeros(count).index_add(0, groups, _compute_exp(scores - peak[groups])).log()


class SpanScores:
    """Matrices indexed by [token, length - 1]. `SOS` and `EOS` score `MASKED`, so no span crosses them."""

    def __init__(self, scores: Tensor, length_scores: Tensor, batch: Batch) -> None:
        self._batch = batch
        max_length, max_gap = batch.settings.max_segment_length, batch.settings.max_gap_length
        excluded = ~batch.is_content | (batch.settings.query_only & (batch.text_ranks > 0))
        mask = torch.from_numpy(excluded).to(scores.device)
        inside, skip = (scores[:, column].masked_fill(mask, MASKED) for column in (INSIDE, SKIP))
        segments = unfold_right(inside, max_length).cumsum(1) + unfold_right(scores[:, END], max_length)
        # Spans with no gap that start at the token.
        self.contiguous = scores[:, START, None] + segments + length_scores[:max_length]
        # Segments that end at the token, gaps that follow it, and segments that resume at it.
        heads = _unfold_left(scores[:, START], max_length) + _unfold_left(inside, max_length).cumsum(1)
        self.heads = heads + scores[:, BEFORE_GAP, None]
        self.gaps = unfold_right(skip.roll(-1), max_gap).cumsum(1) + length_scores[max_length:]
        self.tails = scores[:, AFTER_GAP, None] + segments
        # All spans with that gap.
        gapped = _compute_logsumexp(self.heads)[:, None] + self.gaps
        self.gapped = gapped + unfold_right(_compute_logsumexp(self.tails).roll(-2), max_gap)

        # One entry per cluster.
        self.no_phrase = scores[torch.from_numpy(batch.cluster_starts), NO_PHRASE]
        token_totals = _compute_logsumexp(torch.cat([self.contiguous, self.gapped], dim=1))
        cluster_ids = torch.from_numpy(batch.cluster_ids).to(scores.device)
        totals = compute_group_logsumexp(token_totals, cluster_ids, len(batch.clusters))
        self.log_partition = torch.logaddexp(totals, self.no_phrase)

    def score_spans(self, spans: Tensor) -> Tensor:
        start, gap_start, gap_end, end = spans.T
        last, head_column = gap_start - 1, gap_start - start - 1
        gapped = self.heads[last, head_column] + self.gaps[last, (gap_end - gap_start - 1).clamp(min=0)]
        gapped = gapped + self.tails[gap_end, (end - gap_end - 1).clamp(min=0)]
        return torch.where(gap_end == end, self.contiguous[start, head_column], gapped)

    def select_spans(self, min_probability: float) -> list[list[tuple[Span, float]]]:
        """Return each cluster's spans above `min_probability`, with their probabilities."""
        log_partition = self.log_partition[torch.from_numpy(self._batch.cluster_ids)]
        threshold = log_partition[:, None] + np.log(min_probability)
        start, column = (self.contiguous > threshold).nonzero().T
        end = start + column + 1
        last, gap_column = (self.gapped > threshold).nonzero().T
        gap_end = last + gap_column + 2
        margins = (self.heads[last] + self.gaps[last, gap_column, None] - threshold[last])[:, :, None]
        row, head_column, tail_column = (margins + self.tails[gap_end][:, None, :] > 0).nonzero().T
        gapped = [last[row] - head_column, last[row] + 1, gap_end[row], gap_end[row] + tail_column + 1]
        spans = torch.cat([torch.stack([start, end, end, end], dim=1), torch.stack(gapped, dim=1)])

        probabilities = np.exp((self.score_spans(spans) - log_partition[spans[:, 0]]).cpu().double().numpy())
        selected: list[list[tuple[Span, float]]] = [[] for _ in self._batch.clusters]
        for span, probability in zip(spans.tolist(), probabilities.tolist(), strict=True):
            selected[self._batch.cluster_ids[span[0]]].append((Span(*span), probability))
        return selected
