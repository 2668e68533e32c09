from itertools import combinations

import pytest
import torch

from attento.miners.cluster import Cluster
from attento.miners.gctsp.batch import Batch, tokenize_cluster
from attento.miners.gctsp.network import OUTPUT_SIZE
from attento.miners.gctsp.phrase_head import (
    AFTER_GAP,
    BEFORE_GAP,
    END,
    INSIDE,
    NO_PHRASE,
    SKIP,
    START,
    Span,
    SpanScores,
)
from attento.miners.gctsp.settings import ModelSettings, Script, Task
from attento.nlp.models import TextModels


def test_probabilities_equal_those_from_enumerating_every_span():
    settings = ModelSettings(Task.CONCEPTS, Script.EN)
    batch = Batch([tokenize_cluster(Cluster(("a b c",), ("d e f g h",)), settings)], settings, TextModels())
    torch.manual_seed(0)
    scores = torch.randn(len(batch.tokens), OUTPUT_SIZE) / 2

    logits = {}
    for indices in (range(1, 5), range(6, 12)):
        for start, end in combinations(indices, 2):
            logits[Span(start, end, end, end)] = 0
        for start, gap_start, gap_end, end in combinations(indices, 4):
            gap = scores[gap_start - 1, BEFORE_GAP] + scores[gap_start:gap_end, SKIP].sum()
            logits[Span(start, gap_start, gap_end, end)] = gap + scores[gap_end, AFTER_GAP]
    for span in logits:
        logits[span] += (
            scores[span.start, START] + scores[span.indices, INSIDE].sum() + scores[span.end - 1, END]
        )
    expected = torch.stack([*logits.values(), scores[0, NO_PHRASE]]).softmax(0).tolist()

    length_scores = torch.zeros(settings.max_segment_length + settings.max_gap_length)
    [selected] = SpanScores(scores, length_scores, batch).select_spans(1e-9)
    assert dict(selected) == pytest.approx(dict(zip(logits, expected, strict=False)), rel=1e-3)
