"""The entities that a user lists with `--entities`."""

from collections import Counter, defaultdict

from attento.corpus.click_graph import ClickGraph
from attento.corpus.tables import Corpus
from attento.miners.categories import CategoryTree, compute_category_id
from attento.miners.nodes import create_node
from attento.nlp.normalization import to_name_key
from attento.nlp.terms import tokenize
from attento.ontology.ids import compute_node_id
from attento.ontology.records import Edge, EdgeType, Kind, Node
from attento.ontology.tables import OntologyTables
from attento.sources.concepts import compute_concept_id


def add_listed_entities(
    tables: OntologyTables, corpus: Corpus, graph: ClickGraph, tree: CategoryTree
) -> OntologyTables:
    """A row with the name of a catalog item extends that item; any other row becomes a new entity."""
    if corpus.entities.is_empty():
        return tables
    nodes = {node.id: node for node in tables.nodes}
    edges = {(edge.source, edge.target): edge for edge in tables.edges}
    queries, documents = dict(tables.queries_by_node), dict(tables.documents_by_node)
    ids = {(n.kind, to_name_key(n.name)): n.id for n in sorted(tables.nodes, key=lambda n: (n.weight, n.id))}
    queries_by_key: dict[str, list[int]] = defaultdict(list)
    for query, text in enumerate(graph.queries):
        queries_by_key[to_name_key(text)].append(query)

    for name, aliases, concepts, category in corpus.entities.iter_rows():
        keys = list(dict.fromkeys(map(to_name_key, (name, *(aliases or ())))))
        id_ = ids.setdefault((Kind.ENTITY, keys[0]), compute_node_id(Kind.ENTITY, keys[0]))
        if id_ not in nodes:
            queries[id_] = [query for key in keys for query in queries_by_key[key]]
            documents[id_] = sum((Counter(graph.get_clicked_documents(q)) for q in queries[id_]), Counter())
            nodes[id_] = Node(id_, Kind.ENTITY, name, weight=sum(graph.query_clicks[q] for q in queries[id_]))
        node = nodes[id_]
        forms = [(alias, True) for alias in aliases or ()] + [(a, a in node.spellings) for a in node.aliases]
        nodes[id_] = create_node(id_, Kind.ENTITY, node.name, node.weight, forms)

        parents = [compute_category_id(path)] if (path := tree.resolve_path(category)) else []
        for concept in filter(tokenize, concepts or ()):
            parent = ids.get((Kind.CONCEPT, to_name_key(concept))) or compute_concept_id(tokenize(concept))
            nodes.setdefault(parent, Node(parent, Kind.CONCEPT, concept))
            parents.append(parent)
        for parent in parents:
            edges[id_, parent] = Edge(id_, EdgeType.IS_A, parent, 1.0, f"entity list: {name}")
    return OntologyTables(list(nodes.values()), list(edges.values()), tables.documents, queries, documents)
