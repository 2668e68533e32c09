"""isA edges to categories, by each category's fraction of a node's documents (GIANT 3.2)."""

from collections import Counter
from collections.abc import Mapping, Set

from attento.config.concepts import CategoryConfig
from attento.linkers.category_classifier import classify_by_embedding
from attento.miners.categories import CategoryPath, CategoryTree, compute_category_id, get_path_prefixes
from attento.nlp.models import TextModels
from attento.ontology.records import Edge, EdgeType, Evidence, Kind, Role
from attento.ontology.tables import OntologyTables


def link_categories(
    tables: OntologyTables,
    tree: CategoryTree,
    location_ids: Set[str],
    models: TextModels,
    config: CategoryConfig,
) -> OntologyTables:
    """Return the categories, with edges from documents and from all nodes but mentioned locations."""
    documents, method = tables.documents, "given category"
    labels = [(tree.resolve_path(document.category), 1.0) for document in documents]
    if documents and tree.has_taxonomy and not any(path for path, _ in labels):
        labels, method = classify_by_embedding(documents, tree, models), "placed by meaning"

    weights: Counter[CategoryPath] = Counter()
    edges = []
    for document, (path, score) in zip(documents, labels, strict=True):
        if path:
            weights[path] += max(int(document.weight), 1)
            evidence = str(Evidence(method, (tree.format_path(path),)))
            edges.append(
                Edge(document.id, EdgeType.TAGGED, compute_category_id(path), score, evidence, Role.MENTION)
            )

    paths = [path for path, _ in labels]
    priors = _compute_ratios(dict.fromkeys(range(len(paths)), 1), paths) if weights else {}
    item_ids = {edge.target for edge in tables.edges if edge.role is Role.SELF}
    mentioned_ids = {node.id for node in tables.nodes if node.kind is Kind.ENTITY} - item_ids
    for node, document_weights in tables.documents_by_node.items() if weights else ():
        if node in location_ids and node in mentioned_ids:
            continue
        ratios = _compute_ratios(document_weights, paths)
        accepted = {path for path, ratio in ratios.items() if ratio >= config.min_document_ratio}
        for path in sorted(accepted - {path[:-1] for path in accepted}):
            ratio = round(ratios[path], 3)
            rows = [row for row in document_weights if paths[row][: len(path)] == path]
            if node not in mentioned_ids or _is_significant(len(rows), ratio, priors[path], config):
                rows.sort(key=lambda row: (-document_weights[row], row))
                titles = tuple(documents[row].title for row in rows[:2])
                evidence = str(Evidence(f"share of its documents in {tree.format_path(path)}", titles))
                edges.append(Edge(node, EdgeType.IS_A, compute_category_id(path), ratio, evidence))
    return tree.to_tables(weights) + OntologyTables(edges=edges)


def _compute_ratios(
    document_weights: Mapping[int, int], paths: list[CategoryPath]
) -> dict[CategoryPath, float]:
    """Return P(g|p) = n_g / n for each category g."""
    counts: Counter[CategoryPath] = Counter()
    for document, weight in document_weights.items():
        counts.update(dict.fromkeys(get_path_prefixes(paths[document]), weight))
    total = sum(weight for document, weight in document_weights.items() if paths[document])
    return {path: count / total for path, count in counts.items() if count}


def _is_significant(document_count: int, ratio: float, prior: float, config: CategoryConfig) -> bool:
    """Reject low support and high p-values: a city that two health articles mention is not in Health."""
    has_support = document_count >= config.min_mention_count and ratio >= config.min_mention_ratio
    return has_support and prior**document_count < config.max_p_value
