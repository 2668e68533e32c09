"""The network: an R-GCN over the interaction graph, and scores for each token.

A node may be inside the phrase in a title and outside it in the query, so each token has a hidden state.
A layer mixes each token with its neighbors in its text, pools the tokens into their nodes, convolves the
graph, and broadcasts each node's result back to its tokens.
"""

from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from attento.miners.gctsp.batch import Batch
from attento.miners.gctsp.features import CATEGORICAL_ROWS, HASH_COLUMNS, PARSER_VECTOR_SIZE, extract_features
from attento.miners.gctsp.graph import build_edges, count_relations
from attento.miners.gctsp.rgcn import BasisConv, Edges
from attento.miners.gctsp.settings import ModelSettings

OUTPUT_SIZE = 8


def select_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


class _Inputs:
    """The features and the graph of a batch, as tensors on `device`."""

    def __init__(self, batch: Batch, device: torch.device) -> None:
        to_tensor = partial(torch.as_tensor, device=device)
        categorical_ids, word_hashes, vectors = extract_features(batch)
        self.categorical_ids, self.word_hashes = to_tensor(categorical_ids), to_tensor(word_hashes).int()
        self.parser_vectors = None if vectors is None else to_tensor(vectors).float()
        # For each layer, the indices of each token's dilated window.
        self.windows = [
            to_tensor(np.stack([batch.shift_indices(step) for step in (-dilation, 0, dilation)], 1).ravel())
            for dilation in (2 ** (layer % 3) for layer in range(batch.settings.layer_count))
        ]
        self.node_ids, self.node_count = to_tensor(batch.node_ids), batch.node_count
        # A node's query tokens have the same total weight as its title tokens.
        groups = 2 * batch.node_ids + batch.in_query
        self.pooling_weights = to_tensor(0.7 / np.bincount(groups)[groups, None]).float()
        sources, targets, relations = to_tensor(build_edges(batch))
        self.edges = Edges(sources, targets, relations, batch.node_count)
        self.text_ids, self.seed_by_text = to_tensor(batch.text_ids), to_tensor(batch.seed_by_text)
        self.text_lengths = to_tensor(batch.text_lengths[:, None])


def _normalize_states(states: Tensor) -> Tensor:
    return functional.layer_norm(states, states.shape[-1:])


def _sum_by_group(states: Tensor, groups: Tensor, group_count: int) -> Tensor:
    return states.new_zeros(group_count, states.shape[1]).index_add_(0, groups, states)


def _gather_windows(states: Tensor, window: Tensor) -> Tensor:
    return _normalize_states(states).index_select(0, window).view(len(states), -1)


class Layer(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        size = settings.hidden_size
        self.window_projection = nn.Linear(3 * size, size)
        self.graph_conv: nn.Module = BasisConv(size, count_relations(settings), settings.basis_count)
        self.text_projection = nn.Linear(2 * size, size)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, states: Tensor, inputs: _Inputs, window: Tensor) -> Tensor:
        states = states + self.dropout(self.window_projection(_gather_windows(states, window)).relu_())
        normalized = _normalize_states(states)
        nodes = _sum_by_group(normalized * inputs.pooling_weights, inputs.node_ids, inputs.node_count)
        texts = _sum_by_group(normalized, inputs.text_ids, len(inputs.text_lengths)) / inputs.text_lengths
        texts = self.text_projection(torch.cat([texts, texts.index_select(0, inputs.seed_by_text)], dim=1))
        update = self.graph_conv(nodes, inputs.edges).index_select(0, inputs.node_ids)
        return torch.add(states, torch.relu_(update + texts.index_select(0, inputs.text_ids)))


class Network(nn.Module):
    def __init__(self, settings: ModelSettings, vocabulary: Tensor) -> None:
        """`vocabulary` contains the sorted hashes that have an embedding; all other hashes map to row 0."""
        super().__init__()
        self.settings, size = settings, settings.hidden_size
        self.vocabulary = nn.Buffer(vocabulary.int())
        # Embeddings start at zero, so that a value absent from the training data has no effect.
        self.categorical_embeddings = nn.Parameter(torch.zeros(CATEGORICAL_ROWS, size))
        self.word_embeddings = nn.Parameter(torch.zeros(len(vocabulary) + 1, settings.embedding_size))
        input_size = HASH_COLUMNS * settings.embedding_size + PARSER_VECTOR_SIZE * settings.use_parser
        self.word_projection = nn.Linear(input_size, size)
        self.layers = nn.ModuleList(Layer(settings) for _ in range(settings.layer_count))
        self.hidden = nn.Linear(3 * size, size)
        self.output = nn.Linear(size, OUTPUT_SIZE)
        self.length_scores = nn.Parameter(torch.zeros(settings.max_segment_length + settings.max_gap_length))
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, batch: Batch) -> Tensor:
        """Return `OUTPUT_SIZE` scores per token, which the task's head interprets."""
        inputs = _Inputs(batch, self.vocabulary.device)
        hashes = inputs.word_hashes.flatten()
        rows = torch.searchsorted(self.vocabulary, hashes).clamp(max=len(self.vocabulary) - 1)
        in_vocabulary = self.vocabulary[rows] == hashes
        if self.training:
            in_vocabulary &= torch.rand(len(hashes), device=hashes.device) >= self.settings.word_dropout
        words = self.word_embeddings.index_select(0, (rows + 1) * in_vocabulary).view(len(batch.tokens), -1)
        if inputs.parser_vectors is not None:
            words = torch.cat([words, self.dropout(inputs.parser_vectors) / 4], dim=1)
        states = self.dropout(
            self.word_projection(words)
            + functional.embedding_bag(inputs.categorical_ids, self.categorical_embeddings, mode="sum")
        )
        for layer, window in zip(self.layers, inputs.windows, strict=False):
            states = layer(states, inputs, window)
        scores: Tensor = self.output(self.hidden(_gather_windows(states, inputs.windows[0])).relu_())
        return scores
