"""Runs a network over clusters, in batches, and passes its scores to the task's decoder."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import torch
from torch import Tensor

from attento.miners.cluster import Cluster
from attento.miners.gctsp.batch import Batch, TokenizedCluster, tokenize_cluster
from attento.miners.gctsp.element_decoder import decode_roles
from attento.miners.gctsp.labels import NO_ELEMENTS, Elements
from attento.miners.gctsp.network import Network
from attento.miners.gctsp.phrase_decoders import (
    Phrase,
    decode_max_expected_f1,
    decode_max_probability,
    decode_nodes,
)
from attento.miners.gctsp.phrase_head import SpanScores
from attento.miners.gctsp.settings import Decoder, Task
from attento.nlp.models import TextModels
from attento.runtime.cores import limit_torch_threads

TOKENS_PER_BATCH = 6000  # Fits the CPU cache.

T = TypeVar("T")


def decode_phrases(network: Network, clusters: Sequence[Cluster], models: TextModels) -> list[Phrase]:
    def decode_batch(batch: Batch, scores: Tensor) -> Iterator[Phrase]:
        if batch.settings.decoder is Decoder.NODES:
            return decode_nodes(batch, scores)
        span_scores = SpanScores(scores, network.length_scores.cpu(), batch)
        if batch.settings.task is Task.EVENTS:
            return decode_max_expected_f1(batch, scores, span_scores)
        return decode_max_probability(batch, span_scores)

    phrases = _run_network(network, clusters, models, decode_batch, Phrase())
    return [
        phrase if phrase.confidence >= network.settings.min_confidence else Phrase() for phrase in phrases
    ]


def decode_elements(network: Network, texts: Sequence[str], models: TextModels) -> list[Elements]:
    return _run_network(network, [Cluster(titles=text) for text in texts], models, decode_roles, NO_ELEMENTS)


def _run_network(
    network: Network,
    clusters: Sequence[Cluster],
    models: TextModels,
    decode: Callable[[Batch, Tensor], Iterator[T]],
    default: T,
) -> list[T]:
    """Return the decoded result of each cluster, or `default` for a cluster with no text."""
    results: dict[int, T] = {}
    pending: dict[int, TokenizedCluster] = {}
    token_count = 0
    with torch.inference_mode(), limit_torch_threads():
        for index, cluster in enumerate(clusters):
            if (tokenized := tokenize_cluster(cluster, network.settings)).texts:
                pending[index] = tokenized
                token_count += sum(map(len, tokenized.texts))
            if pending and (token_count >= TOKENS_PER_BATCH or index == len(clusters) - 1):
                batch = Batch(list(pending.values()), network.settings, models)
                results.update(zip(pending, decode(batch, network(batch).cpu()), strict=True))
                pending, token_count = {}, 0
    return [results.get(index, default) for index in range(len(clusters))]
