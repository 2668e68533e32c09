"""The pairs of nodes between which relevance to a seed propagates."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from attento.apps.application import MinedTables
from attento.apps.keywords.candidates import Candidate
from attento.ontology.records import EdgeType, Kind, Ontology
from attento.sources.franchise_nodes import is_franchise

_MAX_FRANCHISE_NEIGHBORS = 8
_MAX_SMALL_CATALOG_CONCEPTS = 200
_MAX_PARENTS_PER_ITEM = 2


def find_related_node_pairs(
    ontology: Ontology, keywords: Sequence[Candidate], mined: MinedTables, max_group_size: int
) -> list[tuple[str, str]]:
    """Pair correlated entities, the top entities of a cluster, related concepts, and a franchise's items."""
    pairs = [(edge.source, edge.target) for edge in ontology.edges if edge.type is EdgeType.CORRELATES]
    clusters: dict[str, list[str]] = defaultdict(list)
    for node in sorted(ontology.nodes, key=lambda node: (-node.weight, node.id)):
        if node.cluster:
            clusters[node.cluster].append(node.id)
    for members in clusters.values():
        pairs += combinations(members[:max_group_size], 2)
    for keyword in keywords:
        if keyword.node and is_franchise(keyword.node):
            items = [mined.catalog.items[row] for row in keyword.targets if row < len(mined.catalog.items)]
            items.sort(key=lambda item: (-item.clicks, item.id))
            ids = [item.id for item in items if item.profile.has_name_titles]
            pairs += (pair for pair in product(ids, ids[:_MAX_FRANCHISE_NEIGHBORS]) if pair[0] != pair[1])
    return [*pairs, *_pair_concepts(ontology, mined, max_group_size)]


def _pair_concepts(ontology: Ontology, mined: MinedTables, max_group_size: int) -> Iterator[tuple[str, str]]:
    """Yield sibling product concepts of a small catalog, and the concepts of correlated products."""
    catalog = mined.catalog
    heads = {item.id: heads for item, heads in zip(catalog.items, catalog.heads, strict=True) if heads}
    concepts = {node.id for node in ontology.nodes if node.kind is Kind.CONCEPT}
    parents, children = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for edge in ontology.edges:
        if edge.type is EdgeType.IS_A and edge.target in concepts:
            parents[edge.source].append(edge.target)
            if edge.source in concepts:
                children[edge.target].append(edge.source)
    product_concepts = {concept for item in heads for concept in parents[item]}
    # In a large catalog a head noun has many senses: a post cap is unrelated to an end cap.
    for siblings in children.values() if len(product_concepts) <= _MAX_SMALL_CATALOG_CONCEPTS else ():
        yield from combinations(sorted(product_concepts.intersection(siblings))[:max_group_size], 2)
    for edge in ontology.edges:
        is_product_pair = edge.type is EdgeType.CORRELATES and edge.source in heads and edge.target in heads
        if is_product_pair and set(heads[edge.source]).isdisjoint(heads[edge.target]):
            yield from product(*(parents[id_][:_MAX_PARENTS_PER_ITEM] for id_ in (edge.source, edge.target)))
