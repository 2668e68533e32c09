"""The recommendation index: each document's embedding, and each node's document frequency."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from attento.apps.graph_view import MinedGraphView
from attento.apps.recommendation.ancestors import find_ancestors
from attento.config.recommendation import RecommendationConfig
from attento.nlp.models import TextModels
from attento.numeric.arrays import Array, normalize_rows_l2, select_top_k
from attento.ontology.records import EdgeType, Ontology
from attento.sources.profile import SourceProfile

_MAX_TEXT_LENGTH = 2000
_SHARD_SIZE = 20_000
_CANDIDATE_RATIO = 0.03


@dataclass(frozen=True)
class DocumentEncoder:
    encoder_key: Annotated[str, "language"]
    uses_sentence_model: Annotated[bool, "sentences"]  # For titles, in addition to word vectors.

    def embed_documents(self, titles: Sequence[str], texts: Sequence[str], models: TextModels) -> Array:
        pairs = [(title, text[:_MAX_TEXT_LENGTH]) for title, text in zip(titles, texts, strict=True)]
        parts = [models.embed_words(list(map("\n".join, pairs)), self.encoder_key)]
        if self.uses_sentence_model:
            sentences = [title or text for title, text in pairs]
            is_present = np.array(list(map(bool, sentences)))
            parts.append(models.encode_sentences(sentences, self.encoder_key) * is_present[:, None])
        return normalize_rows_l2(np.hstack(parts))


@dataclass(frozen=True)
class RecommendationIndex:
    encoder: Annotated[DocumentEncoder, "meanings"]
    doc_ids: Annotated[dict[str, int], "doc_ids"]
    embeddings: Annotated[Array, "vectors"]
    centroid: Annotated[Array, "centre"]
    clicks: Annotated[Array, "weights"]  # By document.
    node_ids: Annotated[dict[str, int], "node_ids"]
    document_frequencies: Annotated[Array, "holders"]  # By node, counting the tags of its descendants.

    def find_nearest(self, embedding: Array, count: int) -> list[str]:
        """Prefilter by the Hamming distance of sign bits, which is much faster than a dot product."""
        distances = np.bitwise_count(self._signs ^ _pack_signs(embedding[None]).T).sum(axis=0, dtype=np.int16)
        candidate_count = 10 * count + int(_CANDIDATE_RATIO * len(distances))
        rows = np.sort(select_top_k(len(embedding) + 1 - distances, candidate_count))
        return self.get_ids(rows[select_top_k(self.embeddings[rows].astype(np.float32) @ embedding, count)])

    def get_coverage(self, node_id: str) -> float:
        """Return a log-scale value from near 0, for a node with one document, to near 1, for one with all."""
        return self._coverages.get(node_id) or math.log(2) / math.log(len(self.doc_ids) + 2)

    def count_documents(self, node_id: str) -> int:
        return int(self.document_frequencies[self.node_ids[node_id]]) if node_id in self.node_ids else 1

    def get_ids(self, rows: Array) -> list[str]:
        return [self._ids[row] for row in rows.tolist()]

    @cached_property
    def _coverages(self) -> dict[str, float]:
        coverages = np.log1p(self.document_frequencies) / math.log(len(self.doc_ids) + 2)
        return dict(zip(self.node_ids, coverages.tolist(), strict=True))

    @cached_property
    def _signs(self) -> Array:
        """A column for each document."""
        shards = [_pack_signs(self.embeddings[rows]) for rows in _slice_rows(len(self.doc_ids))]
        return np.vstack(shards).T.copy()

    @cached_property
    def _ids(self) -> tuple[str, ...]:
        return tuple(self.doc_ids)


def _pack_signs(embeddings: Array) -> Array:
    return np.packbits(np.signbit(embeddings), axis=1).view(np.uint64)


def _slice_rows(row_count: int) -> list[slice]:
    return [slice(start, start + _SHARD_SIZE) for start in range(0, max(row_count, 1), _SHARD_SIZE)]


def build_recommendation_index(
    ontology: Ontology, profiles: Sequence[SourceProfile], models: TextModels, config: RecommendationConfig
) -> RecommendationIndex:
    tags: dict[str, list[str]] = defaultdict(list)
    for edge in ontology.edges:
        if edge.type is EdgeType.TAGGED:
            tags[edge.source].append(edge.target)
    ancestors = find_ancestors(set().union(*tags.values()), MinedGraphView(ontology), config)
    counts: Counter[str] = Counter()
    for node_ids in tags.values():
        counts.update({*node_ids, *(node.id for id_ in node_ids for node, _ in ancestors[id_])})
    frequent_ids = sorted(id_ for id_, count in counts.items() if count > 1)

    documents = ontology.documents
    titles = [document.title for document in documents]
    texts = [document.text or "" for document in documents]
    page_count = sum(not profile.is_catalog for profile in profiles)
    uses_sentence_model = len(profiles) < 2 * page_count and len(profiles) <= config.max_encoded_pages
    encoder = DocumentEncoder(models.select_encoder(titles), uses_sentence_model)
    shards = (encoder.embed_documents(titles[rows], texts[rows], models) for rows in _slice_rows(len(titles)))
    embeddings = np.vstack([shard.astype(np.float16) for shard in shards])
    return RecommendationIndex(
        encoder,
        {document.id: row for row, document in enumerate(documents)},
        embeddings,
        normalize_rows_l2(embeddings.sum(axis=0, dtype=np.float32)),
        np.array([document.weight for document in documents], np.float32),
        {id_: row for row, id_ in enumerate(frequent_ids)},
        np.array([counts[id_] for id_ in frequent_ids], np.int32),
    )
