"""The ordered stages of a build, from input files to the served graph."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from attento.apps.application import APPLICATIONS, MinedTables
from attento.apps.tagging.index_builder import tag_stored_documents
from attento.config import Config
from attento.corpus.click_graph import build_click_graph
from attento.corpus.loading import aggregate_inputs
from attento.corpus.tables import Corpus
from attento.cypher.connection import Graph, open_graph
from attento.cypher.erasure import erase_deleted_text
from attento.cypher.preflight import run_preflight
from attento.cypher.publisher import PublishResult, publish_ontology
from attento.ingestion.input_store import InputStore, StagedInputs
from attento.linkers.categories import link_categories
from attento.linkers.concepts import link_concepts
from attento.linkers.correlates import link_correlated_entities
from attento.linkers.involves import link_event_elements
from attento.linkers.mentioned import link_mentioned_members
from attento.linkers.topics import link_topics
from attento.miners.activity import add_activity
from attento.miners.categories import CategoryTree
from attento.miners.concepts.mining import mine_concepts
from attento.miners.entities.clustering import cluster_entities
from attento.miners.entities.incidence import build_incidence
from attento.miners.entities.listed import add_listed_entities
from attento.miners.entities.mining import mine_open_entities
from attento.miners.events.elements import extract_event_elements
from attento.miners.events.mining import build_event_tables, mine_events
from attento.miners.learned import LearnedMiners
from attento.miners.nodes import build_document_records, mine_catalog_entities
from attento.miners.topics.mining import mine_topics
from attento.nlp.models import TextModels
from attento.ontology.records import Ontology
from attento.ontology.tables import OntologyTables
from attento.runtime.executor import LOCAL_EXECUTOR, Executor
from attento.runtime.memory import release_memory
from attento.runtime.progress import Progress, ignore_progress
from attento.runtime.text_cache import open_text_cache
from attento.runtime.workspace import Workspace
from attento.sources.catalog.index import Catalog
from attento.sources.catalog.items import group_catalog_items
from attento.sources.catalog.navigational_queries import find_navigational_queries
from attento.sources.detection import detect_source_profiles


def mine_ontology(
    corpus: Corpus,
    models: TextModels,
    model_directory: Path | None = None,
    progress: Progress = ignore_progress,
) -> tuple[MinedTables, list[str]]:
    """Return tables and warnings, a function of `corpus`, `models.config` and the trained models."""
    config = models.config
    learned = LearnedMiners(model_directory, models)
    run_step = partial(_run_step, progress)

    with run_step("Clustering queries"):
        graph = build_click_graph(corpus)
        profiles = detect_source_profiles(corpus, graph, models, config.sources, config.source_profile)
        catalog = Catalog(group_catalog_items(corpus, graph, profiles), graph)
        navigational = find_navigational_queries(catalog, config.concepts)
        tree = CategoryTree.from_corpus(corpus)
        tables = OntologyTables(documents=build_document_records(corpus, graph))
        tables += mine_catalog_entities(catalog, navigational)

    with run_step("Mining concepts"):
        mined = mine_concepts(
            catalog, navigational, learned.mine_concept_phrases, models, config.concepts, profiles
        )
        tables += link_concepts(mined.concepts, corpus, catalog, navigational, models, config.concepts)

    with run_step("Mining entities"):
        tables = add_listed_entities(tables, corpus, graph, tree)
        entities = mine_open_entities(
            corpus, profiles, catalog, navigational, tables, models, config.entities
        )
        tables += entities.tables
        tables += link_mentioned_members(mined.concepts, entities, tables, graph, models, config.concepts)

    with run_step("Mining events and topics"):
        queries = mined.classifications.non_concept_page_query_ids
        events = mine_events(corpus, graph, profiles, queries, learned.mine_events, models, config.events)
        elements = extract_event_elements(events, entities, models)
        topics = mine_topics(elements, tables, entities.location_ids, graph, models, config.events)
        tables += build_event_tables(events, graph) + link_topics(topics, events)
        tables += link_event_elements(elements, topics, tables.nodes)

    with run_step("Clustering and correlating entities"):
        incidence = build_incidence(catalog, navigational, tables, entities)
        tables = cluster_entities(tables, incidence, corpus, catalog, config.clustering)
        tables += link_correlated_entities(incidence, catalog, config.correlation)

    with run_step("Linking categories"):
        tables += link_categories(tables, tree, entities.location_ids, models, config.categories)

    with run_step("Tagging documents"):
        tagging = tag_stored_documents(tables, profiles, models, config.tagging)
        tables = add_activity(tables + OntologyTables(edges=tagging.edges), corpus, catalog)

    profile_counts = Counter(profile.description for profile in profiles)
    warnings = [*corpus.warnings]
    warnings += (
        f"{count:,} documents were classified as {name}." for name, count in profile_counts.most_common()
    )
    if unmatched_count := len(mined.classifications.unmatched_query_ids):
        warnings.append(
            f"{unmatched_count:,} of {len(corpus.queries):,} queries match no item or concept in the catalog."
        )
    if not tree.paths:
        warnings.append("No categories: no file has a category column, and no --categories tree was given.")
    return MinedTables(corpus, profiles, catalog, navigational, tables, tagging.index), warnings


def run_build(
    workspace: Workspace,
    staged: StagedInputs,
    config: Config,
    executor: Executor = LOCAL_EXECUTOR,
    progress: Progress = ignore_progress,
) -> tuple[PublishResult, list[str]]:
    """Mine `staged`, commit it, and write the graph and the indexes. The caller holds the build lock."""
    with open_graph(workspace, progress) as graph:
        result, warnings = _mine_and_publish(graph, staged, config, executor, progress)
        if staged.manifest.is_erasure_pending:
            with _run_step(progress, "Erasing deleted text"):
                warnings += erase_deleted_text(graph, result.corrections)
            InputStore(workspace).mark_erased()
    return result, warnings


def _mine_and_publish(
    graph: Graph, staged: StagedInputs, config: Config, executor: Executor, progress: Progress
) -> tuple[PublishResult, list[str]]:
    workspace = graph.workspace
    # After `attento inputs remove` there is no earlier state to keep, so the graph may become empty.
    allow_empty = InputStore(workspace).read_manifest().is_erasure_pending
    with open_text_cache(workspace.text_cache) as cache, ThreadPoolExecutor(1) as background_executor:
        with run_preflight(graph, progress) as mining_progress:
            with _run_step(mining_progress, "Counting clicks"):
                corpus = aggregate_inputs(staged, config.corpus)
            models = TextModels(config, cache, executor)
            mined, warnings = mine_ontology(corpus, models, workspace.models, mining_progress)
        # Once the inputs are committed, the next build completes whatever this one leaves unfinished.
        if mined.ontology.nodes:
            staged.commit()
        indexing: list[Future[None]] = []

        def write_indexes(published: Ontology) -> None:
            for application in APPLICATIONS:
                application.write_index(workspace.indexes / application.name, published, mined, models)

        def start_indexing(published: Ontology) -> None:
            indexing.append(background_executor.submit(write_indexes, published))

        result = publish_ontology(graph, mined.ontology, progress, start_indexing, allow_empty)
        staged.commit()
        with _run_step(progress, "Writing indexes"):
            indexing[0].result()
    return result, warnings


@contextmanager
def _run_step(progress: Progress, name: str) -> Iterator[None]:
    progress(name, 0, None)
    yield
    release_memory()
    progress(name, 1, 1)
