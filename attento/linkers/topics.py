"""isA edges from events to topics and between topics (GIANT 3.2), by a generalized or a dropped element."""

from collections.abc import Sequence

import networkx as nx

from attento.miners.events.records import Event
from attento.miners.nodes import create_node
from attento.miners.topics.records import Topic
from attento.ontology.records import Edge, EdgeType, Evidence, Kind
from attento.ontology.tables import OntologyTables


def link_topics(topics: Sequence[Topic], events: Sequence[Event]) -> OntologyTables:
    """Link events to all their topics, and topics by transitive reduction. Parents are broader: no cycles."""
    by_key = {topic.key: topic for topic in topics}
    hierarchy = nx.DiGraph()
    hierarchy.add_edges_from((topic.key, key) for topic in topics for key in topic.parents if key in by_key)
    reduced = nx.transitive_reduction(hierarchy) if nx.is_directed_acyclic_graph(hierarchy) else hierarchy
    nodes, edges, queries, documents = [], [], {}, {}
    for topic in topics:
        members = [events[index] for index in topic.events]
        weight = sum(len(event.documents) or 1 for event in members)
        aliases = [(alias, False) for alias in topic.aliases]
        nodes.append(create_node(topic.id, Kind.TOPIC, topic.name, weight, aliases))
        queries[topic.id] = sorted({query for event in members for query in event.queries})
        documents[topic.id] = {document: 1 for event in members for document in event.documents}
        for event, score in zip(members, topic.events.values(), strict=True):
            evidence = Evidence(topic.method, (event.text,))
            edges.append(Edge(event.id, EdgeType.IS_A, topic.id, score, str(evidence)))
        for key, method in topic.parents.items():
            if reduced.has_edge(topic.key, key):
                evidence = Evidence(method, (topic.name, by_key[key].name))
                edges.append(Edge(topic.id, EdgeType.IS_A, by_key[key].id, 0.95, str(evidence)))
    return OntologyTables(nodes, edges, queries_by_node=queries, documents_by_node=documents)
