"""A fictional catalog of films and tools, and a few news articles, for the applications' tests."""

from datetime import date

import polars as pl

from attento.corpus import tables
from attento.miners.categories import compute_category_id
from attento.ontology.ids import compute_node_id
from attento.ontology.records import Document, Edge, EdgeType, Kind, Node, Role
from attento.ontology.tables import OntologyTables
from attento.sources.profile import SOURCE_PROFILES

FILMS = {
    "up": (
        "Up",
        "The widower Orrin ties balloons to his cottage and floats away to the jungle with a scout.",
    ),
    "halo": ("Halo", "An armoured soldier defends a ringworld from an alien covenant."),
    "harbour": ("Night Harbour", "A spy smuggles microfilm past enemy agents, and the embassy betrays her."),
    "harbour2": ("Night Harbour 2", "The spy returns to hunt a mole among the agents of the embassy."),
    "cipher": (
        "The Vantry Cipher",
        "A spy and a secret agent steal codes from a foreign intelligence service.",
    ),
    "orchard": ("Quillon Orchard", "Two shy bakers fall in love over one summer of plum tarts."),
    "remake": ("Quillon Orchard", "A werewolf stalks campers through a haunted forest."),
    "ice": ("Long Thaw", "An explorer drags a sledge across the pack ice as the sun returns."),
    "court": ("The Ninth Juror", "A lawyer defends a farmer at a murder trial in a small town."),
    "track": ("Four Laps", "A retired runner coaches a stubborn teenager for the championship."),
    "band": ("Basement Choir", "Five pensioners start a rock band and go on tour."),
    "whale": ("星海漂流记", "少年驾驶飞船穿越星海，寻找失踪的父亲。"),
}
TOOLS = {
    "d1": "Brantwell 18-Volt Cordless Drill in Green",
    "d2": "Okker Compact Cordless Drill with Charger",
    "b1": "Brantwell Titanium Drill Bit (12-Pack)",
    "b2": "Okker Masonry Drill Bit",
}
REPORTS = {
    "r0": (1, "Storm Ingrid forms over the sea west of Valmora."),
    "r1": (3, "Storm Ingrid floods the old town of Valmora as the river bursts its banks."),
    "r1b": (3, "Storm Ingrid floods Valmora old town after the river bursts its banks overnight."),
    "r2": (5, "Rescue crews evacuate 4,000 residents from Valmora after the floods of Storm Ingrid."),
    "r3": (5, "Prime Minister Odile May resigns after parliament rejects her budget."),
}
CLICKS = [
    ("spy films", "harbour", 9, True),
    ("spy films", "cipher", 7, True),
    ("night harbour", "harbour", 9, True),
    ("cordless drill", "d1", 5, True),
    ("cordless drill", "d2", 8, True),
    ("balloon house film", "up", 4, True),
    ("wilhelmina zarathorn microfilm", "harbour", 1, False),
]


def compute_id(node_type, key):
    return (
        compute_category_id(tuple(key.lower().split(" > ")))
        if node_type is Kind.CATEGORY
        else compute_node_id(node_type, key)
    )


def build_sample_ontology():
    """Return the tables, and the source profile of each document."""
    nodes, edges, records, profiles = [], [], [], []
    rows, documents_by_node = {}, {}

    def add_node(node_type, key, name=None, documents=(), **fields):
        node = Node(compute_id(node_type, key), node_type, name or key, **{"weight": 1.0, **fields})
        nodes.append(node)
        documents_by_node[node.id] = {rows[id_]: 1 for id_ in documents}
        return node.id

    def add_edge(source, type_, target, role=None):
        edges.append(Edge(source, type_, target, 0.9, "given", role))

    def add_document(id_, profile, category, title, text=None, published=None):
        rows[id_] = len(profiles)
        profiles.append(profile)
        records.append(Document(id_, title, None, text, published, category, float(id_ == "halo")))
        add_edge(id_, EdgeType.TAGGED, compute_id(Kind.CATEGORY, category), Role.MENTION)

    for id_, (title, text) in FILMS.items():
        add_document(id_, SOURCE_PROFILES["media"], "Films", title, text)
        add_edge(id_, EdgeType.TAGGED, add_node(Kind.ENTITY, id_, title, [id_]), Role.SELF)
    for id_, title in TOOLS.items():
        add_document(id_, SOURCE_PROFILES["products"], "Home > Tools", title)
        add_edge(id_, EdgeType.TAGGED, add_node(Kind.ENTITY, id_, title, [id_]), Role.SELF)
    for id_, (day, title) in REPORTS.items():
        add_document(id_, SOURCE_PROFILES["web"], "News", title, published=date(2031, 3, day))
    for path in ("Films", "News", "Home", "Home > Tools"):
        add_node(Kind.CATEGORY, path, path.split(" > ")[-1])
    add_edge(compute_id(Kind.CATEGORY, "Home > Tools"), EdgeType.IS_A, compute_id(Kind.CATEGORY, "Home"))

    for name, members in {
        "spy films": ["harbour", "harbour2", "cipher"],
        "cordless drills": ["d1", "d2"],
        "drill bits": ["b1", "b2"],
    }.items():
        concept = add_node(Kind.CONCEPT, name, documents=members)
        for member in members:
            add_edge(compute_id(Kind.ENTITY, member), EdgeType.IS_A, concept)
    add_edge(compute_id(Kind.ENTITY, "d1"), EdgeType.CORRELATES, compute_id(Kind.ENTITY, "b1"))

    storm = add_node(Kind.ENTITY, "Storm Ingrid", documents=["r0", "r1", "r1b", "r2"])
    add_node(Kind.ENTITY, "Valmora", documents=["r0", "r1", "r1b", "r2"])
    add_node(Kind.ENTITY, "Odile May", documents=["r3"], aliases=("May",))
    topic = add_node(Kind.TOPIC, "Storm Ingrid floods")
    add_edge(topic, EdgeType.INVOLVES, storm, Role.ENTITY)
    for name, article_ids in {
        "Storm Ingrid forms": ["r0"],
        "Storm Ingrid floods Valmora": ["r1", "r1b"],
        "Crews evacuate 4,000 residents": ["r2"],
        "Odile May resigns": ["r3"],
    }.items():
        event = add_node(
            Kind.EVENT, name, documents=article_ids, time=date(2031, 3, REPORTS[article_ids[0]][0])
        )
        for article_id in article_ids:
            add_edge(article_id, EdgeType.TAGGED, event, Role.SELF)
        if article_ids != ["r3"]:
            add_edge(event, EdgeType.IS_A, topic)
    return OntologyTables(nodes, edges, records, documents_by_node=documents_by_node), profiles


def build_corpus(documents, clicks):
    """`clicks` are rows of a query, a document's id, its user count and whether the query is publishable."""
    queries = {query: is_publishable for query, _, _, is_publishable in clicks}
    return tables.Corpus(
        queries=pl.DataFrame(
            [
                (query, query, 2, 2, is_publishable, is_publishable, index, None, None)
                for index, (query, is_publishable) in enumerate(sorted(queries.items()))
            ],
            tables.QUERIES,
            orient="row",
        ),
        clicks=pl.DataFrame(
            [(query, id_, users, users) for query, id_, users, _ in clicks], tables.CLICKS, orient="row"
        ),
        documents=pl.DataFrame(
            [
                {"doc_id": document.id, "title": document.title, "text": document.text, "source": "a"}
                for document in documents
            ],
            tables.DOCUMENTS,
        ),
    )
