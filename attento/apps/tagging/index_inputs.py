"""The mined tables, arranged for building the tagging indexes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from operator import attrgetter

import numpy as np
from scipy import sparse

from attento.apps.graph_view import MinedGraphView
from attento.apps.tagging.preprocessing import Passage, Vectorizer, Vocabulary, extract_content_terms
from attento.apps.tagging.records import DocumentInput
from attento.config.tagging import TaggingConfig
from attento.nlp.models import TextModels
from attento.numeric.sparse import normalize_csr_rows_l2, select_top_k_per_row
from attento.ontology.records import EdgeType, Kind, Node, Role
from attento.ontology.tables import OntologyTables
from attento.runtime.executor import split_into_shards
from attento.sources.profile import SourceProfile

_Reweight = Callable[[list[Node], sparse.csr_array], sparse.csr_array]


class IndexInputs:
    def __init__(
        self,
        tables: OntologyTables,
        profiles: Sequence[SourceProfile],
        models: TextModels,
        config: TaggingConfig,
    ) -> None:
        self.tables, self.source_profiles, self.config = tables, profiles, config
        self.graph = MinedGraphView(tables)
        self.row_by_document = {document.id: row for row, document in enumerate(tables.documents)}
        self_rows: dict[str, list[int]] = defaultdict(list)
        mention_rows: dict[str, list[int]] = defaultdict(list)
        for edge in tables.edges:
            if edge.type is EdgeType.TAGGED:
                rows_by_node = self_rows if edge.role is Role.SELF else mention_rows
                rows_by_node[edge.target].append(self.row_by_document[edge.source])
        ranked_rows = {
            node_id: sorted(weights, key=lambda row: (-weights[row], row))
            for node_id, weights in tables.documents_by_node.items()
            if weights
        }
        direct_rows = mention_rows | ranked_rows | self_rows
        inherited_rows: dict[str, list[int]] = defaultdict(list)
        for edge in tables.edges:
            if edge.type is EdgeType.IS_A and edge.target not in direct_rows:
                inherited_rows[edge.target] += direct_rows.get(edge.source, [])[:3]
        self.self_rows = dict(self_rows)
        """By node: the documents that are the item, or that report the event."""
        self.document_rows = direct_rows | inherited_rows
        """By node: those, or else the documents about it, or else those about its children."""

        documents = (DocumentInput(d.id, d.title, d.text, d.category, d.published) for d in tables.documents)
        passages = [Passage.from_document(document, config) for document in documents]
        names = [node.name for node in tables.nodes if node.id not in self_rows or node.kind is Kind.EVENT]
        encoder_key = models.select_encoder([passage.title for passage in passages] or names)
        term_lists = chain((passage.terms for passage in passages), map(extract_content_terms, names))
        self.vectorizer = Vectorizer(Vocabulary.from_terms(term_lists, encoder_key), models)
        self.batch = self.vectorizer.build_batch(passages)

    def list_nodes(self, node_type: Kind) -> list[Node]:
        return sorted((node for node in self.tables.nodes if node.kind is node_type), key=attrgetter("id"))

    def is_media(self, node: Node) -> bool:
        """Return whether the first document of `node` has a name as its title, as films and games do."""
        rows = self.document_rows.get(node.id, [])
        return bool(rows) and self.source_profiles[rows[0]].has_name_titles

    def is_product(self, node: Node) -> bool:
        rows = self.document_rows.get(node.id, [])
        return bool(rows) and self.source_profiles[rows[0]].has_descriptive_titles

    def is_franchise(self, concept: Node) -> bool:
        return self.is_media(concept) and concept.name != concept.name.lower()

    def sample_documents(self, nodes: Sequence[Node]) -> sparse.csr_array:
        """Return a node-by-document indicator matrix of an evenly spaced sample of each node's documents."""
        row_lists = [self.document_rows.get(node.id, []) for node in nodes]
        samples = [rows[:: len(rows) // self.config.max_profile_documents + 1] for rows in row_lists]
        columns = np.fromiter(chain.from_iterable(samples), np.int32)
        entries = np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, samples)])
        return sparse.csr_array(entries, shape=(len(nodes), len(self.source_profiles)))

    def build_term_profiles(
        self, nodes: list[Node], shard_size: int, reweight: _Reweight
    ) -> sparse.csr_array:
        """GIANT's context-enriched representation: the top terms of a node's documents, after `reweight`."""
        profiles = []
        for shard in list(split_into_shards(nodes, shard_size)) or [[]]:
            weights = normalize_csr_rows_l2(self.sample_documents(shard) @ self.batch.tfidf_rows)
            top_terms = select_top_k_per_row(reweight(shard, weights), self.config.max_profile_terms, 1e-9)
            profiles.append(normalize_csr_rows_l2(top_terms).sorted_indices())
        return sparse.vstack(profiles, format="csr")
