"""Invented news, and the whole pipeline run on it without a database."""

from attento.ontology.records import EdgeType, Role
from attento.pipeline import mine_ontology
from tests.mining import MODELS, prepare_test_corpus

STORM = [
    ("2031-03-01", "Hurricane Odile makes landfall near Valmora, destroying hundreds of homes."),
    ("2031-03-02", "Rescue crews evacuate 4,000 residents from Valmora as Hurricane Odile moves inland."),
    ("2031-03-03", "Hurricane Odile cuts power to 60,000 homes in Valmora."),
    ("2031-03-06", "The death toll from Hurricane Odile rises to 31 in Valmora."),
    ("2031-03-09", "Valmora reopens its harbour a week after Hurricane Odile."),
]
MERGER = [
    ("2031-03-02", "Norvik Motors offers to buy its rival Tessaro for two billion dollars."),
    ("2031-03-08", "The board of Tessaro rejects the takeover offer from Norvik Motors."),
    ("2031-03-20", "Norvik Motors raises its takeover offer for Tessaro."),
    ("2031-04-02", "Shareholders of Tessaro approve the takeover by Norvik Motors."),
]
CURFEWS = [
    ("2031-05-01", "Portugal imposes a curfew after a night of looting."),
    ("2031-05-02", "Kenya imposes a curfew after a night of looting."),
    ("2031-06-11", "Chile imposes a nationwide curfew."),
    ("2031-07-19", "Latvia imposes a curfew, according to Reuters."),
    ("2031-07-25", "Norway does not impose a curfew."),
]


def make_dated_documents(*stories):
    items = [item for story in stories for item in story]
    return [
        {"id": f"n{index:02}", "published": day, "title": title} for index, (day, title) in enumerate(items)
    ]


def mine_news(directory, documents=(), clicks=None, **lists):
    corpus = prepare_test_corpus(directory, clicks or {}, documents, **lists).corpus
    return mine_ontology(corpus, MODELS)[0].ontology


def get_events_by_title(ontology):
    """Each event's node, by the titles of its own reports."""
    nodes = {node.id: node for node in ontology.nodes}
    titles = {document.id: document.title for document in ontology.documents}
    return {titles[edge.source]: nodes[edge.target] for edge in ontology.edges if edge.role is Role.SELF}


def get_involved_nodes(ontology, node):
    names = {other.id: other.name for other in ontology.nodes}
    edges = (edge for edge in ontology.edges if edge.type is EdgeType.INVOLVES and edge.source == node.id)
    return {(edge.role.value, names[edge.target]) for edge in edges}
