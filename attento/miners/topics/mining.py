"""The topic stage: pattern and story topics with enough users or articles."""

from collections import defaultdict
from collections.abc import Sequence

from attento.config.events import EventConfig
from attento.corpus.click_graph import ClickGraph
from attento.miners.events.elements import EventElements
from attento.miners.topics.patterns import mine_pattern_topics
from attento.miners.topics.records import Topic
from attento.miners.topics.stories import mine_story_topics
from attento.nlp.models import TextModels
from attento.nlp.normalization import to_name_key
from attento.ontology.records import EdgeType, Kind, Node, Ontology


def mine_topics(
    events: Sequence[EventElements],
    ontology: Ontology,
    location_ids: frozenset[str],
    graph: ClickGraph,
    models: TextModels,
    config: EventConfig,
) -> list[Topic]:
    """`ontology` contains the entities, the concepts and the isA edges between them."""
    if len(events) < config.min_topic_events:
        return []
    nodes = {node.id: node for node in ontology.nodes}
    topics = mine_story_topics(events, nodes, location_ids, models, config)
    topics += mine_pattern_topics(events, _find_ancestors(events, nodes, ontology), models, config)
    min_articles = config.min_topic_articles - (len(events) < config.small_log_events)
    topics_by_name: dict[str, Topic] = {}
    for topic in sorted(topics, key=lambda topic: (-len(topic.events), topic.key)):
        members = [events[index].event for index in topic.events]
        user_count = sum(graph.query_users[query] for event in members for query in event.queries)
        article_count = sum(len(event.documents) for event in members)
        has_support = user_count >= config.min_topic_users or article_count >= min_articles
        if has_support and len(members) >= config.min_topic_events:
            topics_by_name.setdefault(to_name_key(topic.name), topic)
    return list(topics_by_name.values())


def _find_ancestors(
    events: Sequence[EventElements], nodes: dict[str, Node], ontology: Ontology
) -> dict[str, list[Node]]:
    """Return the ancestor concepts, nearest first, of each mentioned entity and of each such ancestor."""
    parents: dict[str, list[str]] = defaultdict(list)
    for edge in ontology.edges:
        if edge.type is EdgeType.IS_A and edge.target in nodes and nodes[edge.target].kind is Kind.CONCEPT:
            parents[edge.source].append(edge.target)
    ancestors: dict[str, list[Node]] = {}
    queue = sorted({mention.entity for elements in events for mention in elements.title.mentions})
    for start in queue:
        if start not in ancestors:
            visited = [start]
            for node in visited:
                visited += (parent for parent in sorted(parents.get(node, ())) if parent not in visited)
            ancestors[start] = [nodes[concept] for concept in visited[1:]]
            queue += visited[1:]
    return ancestors
