"""The clustering stage (section 2.2)."""

from dataclasses import replace

from attento.config.entities import ClusteringConfig
from attento.corpus.tables import Corpus
from attento.miners.entities.committees import UNCLUSTERED, cluster_by_committee
from attento.miners.entities.feature_spaces import build_feature_vectors
from attento.miners.entities.incidence import Incidence
from attento.ontology.tables import OntologyTables
from attento.sources.catalog.index import Catalog


def cluster_entities(
    tables: OntologyTables, incidence: Incidence, corpus: Corpus, catalog: Catalog, config: ClusteringConfig
) -> OntologyTables:
    """Set each entity's `cluster`, named after its lowest entity id so that a rebuild changes few nodes."""
    if not incidence.entities:
        return tables
    labels = cluster_by_committee(build_feature_vectors(corpus, catalog, incidence, config), config).tolist()
    names: dict[int, str] = {}
    clusters = {
        id_: names.setdefault(labels[index], id_.replace("entity", "cluster"))
        for id_, index in sorted(incidence.index_by_id.items())
        if labels[index] != UNCLUSTERED
    }
    nodes = [replace(n, cluster=clusters[n.id]) if n.id in clusters else n for n in tables.nodes]
    return replace(tables, nodes=nodes)
