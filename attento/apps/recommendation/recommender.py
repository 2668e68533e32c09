"""The recommendation service: from a history and candidates to a ranking."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from attento.apps.graph_view import StoredGraphView
from attento.apps.recommendation.ancestors import Ancestors, find_ancestors
from attento.apps.recommendation.index import RecommendationIndex
from attento.apps.recommendation.scoring import CandidateScore, Item, ReaderProfile
from attento.apps.tagging.preprocessing import Passage
from attento.apps.tagging.records import DocumentInput, NodeTag
from attento.apps.tagging.stored_tags import read_stored_tags
from attento.apps.tagging.tagger import Tagger, split_documents
from attento.cypher.queries import traversals
from attento.cypher.queries.paging import Page
from attento.cypher.queries.tags import list_tagged_documents
from attento.nlp.models import TextModels
from attento.numeric.arrays import Array, select_top_k
from attento.ontology.records import Document, Kind
from attento.runtime.preemption import check_preemption, iterate_preemptibly

_MAX_INTERESTS = 10
_MAX_INTEREST_SIZE = 20
_CORRELATES_PAGE = Page(10)
_CORRELATE_WEIGHT = 0.7
_ALREADY_READ = CandidateScore(-2.0, "was read already", is_repeat=True)
_UNKNOWN_DOCUMENT = CandidateScore(-2.0, "is not a stored document, and has no title or text")

Documents = Sequence[DocumentInput]


class Recommender:
    def __init__(
        self, index: RecommendationIndex, tagger: Tagger, graph: StoredGraphView, models: TextModels
    ) -> None:
        self.index, self._tagger, self._graph, self._models = index, tagger, graph, models
        self._config = models.config.recommendation

    def rank_candidates(self, history: Documents, candidates: Documents) -> list[tuple[int, CandidateScore]]:
        """Return every index into `candidates` with its score, in descending order."""
        profile, read_ids = self._build_profile(history), {document.id for document in history} - {None}
        scores = [_ALREADY_READ if document.id in read_ids else _UNKNOWN_DOCUMENT for document in candidates]
        for row, item in enumerate(iterate_preemptibly(self.build_items(candidates))):
            if item and item.id not in read_ids:
                scores[row] = profile.score_item(item, self.index)
        return _sort_scores(scores)

    def select_documents(self, history: Documents, count: int) -> list[tuple[str, CandidateScore]]:
        """Return the top unread stored documents, at most one for each event or catalog item."""
        index, profile = self.index, self._build_profile(history)
        ids = self._retrieve_candidates(profile, count + len(history)) - {document.id for document in history}
        items = [item for item in self.build_items(list(map(DocumentInput, sorted(ids)))) if item]
        prior_weight = self._config.stored_prior_weight
        scores = [profile.score_item(item, index, prior_weight) for item in iterate_preemptibly(items)]
        if profile.embedding is None:
            clicks = np.log1p([index.clicks[index.doc_ids[item.id or ""]] for item in items])
            for row, popularity in enumerate((clicks / (clicks.max(initial=0) + 1)).tolist()):
                scores[row] = scores[row]._replace(score=scores[row].score + popularity)
        selected = []
        seen_ids: set[str] = set()
        for row, score in _sort_scores(scores):
            if not score.is_repeat and seen_ids.isdisjoint(items[row].self_ids):
                selected.append((items[row].id or "", score))
                seen_ids |= items[row].self_ids
        return selected[:count]

    def _build_profile(self, history: Documents) -> ReaderProfile:
        items = [item for item in self.build_items(history[-self._config.max_history_length :]) if item]
        ids = sorted({id_ for item in items if not item.is_news for id_ in item.self_ids})
        rows = self._graph.reader.traverse_edges(ids, traversals.CORRELATED, _CORRELATES_PAGE) if ids else []
        return ReaderProfile(items, {node.id: _CORRELATE_WEIGHT for node in chain(*rows)}, self._config)

    def _retrieve_candidates(self, profile: ReaderProfile, count: int) -> set[str]:
        index, limit = self.index, self._config.max_stored_candidates + count
        if profile.embedding is None:
            return set(index.get_ids(select_top_k(index.clicks + 1, limit)))
        ids = index.find_nearest(profile.embedding, limit)
        ids += index.find_nearest(profile.history[-1].embedding, limit // 2)
        # Only small nodes are expanded: fetching all their documents avoids an arbitrary selection.
        node_ids = [id_ for id_ in profile.interests if index.count_documents(id_) <= _MAX_INTEREST_SIZE]
        node_ids = sorted(node_ids, key=lambda id_: (-profile.interests[id_], id_))[:_MAX_INTERESTS]
        return {
            *ids,
            *list_tagged_documents(self._graph.reader.run_statement, node_ids, 2 * _MAX_INTEREST_SIZE),
        }

    def build_items(self, documents: Documents) -> list[Item | None]:
        """Return None for an unknown id. A stored document that is unchanged is not tagged again."""
        shards = split_documents(documents, self._models.config.tagging)
        return list(chain.from_iterable(map(self._build_shard_items, shards)))

    def _build_shard_items(self, documents: Documents) -> list[Item | None]:
        index, graph = self.index, self._graph
        ids = sorted({document.id for document in documents if document.id is not None})
        records = graph.reader.get_documents(ids, any(document.text for document in documents))
        by_id = {record.id: record for record in records if record and record.id in index.doc_ids}
        stored, new = {}, {}
        for row, document in enumerate(documents):
            if document.id in by_id and _is_unchanged(document, by_id[document.id]):
                stored[row] = by_id[document.id]
            elif not document.is_reference:
                new[row] = document
        stored_ids = [record.id for record in stored.values()]
        stored_tags = read_stored_tags(stored_ids, graph)
        tag_lists = [stored_tags.get(id_, []) for id_ in stored_ids]
        embeddings = list(index.embeddings[[index.doc_ids[id_] for id_ in stored_ids]])
        if new:
            config = self._models.config.tagging
            passages = [Passage.from_document(doc, config) for doc in iterate_preemptibly(new.values())]
            titles, texts = [passage.title for passage in passages], [passage.text for passage in passages]
            embeddings += list(index.encoder.embed_documents(titles, texts, self._models))
            tag_lists += self._tagger.tag_documents(list(new.values()), graph)
        ancestors = find_ancestors({tag.node.id for tag in chain(*tag_lists)}, graph, self._config)
        items: list[Item | None] = [None] * len(documents)
        for (row, source), tags, embedding in zip((stored | new).items(), tag_lists, embeddings, strict=True):
            check_preemption()
            items[row] = self._build_item(source, tags, embedding, ancestors)
        return items

    def _build_item(
        self, document: Document | DocumentInput, tags: list[NodeTag], embedding: Array, ancestors: Ancestors
    ) -> Item:
        """Weight each tag and its ancestors, discounting nodes that most documents have."""
        weights: dict[str, float] = {}
        nodes = {}
        for tag in tags:
            for node, decay in ((tag.node, 1.0), *ancestors[tag.node.id]):
                # The category of an entity's documents does not transfer to a document that mentions it.
                if node.kind is not Kind.CATEGORY or tag.is_self or tag.node.kind is Kind.CATEGORY:
                    weight = tag.score * decay * (1 - self.index.get_coverage(node.id))
                    weights[node.id], nodes[node.id] = max(weights.get(node.id, 0), weight), node
        self_ids = frozenset(tag.node.id for tag in tags if tag.is_self)
        events = [tag.node for tag in tags if tag.is_self and tag.node.kind is Kind.EVENT]
        day = next((event.time for event in events if event.time), document.published)
        embedding = embedding.astype(np.float32)
        return Item(document.id, document.title or "", day, embedding, self_ids, bool(events), weights, nodes)


def _is_unchanged(document: DocumentInput, stored: Document) -> bool:
    pairs = (document.title, stored.title), (document.text, stored.text), (document.category, stored.category)
    is_same_day = document.published in (None, stored.published)
    return is_same_day and all(not new or new.split() == (old or "").split() for new, old in pairs)


def _sort_scores(scores: list[CandidateScore]) -> list[tuple[int, CandidateScore]]:
    rounded = [score._replace(score=round(score.score, 4)) for score in scores]
    return sorted(enumerate(rounded), key=lambda pair: -pair[1].score)
