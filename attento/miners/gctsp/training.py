"""Fits a network to labeled clusters."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from zlib import crc32

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from attento.errors import AttentoError
from attento.miners.cluster import Cluster
from attento.miners.gctsp.batch import Batch, tokenize_cluster
from attento.miners.gctsp.element_decoder import ELEMENT_START
from attento.miners.gctsp.features import extract_features
from attento.miners.gctsp.labels import Example, Target, build_target, tokenize_label
from attento.miners.gctsp.network import Network, select_device
from attento.miners.gctsp.phrase_head import NODE, SpanScores, compute_group_logsumexp
from attento.miners.gctsp.settings import Decoder, ModelSettings, Script, Task, get_default_settings
from attento.miners.gctsp.tokens import join_segments, to_node_key
from attento.nlp.models import TextModels
from attento.runtime.progress import Progress, ignore_progress

MIN_STEPS = 150
MIN_QUERY_ONLY_RATIO = 0.9


def select_settings(
    task: Task,
    script: Script,
    examples: Sequence[Example],
    epochs: int | None = None,
    dependency_edges: bool | None = None,
) -> ModelSettings:
    """Return the default settings, adapted to the number and the content of `examples`."""
    settings = get_default_settings(task, script)
    if dependency_edges is not None:
        if dependency_edges and script is Script.OTHER:
            raise AttentoError("Only English and Chinese can be parsed: omit --dependency-edges.")
        settings = settings.set_dependency_edges(dependency_edges)
    if task is Task.EVENTS:
        clusters = [example.cluster for example in examples]
        max_queries = settings.max_queries * any(cluster.queries for cluster in clusters)
        min_texts = min(2, *(len(cluster.queries) + len(cluster.titles) for cluster in clusters))
        settings = replace(settings, max_queries=max_queries, min_texts=min_texts)
    elif settings.query_only:
        in_query = [
            _is_in_query(example.phrase, example.cluster, settings) for example in examples if example.phrase
        ]
        settings = replace(settings, query_only=sum(in_query) >= MIN_QUERY_ONLY_RATIO * len(in_query))
    epochs = epochs or max(
        settings.epochs, math.ceil(MIN_STEPS / math.ceil(len(examples) / settings.batch_size))
    )
    min_word_frequency = max(2, min(settings.min_word_frequency, len(examples) // 40))
    return replace(settings, epochs=epochs, min_word_frequency=min_word_frequency)


def train_network(
    examples: Sequence[Example],
    settings: ModelSettings,
    models: TextModels,
    progress: Progress = ignore_progress,
) -> Network:
    samples = [variants for example in examples for variants in _build_samples(example, settings) if variants]
    if not samples:
        raise AttentoError(f"No label for {settings.name} shares a word with its cluster; check the labels.")
    rng = random.Random(settings.seed)
    starts = range(0, len(samples), settings.batch_size)
    with torch.random.fork_rng():
        torch.manual_seed(settings.seed)
        vocabulary = _build_vocabulary([variants[0] for variants in samples], settings, models)
        network = Network(settings, vocabulary).to(select_device())
        optimizer = torch.optim.AdamW(network.parameters(), weight_decay=settings.weight_decay, fused=True)
        step_count = settings.epochs * len(starts)
        for step in range(step_count):
            if (start := starts[step % len(starts)]) == 0:
                rng.shuffle(samples)
                progress(f"Training {settings.name}", step, step_count)
            targets = [rng.choice(variants) for variants in samples[start : start + settings.batch_size]]
            schedule = min((step + 1) / (0.05 * step_count), 1 - step / step_count)
            optimizer.param_groups[0]["lr"] = settings.learning_rate * schedule
            optimizer.zero_grad()
            torch.autograd.backward(_compute_loss(network, targets, models))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
    progress(f"Training {settings.name}", step_count, step_count)
    # Weights are stored at half precision, and predictions must be equal before and after saving.
    return network.half().float().eval()


def _build_samples(example: Example, settings: ModelSettings) -> list[list[Target]]:
    """Return the training samples of `example`, each as a list of the input variants that users may give."""
    queries, titles = example.cluster.queries, example.cluster.titles
    clusters = [example.cluster]
    if settings.task is Task.ELEMENTS:
        clusters = [Cluster(titles=title) for title in titles or queries]
    elif settings.task is Task.CONCEPTS and titles and queries:
        # A deterministic sample of the queries that contain their label also trains for logs with no titles.
        is_sampled = crc32(queries[0].encode(errors="replace")) % 8 < (3 if settings.query_only else 1)
        if is_sampled and _is_in_query(example.phrase or "", Cluster(queries), settings):
            clusters.append(Cluster(queries))
    samples = []
    for cluster in clusters:
        variants = [cluster]
        if settings.script is Script.ZH:
            variants.append(Cluster(_remove_spaces(cluster.queries), _remove_spaces(cluster.titles)))
        if settings.correct_spelling and len(queries) > 1:
            variants.append(Cluster(queries[:1], cluster.titles))
        tokenized = (tokenize_cluster(variant, settings) for variant in dict.fromkeys(variants))
        targets = (build_target(variant, example, settings) for variant in tokenized if variant.texts)
        samples.append(list(filter(None, targets)))
    return samples


def _remove_spaces(texts: Sequence[str]) -> list[str]:
    return [join_segments([[text]]) for text in texts]


def _is_in_query(phrase: str, cluster: Cluster, settings: ModelSettings) -> bool:
    texts, query_count = tokenize_cluster(cluster, settings)
    return set(tokenize_label(phrase)) <= set(map(to_node_key, texts[0] if query_count else ()))


def _build_vocabulary(targets: Sequence[Target], settings: ModelSettings, models: TextModels) -> Tensor:
    chunks = []
    for start in range(0, len(targets), 256):
        batch = Batch([target.cluster for target in targets[start : start + 256]], settings, models)
        keys = batch.cluster_ids[:, None] << 32 | extract_features(batch).word_hashes
        chunks.append(np.unique(keys) & 0xFFFFFFFF)
    hashes, counts = np.unique(np.concatenate(chunks), return_counts=True)
    top = np.argsort(-counts, kind="stable")[: settings.max_vocabulary_size]
    return torch.from_numpy(
        np.sort(hashes[top[counts[top] >= min(settings.min_word_frequency, len(targets))]])
    )


def _compute_loss(network: Network, targets: Sequence[Target], models: TextModels) -> Tensor:
    settings, device = network.settings, network.vocabulary.device

    def to_tensor(arrays: Sequence[np.ndarray]) -> Tensor:
        return torch.from_numpy(np.concatenate(arrays)).to(device)

    clusters, classes, element_starts, spans = zip(*targets, strict=True)
    batch = Batch(clusters, settings, models)
    scores, compute_bce = network(batch), functional.binary_cross_entropy_with_logits
    if settings.task is Task.ELEMENTS:
        start_loss = compute_bce(scores[:, ELEMENT_START], to_tensor(element_starts).float())
        role_loss = functional.cross_entropy(
            scores[:, :ELEMENT_START], to_tensor(classes), label_smoothing=0.05
        )
        return role_loss + start_loss / 2

    node_loss = compute_bce(scores[:, NODE], to_tensor(classes).float())
    if settings.decoder is Decoder.NODES:
        return node_loss
    span_scores = SpanScores(scores, network.length_scores, batch)
    gold_spans = to_tensor([rows + start for rows, start in zip(spans, batch.cluster_starts, strict=True)])
    counts = torch.tensor(list(map(len, spans)), device=device)
    empty = (counts == 0).nonzero().flatten()
    gold = torch.cat([span_scores.score_spans(gold_spans), span_scores.no_phrase[empty]])
    gold = compute_group_logsumexp(gold, torch.cat([torch.repeat_interleave(counts), empty]), len(targets))
    return (span_scores.log_partition - gold).mean() + node_loss * (10 if settings.task is Task.EVENTS else 1)
