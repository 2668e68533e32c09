"""The index of events, their news articles and their topics."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy import sparse

from attento.apps.tagging.index_inputs import IndexInputs
from attento.apps.tagging.preprocessing import extract_content_terms
from attento.numeric import tfidf
from attento.numeric.arrays import Array
from attento.numeric.mlp import Mlp
from attento.numeric.sparse import scale_rows, select_top_k_per_row
from attento.ontology.records import EdgeType, Kind

_MAX_ARTICLES_PER_EVENT = 4
_MAX_POSTINGS_PER_TERM = 1_000  # A more frequent term is uninformative, and keeps only its highest weights.


@dataclass(frozen=True)
class EventTopicIndex:
    event_ids: Annotated[Sequence[str], "event_ids"]
    phrases: Annotated[Sequence[str], "phrases"]
    triggers: Annotated[Sequence[str], "triggers"]  # By event, space-separated.
    days: Annotated[Array, "days"]  # By event: the ordinal of its date, or 0.
    articles: Annotated[Sequence[str], "reports"]  # Lead texts; the phrase of an event that has no article.
    article_events: Annotated[Array, "events"]
    article_postings: Annotated[sparse.csr_array, "report_terms"]  # Terms by articles.
    article_embeddings: Annotated[Array, "report_vectors"]
    topic_ids: Annotated[Sequence[str], "topic_ids"]
    topic_names: Annotated[Sequence[str], "topic_names"]
    event_topics: Annotated[sparse.csr_array, "topics"]  # Events by topics.
    topic_postings: Annotated[sparse.csr_array, "topic_terms"]  # Terms by topics: fractions of the name.
    topic_sums: Annotated[Array, "topic_sums"]  # By topic: the sum of its articles' embeddings.
    topic_entities: Annotated[Sequence[str], "topic_entities"]  # By topic: space-separated entity ids.
    event_matcher: Annotated[Mlp | None, "event_matcher"] = None
    topic_matcher: Annotated[Mlp | None, "topic_matcher"] = None


def build_event_topic_index(inputs: IndexInputs) -> EventTopicIndex:
    """Return the index without its matchers, which are trained on it."""
    events, topics = inputs.list_nodes(Kind.EVENT), inputs.list_nodes(Kind.TOPIC)
    passages, vectorizer = inputs.batch.passages, inputs.vectorizer
    articles: list[str] = []
    article_events: list[int] = []
    for event_row, event in enumerate(events):
        texts = dict.fromkeys(passages[row].lead_text for row in inputs.self_rows.get(event.id, ()))
        articles += list(texts)[:_MAX_ARTICLES_PER_EVENT] or [event.name]
        article_events += [event_row] * (len(articles) - len(article_events))
    event_rows, embeddings = np.array(article_events, np.int32), vectorizer.embed_texts(articles)
    columns = {topic.id: column for column, topic in enumerate(topics)}
    parents = inputs.graph.get_parents(event.id for event in events)
    event_topics = tfidf.count_terms([[node.id for node in parents[event.id]] for event in events], columns)
    trigger_names = {node.id: node.name for node in inputs.list_nodes(Kind.TRIGGER)}
    triggers: dict[str, list[str]] = defaultdict(list)
    entity_ids: dict[str, list[str]] = defaultdict(list)
    for edge in inputs.tables.edges:
        if edge.target in trigger_names:
            triggers[edge.source].append(trigger_names[edge.target])
        if edge.type is EdgeType.INVOLVES and edge.source in columns and edge.target.startswith("entity"):
            entity_ids[edge.source].append(edge.target)
    article_terms = vectorizer.compute_tfidf(list(map(extract_content_terms, articles)))
    name_counts = tfidf.count_terms([extract_content_terms(topic.name) for topic in topics], vectorizer.terms)
    name_terms = tfidf.weight_columns(name_counts, vectorizer.idf)
    return EventTopicIndex(
        event_ids=[event.id for event in events],
        phrases=[event.name for event in events],
        triggers=[" ".join(sorted(triggers[event.id])) for event in events],
        days=np.array([event.time.toordinal() if event.time else 0 for event in events], np.int32),
        articles=articles,
        article_events=event_rows,
        article_postings=select_top_k_per_row(article_terms.T.tocsr(), _MAX_POSTINGS_PER_TERM),
        article_embeddings=embeddings.astype(np.float16),
        topic_ids=list(columns),
        topic_names=[topic.name for topic in topics],
        event_topics=event_topics,
        topic_postings=scale_rows(name_terms, 1 / np.maximum(name_terms.sum(axis=1), 1e-9)).T.tocsr(),
        topic_sums=np.asarray(event_topics[event_rows].T @ embeddings, np.float32),
        topic_entities=[" ".join(sorted(entity_ids[topic.id])) for topic in topics],
    )
