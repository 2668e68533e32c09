"""A small graph with every kind of node and edge, for read tests."""

from datetime import date

from attento.ontology.ids import compute_node_id
from attento.ontology.records import Document, Edge, EdgeType, Kind, Node, Ontology, Role

AWKWARD = 'Tom & Jerry: <b>"1+1=>2"</b> \\ #1*'


def make_node(kind, name, weight=1.0, key=None, **fields):
    return Node(compute_node_id(kind, key or name), kind, name, weight=weight, **fields)


def make_edge(source, type_, target, score=0.5, role=None):
    return Edge(source.id, type_, target.id, score, f"clicks: {target.name}", role)


def make_is_a(narrower, broader, score=0.5):
    return make_edge(narrower, EdgeType.IS_A, broader, score)


FILM = make_node(Kind.CATEGORY, "Film", 100.0)
MOVIES = make_node(Kind.CONCEPT, "movies", 90.0)
SPY = make_node(
    Kind.CONCEPT,
    "espionage movies",
    40.0,
    aliases=("spy films", "espionage movie"),
    spellings=("espionage movie",),
    trend=2.5,
    first_seen=date(2031, 1, 2),
    last_seen=date(2031, 3, 4),
)
SCIENCE_FICTION = make_node(Kind.CONCEPT, "科幻电影", 30.0, trend=0.5)
PLANETS = make_node(Kind.CONCEPT, "planet posters", 3.0, trend=-1.0)
HARBOUR = make_node(Kind.ENTITY, "Night Harbour", 20.0, aliases=("harbour",), cluster="a")
HARBOUR_2 = make_node(Kind.ENTITY, "Night Harbour 2", 25.0, aliases=("night harbour",), cluster="a")
REMAKE = make_node(Kind.ENTITY, "Night Harbour", 5.0, key="remake")
COURIER = make_node(Kind.ENTITY, "The Courier's Café", 10.0, cluster="a")
CARTOON = make_node(Kind.ENTITY, AWKWARD, 2.0)
WANDERING = make_node(Kind.ENTITY, "星海漂流记", 8.0)
LISBON = make_node(Kind.ENTITY, "Lisbon", 4.0)
PREMIERE = make_node(Kind.EVENT, "Night Harbour opens in Lisbon", 6.0, time=date(2031, 2, 1))
OPENINGS = make_node(Kind.TOPIC, "espionage movies open", 7.0)
OPENS = make_node(Kind.TRIGGER, "opens")
PAGE = Document("007", "Night Harbour", "https://films.example/007", "A spy comes home.", weight=3.0)
ARTICLE = Document("r1", "Night Harbour opens", published=date(2031, 2, 1))

SMALL_GRAPH = Ontology(
    nodes=[value for value in list(globals().values()) if isinstance(value, Node)],
    documents=[PAGE, ARTICLE],
    edges=[
        make_is_a(MOVIES, FILM),
        make_is_a(SPY, MOVIES),
        make_is_a(SCIENCE_FICTION, MOVIES),
        make_is_a(HARBOUR, SPY, 0.9),
        make_is_a(HARBOUR, MOVIES, 0.3),
        make_is_a(HARBOUR_2, SPY, 0.7),
        make_is_a(COURIER, SPY, 0.7),
        make_is_a(WANDERING, SCIENCE_FICTION),
        make_is_a(PREMIERE, OPENINGS),
        make_edge(COURIER, EdgeType.CORRELATES, HARBOUR),
        make_edge(PREMIERE, EdgeType.INVOLVES, HARBOUR, role=Role.ENTITY),
        make_edge(PREMIERE, EdgeType.INVOLVES, LISBON, role=Role.LOCATION),
        make_edge(PREMIERE, EdgeType.INVOLVES, OPENS, role=Role.TRIGGER),
        make_edge(OPENINGS, EdgeType.INVOLVES, SPY, role=Role.ENTITY),
        make_edge(PAGE, EdgeType.TAGGED, HARBOUR, 0.6, Role.SELF),
        make_edge(PAGE, EdgeType.TAGGED, LISBON, 0.8, Role.MENTION),
        make_edge(PAGE, EdgeType.TAGGED, SPY, role=Role.MENTION),
        make_edge(PAGE, EdgeType.TAGGED, FILM, role=Role.MENTION),
        make_edge(ARTICLE, EdgeType.TAGGED, PREMIERE, role=Role.SELF),
        make_edge(ARTICLE, EdgeType.TAGGED, OPENINGS, role=Role.MENTION),
        make_edge(ARTICLE, EdgeType.TAGGED, HARBOUR, role=Role.MENTION),
    ],
)


def list_ids(records):
    return [item.id for item in records]


def create_manual_edge(graph, source, type_, target):
    """Create an edge as a curator does in Neo4j Browser."""
    graph.write(
        f"MATCH (a:Attento {{id: $a}}), (b:Attento {{id: $b}}) CREATE (a)-[:{type_}]->(b)",
        a=source.id,
        b=target.id,
    )
