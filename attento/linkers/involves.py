"""involve edges (GIANT 3.2): from events and topics to entities, locations, triggers and concepts."""

from collections import Counter
from collections.abc import Sequence

from attento.miners.events.elements import EventElements
from attento.miners.topics.records import Topic
from attento.nlp.name_matching import NameMatcher
from attento.ontology.ids import compute_node_id
from attento.ontology.records import Edge, EdgeType, Evidence, Kind, Node, Role
from attento.ontology.tables import OntologyTables


def link_event_elements(
    events: Sequence[EventElements], topics: Sequence[Topic], nodes: Sequence[Node]
) -> OntologyTables:
    """Return the edges, and a node for each trigger, weighted by its event count."""
    concepts = [node for node in nodes if node.kind is Kind.CONCEPT]
    matcher = NameMatcher([concept.name for concept in concepts] if events else [])
    edges = []

    def add_edge(source: str, target: str, role: Role, score: float, method: str, text: str) -> None:
        edges.append(Edge(source, EdgeType.INVOLVES, target, score, str(Evidence(method, (text,))), role))

    def add_trigger_edges(source: str, triggers: Sequence[str], method: str, text: str) -> None:
        for rank, trigger in enumerate(triggers):
            trigger_id = compute_node_id(Kind.TRIGGER, trigger)
            add_edge(source, trigger_id, Role.TRIGGER, 0.9 if rank else 0.98, method, text)

    for event, title, rules, analysis, roles in events:
        predicted = " ".join((*event.entities, *event.locations))
        is_predicted = {mention.entity: mention.text in predicted for mention in title.mentions}
        for entity, role in roles.items():
            score = 0.98 if is_predicted.get(entity) else 0.9
            add_edge(event.id, entity, role, score, "named in the report", event.text)
        add_trigger_edges(event.id, analysis.triggers, "says what happened", event.name)
        # A concept must be a subject or an object, and not part of an entity's name.
        concept_ids = [
            concepts[match.names[0]].id
            for match in matcher.find_longest(event.text)
            if event.text[match.start : match.end] in event.name
            and not any(mention.start < match.end and match.start < mention.end for mention in title.mentions)
            and rules.is_argument(title, match.start, match.end)
        ]
        for concept_id in dict.fromkeys(concept_ids):
            add_edge(event.id, concept_id, Role.ENTITY, 0.9, "in the name", event.name)
    for topic in topics:
        for node_id, role in topic.roles.items():
            add_edge(topic.id, node_id, role, 0.98, "in the name", topic.name)
        add_trigger_edges(topic.id, topic.triggers, "in the name", topic.name)
    weights = Counter(trigger for elements in events for trigger in elements.analysis.triggers)
    weights |= Counter({trigger for topic in topics for trigger in topic.triggers})
    trigger_nodes = [
        Node(compute_node_id(Kind.TRIGGER, trigger), Kind.TRIGGER, trigger, weight=float(weight))
        for trigger, weight in sorted(weights.items())
    ]
    return OntologyTables(trigger_nodes, edges)
