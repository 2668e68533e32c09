"""The score of a candidate document for a reader, with its explanation."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

from attento.apps.recommendation.index import RecommendationIndex
from attento.config.recommendation import RecommendationConfig
from attento.numeric.arrays import Array, normalize_rows_l2
from attento.ontology.records import Kind, Node

_HIGH_SIMILARITY = 0.3
_MAX_SHARED_NODES = 3
_MAX_QUOTE_LENGTH = 80


@dataclass(frozen=True)
class Item:
    """The features of a document in the history, or of a candidate."""

    id: str | None
    title: str
    day: date | None
    embedding: Array
    self_ids: frozenset[str]  # The catalog item that it is, or the event that it reports.
    is_news: bool
    tag_weights: dict[str, float]
    nodes: dict[str, Node]


class CandidateScore(NamedTuple):
    score: float
    because: str
    shared_nodes: Sequence[Node] = ()  # Shared with the history, by descending contribution.
    is_repeat: bool = False


class ReaderProfile:
    def __init__(
        self, history: Sequence[Item], related: Mapping[str, float], config: RecommendationConfig
    ) -> None:
        """`history` is oldest first. `related` has the weights of further entities of interest."""
        self.history, self._config = history, config
        self._recencies = config.recency_decay ** np.arange(len(history))[::-1]
        self._embeddings = np.array([item.embedding for item in history], np.float32)
        self.embedding = normalize_rows_l2(self._recencies @ self._embeddings) if history else None
        self._item_by_self_id = {id_: item for item in history for id_ in item.self_ids}
        interests: dict[str, float] = defaultdict(float)
        for item, recency in zip(history, self._recencies.tolist(), strict=True):
            for id_, weight in item.tag_weights.items():
                interests[id_] += recency * weight
        nodes = {id_: node for item in history for id_, node in item.nodes.items()}
        self._norms = _compute_norms(interests, nodes)
        self._inferred_ids = related.keys() - interests.keys()
        self.interests = {**related, **interests}

    def score_item(self, item: Item, index: RecommendationIndex, prior_weight: float = 1.0) -> CandidateScore:
        config = self._config
        score = prior_weight * _compute_prior(item, index, config)
        if self.embedding is None:
            return CandidateScore(score, "nothing is known of the reader")
        similarities = self._embeddings @ item.embedding
        nearest, max_similarity = self.history[int(np.argmax(similarities))], similarities.max()
        score += config.profile_weight * float(self.embedding @ item.embedding)
        score += config.nearest_weight * float(max_similarity)
        score += config.high_similarity_weight * max(float(max_similarity) - _HIGH_SIMILARITY, 0)
        gains = self._compute_tag_gains(item)
        score += sum(gains.values())
        shared_ids = sorted(gains, key=lambda id_: (-gains[id_], id_))[:_MAX_SHARED_NODES]
        shared = [item.nodes[id_] for id_ in shared_ids]

        if original := self._find_original(item, nearest, max_similarity):
            because = f"repeats {_quote_title(original)}"
            return CandidateScore(score - config.repeat_penalty, because, shared, is_repeat=True)
        reasons = []
        story_gain, predecessor = self._find_predecessor(item, similarities)
        if predecessor:
            reasons.append(f"comes after {_quote_title(predecessor)} in its story")
        elif max_similarity >= _HIGH_SIMILARITY:
            reasons.append(f"is like {_quote_title(nearest)}")
        if names := list({node.name: 0 for node in shared if node.id not in self._inferred_ids}):
            reasons.append(f"shares {', '.join(names)} with the history")
        if names := [node.name for node in shared if node.id in self._inferred_ids]:
            reasons.append(f"what was read goes with {', '.join(names)}")
        because = "; ".join(reasons) or "has little in common with the history"
        return CandidateScore(score + story_gain, because, shared)

    def _compute_tag_gains(self, item: Item) -> dict[str, float]:
        """Return each shared tag's contribution to the cosine for its node type."""
        norms, type_weights = _compute_norms(item.tag_weights, item.nodes), self._config.tag_weights
        return {
            id_: type_weights[type_] * weight * self.interests[id_] / (norms[type_] * self._norms[type_])
            for id_, weight in item.tag_weights.items()
            if id_ in self.interests and type_weights.get(type_ := item.nodes[id_].kind)
        }

    def _find_original(self, item: Item, nearest: Item, similarity: float) -> Item | None:
        """Return the document in the history that `item` repeats, if any."""
        if common_ids := item.self_ids & self._item_by_self_id.keys():
            return self._item_by_self_id[min(common_ids)]
        # Distinct nodes, such as a film and its sequel, are not repeats, however similar.
        is_distinct = (item.self_ids and nearest.self_ids) or _count_days_after(item, nearest) > 0
        return nearest if similarity >= self._config.min_repeat_similarity and not is_distinct else None

    def _find_predecessor(self, item: Item, similarities: Array) -> tuple[float, Item | None]:
        """Return the gain from an earlier article of the same story, and that article. The gain decays."""
        config = self._config
        best: tuple[float, Item | None] = 0.0, None
        for position in np.flatnonzero(similarities >= config.min_story_similarity).tolist():
            earlier = self.history[position]
            if not (gap_days := _count_days_after(item, earlier)) or not (item.is_news or earlier.is_news):
                continue
            node_types = {node.kind for id_, node in item.nodes.items() if id_ in earlier.nodes}
            is_similar = similarities[position] >= config.min_entity_story_similarity
            if Kind.ENTITY in node_types and (Kind.TOPIC in node_types or is_similar):
                time_decay = 1 / (1 + gap_days / config.story_half_weight_days)
                if (gain := config.next_event_weight * self._recencies[position] * time_decay) > best[0]:
                    best = float(gain), earlier
        return best


def _compute_prior(item: Item, index: RecommendationIndex, config: RecommendationConfig) -> float:
    """Return the part of the score that is independent of the reader."""
    prior = config.centroid_weight * float(index.centroid @ item.embedding)
    for node_type, aggregate in ((Kind.CATEGORY, min), (Kind.ENTITY, max)):
        coverages = [index.get_coverage(id_) for id_, node in item.nodes.items() if node.kind is node_type]
        prior += config.coverage_weights[node_type] * aggregate(coverages or [0])
    return prior


def _count_days_after(item: Item, other: Item) -> int:
    return max((item.day - other.day).days, 0) if item.day and other.day else 0


def _compute_norms(weights: Mapping[str, float], nodes: Mapping[str, Node]) -> dict[Kind, float]:
    """Return the L2 norm by node type, smoothed so that one weak tag cannot make a perfect match."""
    squares: dict[Kind, float] = defaultdict(float)
    for id_, weight in weights.items():
        squares[nodes[id_].kind] += weight**2
    return {node_type: math.sqrt(squares[node_type] + 0.1) for node_type in Kind}


def _quote_title(item: Item) -> str:
    title = item.title or item.id or "a document that was read"
    return f'"{title}"' if len(title) <= _MAX_QUOTE_LENGTH else f'"{title[:_MAX_QUOTE_LENGTH].rstrip()}…"'
