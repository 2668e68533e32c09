"""A labeled cluster, and the training target derived from it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from attento.miners.cluster import Cluster
from attento.miners.gctsp.batch import Integers, TokenizedCluster
from attento.miners.gctsp.phrase_head import Span
from attento.miners.gctsp.settings import ModelSettings, Task
from attento.miners.gctsp.tokens import is_word, to_node_key, tokenize_text

ROLES = ("triggers", "entities", "locations")
Elements = tuple[tuple[str, ...], ...]  # The surface forms for each of the `ROLES`.
NO_ELEMENTS: Elements = ((),) * len(ROLES)
MAX_LABEL_TOKENS = 128
MIN_F1_RATIO = 0.9  # The spans with this fraction of the maximum F1 substitute for an event label.


@dataclass(frozen=True)
class Example:
    cluster: Cluster
    phrase: str | None = None  # Empty if the cluster has no phrase; None if it is unlabeled.
    elements: Elements | None = None


class Target(NamedTuple):
    """Token indices are relative to the cluster's first `SOS`."""

    cluster: TokenizedCluster
    classes: Integers  # Each token's role, from 1; or, for a phrase, whether it contains the token's node.
    element_starts: Integers  # Whether each token is the first of an element.
    spans: Integers  # A row per `Span` that matches the phrase; empty if there is no phrase.


def build_target(cluster: TokenizedCluster, example: Example, settings: ModelSettings) -> Target | None:
    """Return None if the texts contain no word of the label."""
    keys = [key for text in cluster.texts for key in ("", *map(to_node_key, text), "")]
    classes, element_starts = np.zeros((2, len(keys)), dtype=np.int64)
    spans: list[Span] = []
    if settings.task is Task.ELEMENTS:
        names_by_role = enumerate(example.elements or (), 1)
        elements = [(tokenize_label(name), role) for role, names in names_by_role for name in names]
        for label, role in sorted(elements, key=lambda element: len(element[0])):
            for start in _find_occurrences(label, keys):
                classes[start : start + len(label)], element_starts[start : start + len(label)] = role, 0
                element_starts[start] = 1
    elif label := tokenize_label(example.phrase or ""):
        classes[:] = [key in label for key in keys]
        source_keys = keys[: len(cluster.texts[0]) + 2] if settings.query_only else keys
        if settings.task is Task.CONCEPTS:
            spans = list(_find_exact_spans(label, source_keys, settings))
        if not (spans := spans or _find_closest_spans(label, source_keys, settings)):
            return None
    return Target(cluster, classes, element_starts, np.array(spans, dtype=np.int64).reshape(-1, 4))


def tokenize_label(label: str) -> list[str]:
    return [to_node_key(token) for token in tokenize_text(label, MAX_LABEL_TOKENS)]


def _find_occurrences(label: list[str], keys: list[str]) -> list[int]:
    starts = (index for index, key in enumerate(keys) if label[:1] == [key])
    return [start for start in starts if keys[start : start + len(label)] == label]


def _find_exact_spans(label: list[str], keys: list[str], settings: ModelSettings) -> Iterator[Span]:
    if len(label) <= settings.max_segment_length:
        for start in _find_occurrences(label, keys):
            end = start + len(label)
            yield Span(start, end, end, end)
    for start in _find_occurrences(label[:1], keys):
        for head_length in range(1, min(len(label), settings.max_segment_length + 1)):
            gap_start, tail = start + head_length, label[head_length:]
            if keys[gap_start - 1] != label[head_length - 1]:
                break
            for gap_end in range(gap_start + 1, gap_start + settings.max_gap_length + 1):
                if not keys[gap_end - 1]:
                    break
                if len(tail) <= settings.max_segment_length and keys[gap_end : gap_end + len(tail)] == tail:
                    yield Span(start, gap_start, gap_end, gap_end + len(tail))


def _find_closest_spans(label: list[str], keys: list[str], settings: ModelSettings) -> list[Span]:
    """Return the spans with the highest F1 against a `label` that paraphrases or reorders its texts."""
    label_words = Counter(filter(is_word, label))
    matches = [index for index, key in enumerate(keys) if key in label_words]
    segments = [
        (start, last + 1)
        for start in matches
        for last in matches
        if 0 <= last - start < settings.max_segment_length and all(keys[start:last])
    ]
    spans = [Span(start, end, end, end) for start, end in segments]
    if settings.reorder:
        spans += [
            Span(start, gap_start, gap_end, end)
            for start, gap_start in segments
            for gap_end, end in segments
            if 0 < gap_end - gap_start <= settings.max_gap_length and all(keys[gap_start:gap_end])
        ]
    span_words = (Counter(keys[index] for index in span.indices if is_word(keys[index])) for span in spans)
    scores = [(words & label_words).total() / (words.total() + label_words.total()) for words in span_words]
    min_score = max(scores, default=0) * (MIN_F1_RATIO if settings.task is Task.EVENTS else 1)
    return [span for span, score in zip(spans, scores, strict=True) if score >= min_score]
