"""The event stage: from pages and their queries to named events."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, timedelta
from itertools import chain, compress
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from attento.config.events import EventConfig
from attento.corpus.click_graph import ClickGraph
from attento.corpus.tables import Corpus
from attento.miners.cluster import Cluster
from attento.miners.events.cover_rank import run_cover_rank
from attento.miners.events.deduplication import deduplicate_events
from attento.miners.events.merging import merge_groups
from attento.miners.events.queries import compute_coverage, detect_bursts, find_medoid, group_query_documents
from attento.miners.events.records import DocumentGroup, Event
from attento.miners.nodes import create_node, select_publishable_queries
from attento.nlp.languages import LANGUAGES
from attento.nlp.models import TextModels
from attento.nlp.terms import extract_content_terms
from attento.numeric.arrays import Vectors
from attento.ontology.ids import compute_node_id, format_document_key
from attento.ontology.records import Edge, EdgeType, Evidence, Kind, Role
from attento.ontology.tables import OntologyTables
from attento.sources.profile import SourceProfile

if TYPE_CHECKING:
    from attento.miners.gctsp import MinedEvent

_MAX_SYNDICATION_DELAY = timedelta(days=14)


def mine_events(
    corpus: Corpus,
    graph: ClickGraph,
    profiles: Sequence[SourceProfile],
    queries: Sequence[int],
    predict_events: "Callable[[Sequence[Cluster]], Iterable[MinedEvent]]",
    models: TextModels,
    config: EventConfig,
) -> list[Event]:
    """`queries` are those with clicks on pages that are not concepts. No model is loaded for a catalog."""
    titles, min_coverage = graph.titles, config.min_clicked_coverage
    pages = [row for row, profile in enumerate(profiles) if not profile.is_catalog and titles[row]]
    if not pages and not queries:
        return []
    days = _get_document_days(corpus)
    bursts = detect_bursts(corpus.days, graph, config)
    clicked: dict[int, list[int]] = {}
    covering: dict[int, list[int]] = {}
    for query in queries:
        text = graph.queries[query]
        if models.detect_language(text).event_rules.is_event_query(text, query in bursts):
            clicked[query] = rows = [row for row in graph.get_clicked_documents(query) if titles[row]]
            covering[query] = [row for row in rows if compute_coverage(text, titles[row]) >= min_coverage]
    events = list(_mine_query_events([q for q in clicked if not clicked[q]], bursts, corpus, graph, models))

    clicked_rows, covering_rows = set(chain(*clicked.values())), set(chain(*covering.values()))
    is_dated = corpus.documents["published"].is_not_null().to_list()
    with ThreadPoolExecutor(1) as background_executor:
        # Nearly all of these titles are articles, so they are encoded while the parser runs.
        likely_titles = [titles[row] for row in pages if is_dated[row] or row in covering_rows]
        background_executor.submit(models.encode_sentences, likely_titles)
        has_evidence = {row: is_dated[row] or row in clicked_rows for row in pages}
        articles = select_articles(titles, has_evidence, models)
    if not articles:
        return events
    encoded_rows = [row for row in pages if row in articles or row in covering_rows]
    embeddings = models.encode_sentences([titles[row] for row in encoded_rows])
    vectors = np.zeros((len(titles), embeddings.shape[1]), np.float32)
    vectors[encoded_rows] = embeddings

    def is_relevant(row: int) -> bool:
        return row in articles or not models.detect_language(titles[row]).event_rules.is_advice(titles[row])

    groups = []
    for query, rows in clicked.items():
        if sum(row in articles for row in rows) >= config.min_article_ratio * max(len(rows), 1):
            relevant_rows = list(filter(is_relevant, covering[query]))
            groups += group_query_documents(query, relevant_rows, articles, days, vectors, config)
    grouped = {row for group in groups for row in group.documents}
    groups += [DocumentGroup((row,), days[row]) for row in sorted(articles - grouped)]
    # Any other undated page that was clicked for an event query is commentary or noise.
    groups = [
        _sort_documents(group, days, graph)
        for group in merge_groups(groups, graph, vectors, config)
        if group.queries or any(is_dated[row] or row not in clicked_rows for row in group.documents)
    ]

    rankings = [_rank_articles(group, articles, vectors)[: config.max_naming_titles] for group in groups]
    clusters = [_build_cluster(group, rows, graph) for group, rows in zip(groups, rankings, strict=True)]
    named = []
    for group, rows, cluster, mined in zip(groups, rankings, clusters, predict_events(clusters), strict=True):
        title, first = cluster.titles[0], group.documents[0]
        rules = models.detect_language(title).event_rules
        if name := rules.name_event(mined.phrase, cluster.queries, cluster.titles, _select_subtitle, models):
            event_id = compute_node_id(Kind.EVENT, format_document_key(graph.doc_ids[first]))
            event = Event(event_id, name, days[first], group.documents, group.queries, rows[0], title)
            named.append(
                replace(event, triggers=mined.triggers, entities=mined.entities, locations=mined.locations)
            )
    return events + deduplicate_events(named, models)


def select_articles(titles: Sequence[str], has_evidence: dict[int, bool], models: TextModels) -> set[int]:
    """Return the rows, among the keys of `has_evidence`, whose titles report an event."""
    articles: set[int] = set()
    for language in LANGUAGES:
        rows = [row for row in has_evidence if models.detect_language(titles[row]) is language]
        texts, evidence = [titles[row] for row in rows], [has_evidence[row] for row in rows]
        articles.update(compress(rows, language.event_rules.classify_titles(texts, evidence, models)))
    return articles


def build_event_tables(events: Sequence[Event], graph: ClickGraph) -> OntologyTables:
    """Return a node per event, weighted by its articles and their clicks, and a tag for each article."""
    nodes, edges, documents = [], [], {}
    for event in events:
        clicks = sum(graph.doc_clicks[row] for row in event.documents)
        weight = len(event.documents) + (clicks or sum(graph.query_clicks[query] for query in event.queries))
        aliases = [(graph.queries[row], False) for row in select_publishable_queries(event.queries, graph)]
        nodes.append(replace(create_node(event.id, Kind.EVENT, event.name, weight, aliases), time=event.time))
        documents[event.id] = {row: max(graph.doc_clicks[row], 1) for row in event.documents}
        for row in event.documents:
            if row == event.representative_document:
                score, evidence = 1.0, Evidence("report", (event.name,))
            else:
                score, evidence = 0.9, Evidence("same happening", (event.text,))
            edges.append(Edge(graph.doc_ids[row], EdgeType.TAGGED, event.id, score, str(evidence), Role.SELF))
    queries = {event.id: list(event.queries) for event in events if event.queries}
    return OntologyTables(nodes, edges, queries_by_node=queries, documents_by_node=documents)


def _get_document_days(corpus: Corpus) -> list[date | None]:
    """Return the day on which each document was published, or else first clicked."""
    first_clicks = corpus.days.group_by("doc_id").agg(pl.col("day").min())
    documents = corpus.documents.join(first_clicks, on="doc_id", how="left", maintain_order="left")
    # Copies of a headline on several sites all get the day of the first click on any of them.
    first_day = pl.col("day").min().over("title")
    day = pl.when(pl.col("day") - first_day <= _MAX_SYNDICATION_DELAY).then(first_day).otherwise("day")
    return documents.select(pl.coalesce("published", day)).to_series().to_list()


def _sort_documents(group: DocumentGroup, days: Sequence[date | None], graph: ClickGraph) -> DocumentGroup:
    rows = sorted(group.documents, key=lambda row: (days[row] or date.max, graph.doc_ids[row]))
    return replace(group, documents=tuple(rows))


def _rank_articles(group: DocumentGroup, articles: set[int], vectors: Vectors) -> list[int]:
    """Return the medoid of the group's articles, then the others by similarity to it."""
    rows = [row for row in group.documents if row in articles] or list(group.documents)
    medoid = find_medoid(rows, vectors)
    similarities = dict(zip(rows, (vectors[rows] @ vectors[medoid]).round(4).tolist(), strict=True))
    return sorted(rows, key=lambda row: (row != medoid, -similarities[row], row))


def _build_cluster(group: DocumentGroup, rows: list[int], graph: ClickGraph) -> Cluster:
    """The model reads several headlines together, but one full sentence is enough."""
    titles = [graph.titles[row] for row in rows]
    queries = [graph.queries[query] for query in select_publishable_queries(group.queries, graph)]
    return Cluster(queries, titles[:1] if titles[0].endswith(".") else titles)


def _select_subtitle(queries: Sequence[str], title: str) -> str:
    return run_cover_rank(Cluster(queries, [title]))


def _mine_query_events(
    queries: Sequence[int], bursts: dict[int, date], corpus: Corpus, graph: ClickGraph, models: TextModels
) -> Iterator[Event]:
    """A query without a clicked title must state an event, and must also burst if the log has times."""
    has_times, surface_forms = corpus.days["day"].n_unique() > 1, corpus.queries["typed"]
    queries_by_terms: dict[frozenset[str], list[int]] = {}
    for query in select_publishable_queries(queries, graph):
        text = graph.queries[query]
        rules = models.detect_language(text).event_rules
        if (query in bursts and rules.has_event_word(text)) if has_times else rules.is_headline_query(text):
            queries_by_terms.setdefault(extract_content_terms(graph.query_tokens[query]), []).append(query)
    for terms, rows in queries_by_terms.items():
        event_id, name = compute_node_id(Kind.EVENT, " ".join(sorted(terms))), surface_forms[rows[0]]
        yield Event(event_id, name, bursts.get(rows[0]), (), tuple(rows), None, name)
