"""Small ontologies, and a graph's content in a comparable form."""

from attento.ontology.records import Document, Edge, EdgeType, Kind, Node, Ontology, Role


def make_concept(id, name=None, *aliases, weight=1.0):
    return Node(id, Kind.CONCEPT, name or id, aliases, weight)


def make_entity(id, name=None, *aliases, weight=1.0):
    return Node(id, Kind.ENTITY, name or id, aliases, weight)


def make_is_a(source, target, score=0.5):
    return Edge(source, EdgeType.IS_A, target, score, "clicks")


def make_self_tag(document_id, node_id):
    return Edge(document_id, EdgeType.TAGGED, node_id, 1.0, "catalogue", Role.SELF)


def make_shop_ontology():
    return Ontology(
        [
            make_concept("tools", "Tools", weight=9),
            make_concept("drills", "drills", "drill", weight=5),
            make_concept("drivers", "power drivers", weight=2),
            make_entity("borer", "Borer 9", "borer nine"),
            make_entity("twist", "Twist 2"),
        ],
        [
            make_is_a("drills", "tools"),
            make_is_a("drivers", "tools"),
            make_is_a("borer", "drills"),
            make_is_a("twist", "drivers"),
            make_self_tag("007", "borer"),
            make_self_tag("008", "twist"),
        ],
        [Document("007", "Borer 9"), Document("008", "Twist 2")],
    )


def dump_content(graph):
    nodes = graph.read("MATCH (n) WHERE NOT n:Build AND NOT n:Correction RETURN n ORDER BY n.id")
    edges = graph.read(
        "MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id, properties(r) ORDER BY a.id, type(r), b.id, r.role"
    )
    return (
        [(sorted(n.labels), {key: value for key, value in n.items() if key != "added"}) for (n,) in nodes],
        [tuple(edge) for edge in edges],
    )


def get_node(graph, id):
    records = graph.read("MATCH (n:Attento {id: $id}) RETURN n", id=id)
    return records[0]["n"] if records else None


def get_parents(graph, id):
    records = graph.read("MATCH (:Attento {id: $id})-[:IS_A]->(b) RETURN b.id ORDER BY b.id", id=id)
    return [record[0] for record in records]
