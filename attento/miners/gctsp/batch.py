"""The concatenated tokens of many clusters, so that all later steps are vectorized."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from attento.miners.cluster import Cluster
from attento.miners.gctsp.settings import ModelSettings, Script
from attento.miners.gctsp.spelling import correct_queries
from attento.miners.gctsp.tokens import to_node_key, tokenize_text
from attento.nlp.languages import LANGUAGES
from attento.nlp.models import TextModels

Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]

SOS, EOS = "\n", "\r"  # Whitespace alone is never a token, so these cannot collide with one.


class TokenizedCluster(NamedTuple):
    texts: list[list[str]]  # Queries, then titles. The first is the seed text.
    query_count: int


def tokenize_cluster(cluster: Cluster, settings: ModelSettings) -> TokenizedCluster:
    queries, titles = (
        [tokenize_text(text, settings.max_tokens) for text in list(filter(str.strip, texts))[:count]]
        for texts, count in ((cluster.queries, settings.max_queries), (cluster.titles, settings.max_titles))
    )
    if settings.correct_spelling:
        queries = correct_queries(queries, titles)
    return TokenizedCluster(queries + titles, len(queries))


def to_tagger_input(tokens: list[str], script: Script) -> str:
    return ("" if script is Script.ZH else " ").join("".join(tokens).split())


class Batch:
    """Each text runs from `SOS` to `EOS`."""

    def __init__(self, clusters: Sequence[TokenizedCluster], settings: ModelSettings, models: TextModels):
        self.clusters, self.settings = clusters, settings
        self.texts = [text for cluster in clusters for text in cluster.texts]
        self.tokens = list(chain.from_iterable((SOS, *text, EOS) for text in self.texts))
        self._vocabulary = {token: index for index, token in enumerate(dict.fromkeys(self.tokens))}
        self.parses = []
        if settings.use_parser:
            parser_inputs = [to_tagger_input(text, settings.script) for text in self.texts]
            self.parses = list(models.parse_texts(parser_inputs, settings.script))

        # One entry per cluster or per text.
        text_counts = np.array([len(cluster.texts) for cluster in clusters])
        self.query_counts = np.array([cluster.query_count for cluster in clusters])
        self.title_counts = text_counts - self.query_counts
        seed_by_cluster = compute_offsets(text_counts)
        cluster_by_text = np.repeat(np.arange(len(clusters)), text_counts)
        self.seed_by_text = seed_by_cluster[cluster_by_text]
        self.text_lengths = np.array([len(text) + 2 for text in self.texts])
        text_starts = compute_offsets(self.text_lengths)
        self.cluster_starts = text_starts[seed_by_cluster]

        # One entry per token.
        self.indices = np.arange(len(self.tokens))
        self._token_ids = np.fromiter(map(self._vocabulary.get, self.tokens), np.int64, len(self.tokens))
        keys = {SOS: 0, EOS: 1}
        self.key_ids = self.map_tokens(lambda token: keys.setdefault(_to_batch_key(token), len(keys)))
        self.is_content = self.key_ids > 1
        self.text_ids = np.repeat(np.arange(len(self.texts)), self.text_lengths)
        self.cluster_ids = cluster_by_text[self.text_ids]
        self.text_ranks = self.text_ids - seed_by_cluster[self.cluster_ids]
        self.in_query = self.text_ranks < self.query_counts[self.cluster_ids]
        self.start_distances = self.indices - text_starts[self.text_ids]
        self.end_distances = self.text_lengths[self.text_ids] - 1 - self.start_distances
        self.left, self.right = self.shift_indices(-1), self.shift_indices(1)
        # A node is a distinct key of a cluster. Nodes are numbered in order of first occurrence.
        node_keys = self.cluster_ids << 32 | self.key_ids
        _, first_indices, inverse = np.unique(node_keys, return_index=True, return_inverse=True)
        self.node_ids, self.node_count = np.argsort(np.argsort(first_indices))[inverse], len(first_indices)

    @cached_property
    def chinese_words(self) -> list[tuple[str, str]]:
        """The words of all texts, with their part-of-speech tags."""
        return [
            word
            for text in self.texts
            for word in LANGUAGES[Script.ZH].tag_words(to_tagger_input(text, Script.ZH))
        ]

    @cached_property
    def parse_alignment(self) -> tuple[Integers, Integers]:
        return self.align_words([word for parse in self.parses for word in parse.words])

    def map_tokens(self, function: Callable[[str], object]) -> np.ndarray:
        """Return `function` of each token, calling it once per distinct token."""
        return np.asarray(np.array([function(token) for token in self._vocabulary])[self._token_ids])

    def shift_indices(self, steps: int) -> Integers:
        """Return each token's index plus `steps`, clamped to its text."""
        return np.asarray(self.indices + np.clip(steps, -self.start_distances, self.end_distances))

    def align_words(self, words: Sequence[str]) -> tuple[Integers, Integers]:
        """Return the index in a tagger's `words` at which each token starts, and its offset in that word."""
        offsets = compute_offsets(self.map_tokens(lambda token: len(token.strip())))
        word_offsets = compute_offsets(np.fromiter(map(len, words), np.int64))
        word_ids = np.searchsorted(word_offsets, offsets, side="right") - 1
        return word_ids, offsets - word_offsets[word_ids]


def _to_batch_key(token: str) -> str:
    return token if token.isspace() else to_node_key(token)


def compute_offsets(lengths: Integers) -> Integers:
    return np.cumsum(lengths) - lengths
