"""Category tags: the category that a document declares, or else one predicted from the stored documents."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from attento.apps.tagging.index_inputs import IndexInputs
from attento.apps.tagging.preprocessing import Batch
from attento.apps.tagging.records import TagCandidate
from attento.config.tagging import TaggingConfig
from attento.nlp.normalization import to_name_key
from attento.numeric.arrays import Array, normalize_rows_l2
from attento.ontology.records import EdgeType, Kind
from attento.runtime.executor import split_into_shards

_RIDGE_PENALTY = 0.3
_SHARD_SIZE = 20_000
_OUTLIER_QUANTILE = 0.02
_MIN_SIMILARITY = 0.2
_SIMILARITY_TOLERANCE = 0.1


@dataclass(frozen=True)
class CategoryIndex:
    ids: Annotated[Sequence[str], "ids"]
    paths: Annotated[Sequence[str], "paths"]  # The name key of each level, root first, joined by ">".
    weights: Annotated[Array, "weights"]  # Ridge regression from an embedding to membership in each subtree.
    centroids: Annotated[Array, "centres"]  # An L2-normalized column for each category.
    min_similarities: Annotated[Array, "floors"]  # A low quantile of leave-one-out centroid similarities.


def build_category_index(inputs: IndexInputs) -> CategoryIndex:
    categories = inputs.list_nodes(Kind.CATEGORY)
    rows = {category.id: row for row, category in enumerate(categories)}
    parents = inputs.graph.get_parents(rows)
    paths = [[category] for category in categories]
    for path in paths:
        while parent := next((node for node in parents.get(path[0].id, ()) if node not in path), None):
            path.insert(0, parent)

    members: dict[int, list[int]] = defaultdict(list)
    for edge in inputs.tables.edges:
        if edge.type is EdgeType.TAGGED and edge.target in rows:
            members[rows[edge.target]].append(inputs.row_by_document[edge.source])
    embeddings = inputs.batch.embeddings
    sums = np.zeros((len(categories), embeddings.shape[1]))
    for row, documents in members.items():
        sums[[rows[node.id] for node in paths[row]]] += embeddings[documents].sum(axis=0)
    shards = split_into_shards(sorted(set().union(*members.values())), _SHARD_SIZE)
    gram_matrix = sum(shard.T @ shard for shard in map(embeddings.__getitem__, shards))
    weights = np.linalg.solve(gram_matrix + _RIDGE_PENALTY * np.eye(embeddings.shape[1]), sums.T)
    min_similarities = np.full(len(categories), _MIN_SIMILARITY, np.float32)
    for row, documents in members.items():
        products = normalize_rows_l2(sums[row] - embeddings[documents]) * embeddings[documents]
        min_similarities[row] = max(np.quantile(products.sum(axis=1), _OUTLIER_QUANTILE), _MIN_SIMILARITY)
    keys = [">".join(to_name_key(node.name) for node in path) for path in paths]
    centroids = normalize_rows_l2(sums).T.astype(np.float32).copy()
    return CategoryIndex(list(rows), keys, weights.astype(np.float32), centroids, min_similarities)


class CategoryTagger:
    def __init__(self, index: CategoryIndex, config: TaggingConfig) -> None:
        self._index, self._config = index, config
        self._depths = np.array([path.count(">") for path in index.paths])
        rows_by_suffix: dict[str, list[int]] = defaultdict(list)
        for row, path in enumerate(index.paths):
            levels = path.split(">")
            for start in range(1, len(levels)):
                rows_by_suffix[">".join(levels[start:])].append(row)
        self._row_by_path = {suffix: rows[0] for suffix, rows in rows_by_suffix.items() if len(rows) == 1}
        self._row_by_path |= {path: row for row, path in enumerate(index.paths)}

    def generate_candidates(self, batch: Batch) -> list[list[TagCandidate]]:
        # The regression alone would select a category even for a text that is similar to none.
        similarities = batch.embeddings @ self._index.centroids
        thresholds = similarities.max(axis=1, initial=0, keepdims=True) - _SIMILARITY_TOLERANCE
        is_similar = similarities >= np.maximum(self._index.min_similarities, thresholds)
        scores = (batch.embeddings @ self._index.weights) * is_similar
        return [
            self._match_path(passage.document.category) or self._predict_category(document_scores)
            for passage, document_scores in zip(batch.passages, scores, strict=True)
        ]

    def _match_path(self, path: str | None) -> list[TagCandidate]:
        """Match the longest prefix of `path` that is in the index."""
        levels = [to_name_key(level) for level in (path or "")[:1000].split(">") if level.strip()]
        for depth in range(len(levels), 0, -1):
            if (row := self._row_by_path.get(">".join(levels[:depth]))) is not None:
                return [TagCandidate(self._index.ids[row], 1.0, f"given category: {path}")]
        return []

    def _predict_category(self, scores: Array) -> list[TagCandidate]:
        is_likely = scores >= self._config.min_category_score
        if not is_likely.any():
            return []
        row = int(np.argmax(is_likely * (self._depths + np.minimum(scores, 0.99))))
        reason = "meaning: it reads like the category's documents"
        return [TagCandidate(self._index.ids[row], min(float(scores[row]), 0.95), reason)]
