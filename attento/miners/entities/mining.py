"""The open entity stage: from documents and queries to entities, their mentions and their hypernyms."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from attento.config.entities import EntityConfig
from attento.corpus.tables import Corpus
from attento.miners.entities.brands import extract_brands
from attento.miners.entities.hypernym_concepts import build_hypernym_tables
from attento.miners.entities.media_entities import extract_media_names
from attento.miners.entities.mentions import MentionFinder
from attento.miners.entities.records import OpenEntities
from attento.miners.nodes import create_node
from attento.nlp.language import Language
from attento.nlp.languages import LANGUAGES
from attento.nlp.models import TextModels
from attento.nlp.normalization import to_name_key
from attento.nlp.rules.entities import Name, Names, Passage, Query
from attento.ontology.ids import compute_node_id
from attento.ontology.records import Kind
from attento.ontology.tables import OntologyTables
from attento.sources.catalog.index import Catalog
from attento.sources.catalog.navigational_queries import NavigationalQuery
from attento.sources.profile import SourceProfile


def mine_open_entities(
    corpus: Corpus,
    profiles: Sequence[SourceProfile],
    catalog: Catalog,
    navigational_queries: Mapping[int, NavigationalQuery],
    tables: OntologyTables,
    models: TextModels,
    config: EntityConfig,
) -> OpenEntities:
    """Create no node that `tables` already has."""
    graph = catalog.graph
    pages: list[Passage] = []
    descriptions: list[Passage] = []
    for document, text in enumerate(corpus.documents["text"]):
        title, profile = graph.titles[document], profiles[document]
        if title and not profile.is_catalog:
            pages.append(Passage(document, title, True))
        if text and (profile.has_name_titles or not profile.is_catalog):
            (descriptions if profile.is_catalog else pages).append(Passage(document, text, False))

    titles = [page.text for page in pages if page.in_title]
    names: Names = {}
    recognizers = []
    # The default language is first, so the other languages override its names.
    for language in reversed(list(LANGUAGES)):
        language_pages = [page for page in pages if models.detect_language(page.text) is language]
        language_descriptions = [d for d in descriptions if models.detect_language(d.text) is language]
        recognizer_class = language.entity_rules.load_recognizer_class()
        recognizer = recognizer_class(language_pages, language_descriptions, config)
        names |= recognizer.extract_page_names(_list_queries(corpus, catalog, models, language), titles)
        recognizers.append(recognizer)
    media_names = extract_media_names(catalog, navigational_queries, recognizers)
    names = media_names | extract_brands(catalog, config) | names
    entities, existing_ids = _assign_ids(names, catalog, tables)

    # Texts in any language contain names in the default one.
    finder = MentionFinder(entities, recognizers[0])
    mentions = finder.find_document_mentions(pages)
    query_entities = map(finder.find_query_entities, graph.queries)
    entities_by_query = {query: ids for query, ids in enumerate(query_entities) if ids}
    queries: dict[str, list[int]] = {id_: [] for id_ in entities}
    for query, ids in entities_by_query.items():
        for id_ in ids:
            queries[id_].append(query)
    mention_counts: dict[str, Counter[int]] = defaultdict(Counter)
    for document, document_mentions in mentions.items():
        for mention in document_mentions:
            if not mention.is_demonym:
                mention_counts[mention.entity][document] += 1

    nodes, documents = [], {}
    for id_, name in entities.items():
        if id_ not in existing_ids:
            documents[id_] = dict(mention_counts[id_]) or dict.fromkeys(sorted(name.documents), 1)
            weight = len(documents[id_]) + sum(graph.query_clicks[query] for query in queries[id_])
            # A surname refers to the person only in this log; an acronym or a spelling does so anywhere.
            variants = [(text, not name.is_person or " " in text) for text in name.variants]
            nodes.append(create_node(id_, Kind.ENTITY, name.text, max(weight, 1), variants))
    queries = {node.id: queries[node.id] for node in nodes}
    mined = OntologyTables(nodes, queries_by_node=queries, documents_by_node=documents)
    mined += build_hypernym_tables(entities, {node.id for node in tables.nodes}, config)
    location_ids = frozenset(id_ for id_, name in entities.items() if name.is_location)
    return OpenEntities(mined, mentions, location_ids, entities_by_query)


def _list_queries(corpus: Corpus, catalog: Catalog, models: TextModels, language: Language) -> list[Query]:
    graph, queries = catalog.graph, []
    for query, (text, raw_text) in enumerate(zip(graph.queries, corpus.queries["typed"], strict=True)):
        if models.detect_language(text) is language:
            is_publishable, has_clicks = graph.is_publishable[query], bool(catalog.get_clicked_items(query))
            documents = graph.get_clicked_documents(query) if is_publishable and not has_clicks else ()
            titles = tuple(graph.titles[document] for document in documents)
            user_count = graph.query_users[query]
            queries.append(Query(text, raw_text, user_count, is_publishable, has_clicks, titles))
    return queries


def _assign_ids(names: Names, catalog: Catalog, tables: OntologyTables) -> tuple[dict[str, Name], set[str]]:
    """Return `names` and the user-listed entities by id, and the ids that already have a node."""
    item_ids = {item.id for item in catalog.items}
    entities: dict[str, Name] = {}
    id_by_key: dict[str, str] = {}
    for node in sorted(tables.nodes, key=lambda node: (node.weight, node.id)):
        if node.kind is Kind.ENTITY and node.id not in item_ids:
            entities[node.id] = Name(Counter([node.name]), variants=list(node.aliases))
        if names and node.kind in (Kind.ENTITY, Kind.CONCEPT):
            id_by_key |= dict.fromkeys(map(to_name_key, (node.name, *node.aliases)), node.id)
    existing_ids = set(entities)
    for key, name in sorted(names.items()):
        id_ = next(filter(None, map(id_by_key.get, (key, *map(to_name_key, name.variants)))), None)
        if id_ in existing_ids:
            entities[id_].add_variant(name)
        elif key not in id_by_key:
            entities[compute_node_id(Kind.ENTITY, key)] = name
    return entities, existing_ids
