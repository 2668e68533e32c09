"""The tagging stage of a build: builds the index, and tags the stored documents with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from attento.apps.graph_view import GraphView
from attento.apps.tagging.categories import build_category_index
from attento.apps.tagging.concept_index import build_concept_index
from attento.apps.tagging.event_topic_index import build_event_topic_index
from attento.apps.tagging.index_inputs import IndexInputs
from attento.apps.tagging.matching import FeatureExtractor
from attento.apps.tagging.name_index import build_name_index
from attento.apps.tagging.preprocessing import Batch
from attento.apps.tagging.records import NodeTag
from attento.apps.tagging.tagger import Tagger, TaggingIndex, TagLists
from attento.apps.tagging.training import train_matchers
from attento.config.tagging import TaggingConfig
from attento.nlp.models import TextModels
from attento.ontology.records import Edge, EdgeType, Kind, Role
from attento.ontology.tables import OntologyTables
from attento.runtime.executor import split_into_shards
from attento.sources.profile import SourceProfile


@dataclass(frozen=True)
class TaggingResult:
    edges: list[Edge]
    index: TaggingIndex


def tag_stored_documents(
    tables: OntologyTables, profiles: Sequence[SourceProfile], models: TextModels, config: TaggingConfig
) -> TaggingResult:
    """`tables` must include the categories, and `profiles` has an entry for each of its documents."""
    inputs = IndexInputs(tables, profiles, models, config)
    graph, batch, self_rows = inputs.graph, inputs.batch, inputs.self_rows
    names, concepts = build_name_index(inputs), build_concept_index(inputs)
    events = build_event_topic_index(inputs)
    index = TaggingIndex(inputs.vectorizer.vocabulary, names, concepts, events, build_category_index(inputs))
    tagger = Tagger(index, models, config)
    nodes = graph.get_nodes(self_rows).values()
    self_tags = {row: NodeTag(node, 1.0, "", is_self=True) for node in nodes for row in self_rows[node.id]}
    # The title of a catalog item with no text adds nothing to its entity's parents.
    rows = [row for row, passage in enumerate(batch.passages) if passage.text or not profiles[row].is_catalog]
    shards = list(split_into_shards(rows, config.batch_size))
    name_tags: dict[int, list[NodeTag]] = {}
    tag_names = partial(tagger.tag_names, graph=graph)
    results = models.executor.map_shards(tag_names, map(batch.select_rows, shards))
    for row, tags in zip(rows, chain.from_iterable(results), strict=True):
        is_item = row in self_tags and self_tags[row].node.kind is Kind.ENTITY
        name_tags[row] = [tag for tag in tags if not (is_item and tag.is_self)]

    if events.articles:
        entity_ids = [
            {tag.node.id for row in self_rows.get(event_id, ()) for tag in name_tags.get(row, ())}
            for event_id in events.event_ids
        ]
        events = train_matchers(FeatureExtractor(events, inputs.vectorizer, config), entity_ids)
        index = replace(index, events=events)
        tagger = Tagger(index, models, config)

    tasks = (
        (batch.select_rows(shard), [name_tags[row] for row in shard], [self_tags.get(row) for row in shard])
        for shard in shards
    )
    results = models.executor.map_shards(partial(_complete_shard, tagger, graph), tasks)
    ids = {tables.documents[row].id for row in rows}
    existing = {(e.source, e.target) for e in tables.edges if e.type is EdgeType.TAGGED and e.source in ids}
    edges = [
        Edge(tables.documents[row].id, EdgeType.TAGGED, node.id, score, reason, Role.MENTION)
        for row, tags in zip(rows, chain.from_iterable(results), strict=True)
        for node, score, reason, _ in tags
        if node.kind is not Kind.CATEGORY and (tables.documents[row].id, node.id) not in existing
    ]
    return TaggingResult(edges, index)


def _complete_shard(
    tagger: Tagger, graph: GraphView, task: tuple[Batch, TagLists, list[NodeTag | None]]
) -> TagLists:
    """Only the documents with no self tag are matched against events."""
    batch, names, self_tags = task
    rows = [row for row, tag in enumerate(self_tags) if not tag]
    events = iter(tagger.tag_events(batch.select_rows(rows).passages, [names[row] for row in rows], graph))
    return tagger.complete_tags(batch, names, [[tag] if tag else next(events) for tag in self_tags], graph)
