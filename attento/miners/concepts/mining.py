"""The concept stage, from query clusters to merged and derived concepts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from attento.config.concepts import ConceptConfig
from attento.miners.concepts.derivation import derive_parent_concepts
from attento.miners.concepts.normalization import merge_candidates
from attento.miners.concepts.query_classifier import PhraseMiner, QueryClassifications, QueryClassifier
from attento.nlp.models import TextModels
from attento.nlp.terms import Tokens
from attento.numeric.sparse import build_indicator_matrix
from attento.runtime.executor import split_into_shards
from attento.sources.catalog.index import Catalog
from attento.sources.concepts import Concept, QueryRelation
from attento.sources.profile import SourceProfile, get_source_profile

_SHARD_SIZE = 10_000


@dataclass(frozen=True)
class MinedConcepts:
    concepts: list[Concept]
    classifications: QueryClassifications


def mine_concepts(
    catalog: Catalog,
    navigational_queries: Collection[int],
    phrase_miner: PhraseMiner | None,
    models: TextModels,
    config: ConceptConfig,
    profiles: Sequence[SourceProfile] = (),
) -> MinedConcepts:
    """`profiles` is by document. Without it, every document outside `catalog` has the default profile."""
    validators = [
        profile.get_validator_class()(profile, catalog, query_ids, models, config)
        for profile, query_ids in _group_queries_by_profile(catalog, profiles).items()
    ]
    classifier = QueryClassifier(catalog, validators, set(navigational_queries), phrase_miner, config)
    shards = split_into_shards(range(len(catalog.graph.queries)), _SHARD_SIZE)
    results = sum(models.executor.map_shards(classifier.classify_queries, shards), QueryClassifications())
    relations: dict[Tokens, dict[int, QueryRelation]] = defaultdict(dict)
    for candidate in results.franchise_candidates:
        relations[candidate.phrase][candidate.query] = candidate.relation
    franchises = {
        franchise.phrase: replace(franchise, queries=relations[franchise.phrase])
        for validator in validators
        for franchise in validator.list_franchises()
    }
    concepts = merge_candidates(results.candidates, catalog.graph, config)
    parents = derive_parent_concepts(concepts, validators)
    return MinedConcepts([*franchises.values(), *concepts, *parents], results)


def _group_queries_by_profile(
    catalog: Catalog, profiles: Sequence[SourceProfile]
) -> dict[SourceProfile, list[int]]:
    """Assign each query to the profile with most of its users. Ties prefer pages, then descriptive titles."""
    default, document_count = get_source_profile(), len(catalog.graph.doc_ids)
    by_document = dict.fromkeys(range(document_count), default)
    by_document.update((row, profile) for row, profile in enumerate(profiles) if not profile.is_catalog)
    by_document.update((row, catalog.items[item].profile) for row, item in catalog.item_by_document.items())
    others = set(by_document.values()) - {default}
    columns = [default]
    columns += sorted(others, key=lambda other: (other.has_name_titles, other.is_catalog, other.name))
    cells = enumerate(map(columns.index, by_document.values()))
    user_counts = catalog.graph.user_counts @ build_indicator_matrix(cells, (document_count, len(columns)))
    top_columns = user_counts.toarray().argmax(axis=1)
    return {profile: (top_columns == column).nonzero()[0].tolist() for column, profile in enumerate(columns)}
