"""Weak supervision for an unlabeled log (GIANT 3.1, training dataset construction)."""

from collections.abc import Sequence

from attento.config.concepts import ConceptConfig
from attento.miners.cluster import Cluster
from attento.miners.concepts.alignment import align_query
from attento.miners.events.cover_rank import run_cover_rank
from attento.miners.gctsp.labels import Example
from attento.nlp.patterns import Pattern, bootstrap_patterns, match_patterns
from attento.nlp.terms import Tokens, join_tokens, tokenize


def bootstrap_cluster_patterns(clusters: Sequence[Cluster], config: ConceptConfig) -> frozenset[Pattern]:
    return bootstrap_patterns((tokenize(query) for cluster in clusters for query in cluster.queries), config)


def match_cluster(cluster: Cluster, patterns: frozenset[Pattern]) -> Tokens:
    return match_patterns(tokenize(cluster.queries[0]), patterns) if cluster.queries else ()


def align_cluster(cluster: Cluster, patterns: frozenset[Pattern]) -> Tokens:
    """Align the pattern match of the first query, or else the whole query, with the titles."""
    query = match_cluster(cluster, patterns) or tokenize("".join(cluster.queries[:1]))
    return align_query(query, map(tokenize, cluster.titles))


def label_concepts(clusters: Sequence[Cluster], config: ConceptConfig) -> list[Example]:
    """Label a cluster with its pattern match or alignment, or with no phrase if its query is navigational.

    Other clusters are omitted: that both methods fail does not show that there is no phrase.
    """
    patterns = bootstrap_cluster_patterns(clusters, config)
    examples = []
    for cluster in clusters:
        match, alignment = match_cluster(cluster, patterns), align_cluster(cluster, patterns)
        # An alignment that covers half of the top title is an item's name.
        if match or (alignment and 2 * len(alignment) < len(tokenize(cluster.titles[0]))):
            examples.append(Example(cluster, join_tokens(alignment or match)))
        elif alignment or len(cluster.titles) == 1:
            examples.append(Example(cluster, ""))
    return examples


def label_events(clusters: Sequence[Cluster]) -> list[Example]:
    examples = (Example(cluster, run_cover_rank(cluster)) for cluster in clusters if cluster.titles)
    return [example for example in examples if example.phrase]
