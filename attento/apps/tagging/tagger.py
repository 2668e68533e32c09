"""The tagging service. The indexes generate candidates; the graph resolves them and supplies parents."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Annotated, Self

from attento.apps.graph_view import GraphView, Parents
from attento.apps.tagging.categories import CategoryIndex, CategoryTagger
from attento.apps.tagging.concept_index import ConceptIndex
from attento.apps.tagging.concepts import ConceptTagger
from attento.apps.tagging.event_topic_index import EventTopicIndex
from attento.apps.tagging.events_topics import EventTopicTagger
from attento.apps.tagging.name_index import NameIndex
from attento.apps.tagging.names import NameTagger
from attento.apps.tagging.overlay import CorrectionOverlay
from attento.apps.tagging.preprocessing import Batch, Passage, Vectorizer, Vocabulary
from attento.apps.tagging.records import DocumentInput, NodeTag, TagCandidate
from attento.config.tagging import TaggingConfig
from attento.nlp.models import TextModels
from attento.ontology.records import Kind
from attento.runtime.executor import split_into_shards
from attento.runtime.preemption import check_preemption, is_preemptible, iterate_preemptibly

TagLists = list[list[NodeTag]]  # By document.

_MAX_PREEMPTIBLE_CHARACTERS = 300_000
_DOCUMENT_OVERHEAD_CHARACTERS = 200
_SAMPLE_SIZE = 20


@dataclass(frozen=True)
class TaggingIndex:
    vocabulary: Annotated[Vocabulary, "lexicon"]
    names: Annotated[NameIndex, "names"]
    concepts: Annotated[ConceptIndex, "concepts"]
    events: Annotated[EventTopicIndex, "happenings"]
    categories: Annotated[CategoryIndex, "categories"]


class Tagger:
    def __init__(self, index: TaggingIndex, models: TextModels, config: TaggingConfig) -> None:
        self._index, self._models, self._config = index, models, config
        self._vectorizer = Vectorizer(index.vocabulary, models)
        self._names = NameTagger(index.names, index.vocabulary, config)
        self._events = EventTopicTagger(index.events, self._vectorizer, config)
        self._concepts = ConceptTagger(index.concepts, config)
        self._categories = CategoryTagger(index.categories, config)
        self._overlay = CorrectionOverlay((), ())

    def __reduce__(self) -> tuple[type[Self], tuple[TaggingIndex, TextModels, TaggingConfig]]:
        """Name matchers are not picklable, so each worker rebuilds them."""
        return type(self), (self._index, self._models, self._config)

    def list_node_ids(self) -> Iterable[str]:
        index = self._index
        ids = chain(index.names.ids, index.concepts.ids, index.events.event_ids, index.events.topic_ids)
        return chain(ids, index.categories.ids)

    def build_sample_text(self) -> str:
        """Return indexed names and terms, so that tagging them loads the data of their languages."""
        names, terms = self._index.names.forms.texts, self._index.vocabulary.terms
        return " ".join([*islice(names, _SAMPLE_SIZE), *islice(terms, _SAMPLE_SIZE)])

    def tag_documents(self, documents: Sequence[DocumentInput], graph: GraphView) -> TagLists:
        """Return each document's tags, by descending score."""
        tags = []
        for shard in split_documents(documents, self._config):
            passages = [Passage.from_document(doc, self._config) for doc in iterate_preemptibly(shard)]
            batch = self._vectorizer.build_batch(passages)
            check_preemption()
            names = self.tag_names(batch, graph)
            tags += self.complete_tags(batch, names, self.tag_events(passages, names, graph), graph)
        return tags

    def tag_names(self, batch: Batch, graph: GraphView) -> TagLists:
        if (overlay := self._overlay).nodes != graph.corrected_nodes:
            forms = self._index.names.forms, self._index.concepts.forms
            overlay = self._overlay = CorrectionOverlay(graph.corrected_nodes, forms)
        return _resolve_candidates(self._names.generate_candidates(batch, overlay), graph)

    def tag_events(self, passages: list[Passage], names: TagLists, graph: GraphView) -> TagLists:
        entity_ids = [{tag.node.id for tag in tags} for tags in names]
        return _resolve_candidates(self._events.generate_candidates(passages, entity_ids), graph)

    def complete_tags(self, batch: Batch, names: TagLists, events: TagLists, graph: GraphView) -> TagLists:
        """Return the tags in `names` and `events`, with concept and category tags."""
        parents = graph.get_parents(tag.node.id for tag in chain(*names, *events))
        concepts = _resolve_candidates(self._concepts.generate_candidates(batch, names, parents), graph)
        if pairs := graph.corrected_pairs:
            concepts = [_drop_removed(*tags, pairs, parents) for tags in zip(concepts, names, strict=True)]
        categories = _resolve_candidates(self._categories.generate_candidates(batch), graph)
        if any(categories):
            top_parents = graph.get_parents(tags[0].node.id for tags in concepts if tags)
            categories = list(map(partial(_select_category, parents=top_parents), categories, concepts))
        config = self._config
        limits = {Kind.CONCEPT: config.max_concepts, Kind.TOPIC: config.max_topics, Kind.CATEGORY: 1}
        tag_lists = zip(names, events, concepts, categories, strict=True)
        return [rank_tags(list(chain(*tags)), parents, limits) for tags in iterate_preemptibly(tag_lists)]


def split_documents(
    documents: Sequence[DocumentInput], config: TaggingConfig
) -> Iterator[list[DocumentInput]]:
    """A server's shards have a bounded length of text, since a vectorized step cannot be preempted."""
    if not is_preemptible():
        yield from split_into_shards(documents, config.batch_size)
        return
    shard: list[DocumentInput] = []
    character_count = 0
    for document in documents:
        if character_count >= _MAX_PREEMPTIBLE_CHARACTERS:
            yield shard
            shard, character_count = [], 0
        shard.append(document)
        character_count += _DOCUMENT_OVERHEAD_CHARACTERS + min(
            len(document.text or ""), config.max_text_length
        )
        character_count += min(len(document.title or ""), config.max_title_length)
    if shard:
        yield shard


def rank_tags(tags: list[NodeTag], parents: Parents, limits: Mapping[Kind, int]) -> list[NodeTag]:
    """Add the parents of the self tags, and return each node's best tag, within `limits` by node type."""
    inherited = [
        NodeTag(parent, 0.9 * tag.score, f"parent of: {tag.node.name}")
        for tag in tags
        if tag.is_self
        for parent in parents[tag.node.id]
    ]
    selected: dict[str, NodeTag] = {}
    counts: Counter[Kind] = Counter()
    rounded = (NodeTag(tag.node, round(tag.score, 3), tag.reason, tag.is_self) for tag in tags + inherited)
    for tag in sorted(rounded, key=lambda tag: (-tag.score, tag.node.weight, tag.node.id)):
        node_type = tag.node.kind
        if tag.node.id not in selected and (node_type not in limits or counts[node_type] < limits[node_type]):
            selected[tag.node.id] = tag
            counts[node_type] += 1
    return list(selected.values())


def _select_category(categories: list[NodeTag], concepts: list[NodeTag], parents: Parents) -> list[NodeTag]:
    """The category of the document's top concept overrides a predicted category with a lower score."""
    if not (categories and concepts) or categories[0].score == 1:
        return categories
    concept = concepts[0]
    nodes = [parent for parent in parents[concept.node.id] if parent.kind is Kind.CATEGORY]
    if not nodes or categories[0].node in nodes or concept.score < categories[0].score:
        return categories
    return [NodeTag(nodes[0], 0.9 * concept.score, f"parent of: {concept.node.name}")]


def _drop_removed(
    concepts: list[NodeTag], names: list[NodeTag], pairs: frozenset[tuple[str, str]], parents: Parents
) -> list[NodeTag]:
    """A lexical match must not restore a concept from which a curator has removed the document's entity."""
    parent_ids = {parent.id for tag in names for parent in parents[tag.node.id]}
    removed_ids = {tag.node.id for tag in concepts for name in names if (name.node.id, tag.node.id) in pairs}
    return [tag for tag in concepts if tag.node.id in parent_ids or tag.node.id not in removed_ids]


def _resolve_candidates(candidate_lists: list[list[TagCandidate]], graph: GraphView) -> TagLists:
    nodes = graph.get_nodes(candidate.node_id for candidate in chain(*candidate_lists))
    tag_lists = []
    for candidates in candidate_lists:
        tags: dict[str, NodeTag] = {}
        for node_id, score, reason, is_self in sorted(candidates, key=lambda candidate: -candidate.score):
            if node_id in nodes:
                tags.setdefault(nodes[node_id].id, NodeTag(nodes[node_id], score, reason, is_self))
        tag_lists.append(list(tags.values()))
    return tag_lists
