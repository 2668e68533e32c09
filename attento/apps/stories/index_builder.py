"""Building the arrays of the story index from a published ontology."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from attento.apps.index_file import Part
from attento.apps.stories import context
from attento.apps.stories.context import MISSING, propagate_features
from attento.nlp.languages import LEXICON
from attento.nlp.models import TextModels
from attento.nlp.tokenization import split_words
from attento.numeric.arrays import Array, normalize_rows_l2
from attento.numeric.tfidf import build_similarity_features
from attento.ontology.records import Document, EdgeType, Kind, Ontology, Role

_STEM_LENGTH = 5  # "Syrian" matches "Syria".
_MAX_ARTICLE_COUNT = 5
_CAPITALIZED_WORD = re.compile(r"\b[A-Z]\w+")


def build_story_arrays(ontology: Ontology, models: TextModels) -> dict[str, Part]:
    """Return the arrays of `StoryIndex` under their stored names. With no events, no encoder is loaded."""
    events = sorted((node for node in ontology.nodes if node.kind is Kind.EVENT), key=lambda node: node.id)
    if not events:
        return {"ids": []}
    config, nodes = models.config.stories, {node.id: node for node in ontology.nodes}
    documents = {document.id: document for document in ontology.documents}
    articles: dict[str, list[Document]] = defaultdict(list)
    involved: dict[tuple[str, Kind], list[str]] = defaultdict(list)
    edges = (edge for edge in ontology.edges if edge.type is EdgeType.INVOLVES or edge.role is Role.SELF)
    for edge in sorted(edges, key=lambda edge: (-(edge.score or 0), edge.source, edge.target)):
        if edge.type is EdgeType.INVOLVES:
            involved[edge.source, nodes[edge.target].kind].append(edge.target)
        elif len(articles[edge.target]) < _MAX_ARTICLE_COUNT:
            articles[edge.target].append(documents[edge.source])
    mentioned: dict[str, list[str]] = defaultdict(list)
    for edge in ontology.edges:
        if edge.role is Role.MENTION and nodes[edge.target].kind is Kind.ENTITY:
            mentioned[edge.source].append(edge.target)

    titles, triggers, paths, name_terms = [], [], [], []
    for event in events:
        titles.append([article.title for article in articles[event.id]] or [event.name])
        triggers.append([nodes[id_].name for id_ in involved[event.id, Kind.TRIGGER]])
        paths.append(next((article.category for article in articles[event.id] if article.category), None))
        mentions = (entity for article in articles[event.id] for entity in mentioned[article.id])
        stems = _stem_words(_CAPITALIZED_WORD.findall(" ".join(titles[-1])))
        name_terms.append((stems, sorted({*involved[event.id, Kind.ENTITY], *mentions})))
    category_ids = {path: number for number, path in enumerate(sorted(set(filter(None, paths))))}
    categories = np.array([category_ids[path] if path else MISSING for path in paths])
    days = np.array([event.time.toordinal() if event.time else MISSING for event in events])
    embeddings, trigger_embeddings = _embed_events(titles, triggers, models)
    words = build_similarity_features([_stem_words(split_words(" ".join(texts))) for texts in titles])
    entities = build_similarity_features([involved[event.id, Kind.ENTITY] for event in events])
    # In a script with no capitalization, entity ids replace the capitalized words.
    names = build_similarity_features([stems or ids for stems, ids in name_terms])
    all_names = build_similarity_features([stems + ids for stems, ids in name_terms])

    neighbors = context.find_neighbors(
        context.EventFeatures(embeddings, words, all_names, days, categories), config
    )
    context_words = propagate_features(words, neighbors, config.context_word_count)
    context_names = propagate_features(names, neighbors, config.context_name_count)
    rows, shape = np.flatnonzero(categories != MISSING), (len(events), max(len(category_ids), 1))
    category_matrix = sparse.csr_array(
        (np.ones(len(rows), np.float32), (rows, categories[rows])), shape=shape
    )
    return {
        "ids": [event.id for event in events],
        "days": days,
        "paces": context.compute_median_gaps(days, neighbors),
        "categories": categories,
        "phrases": embeddings.astype(np.float16),
        "triggers": trigger_embeddings.astype(np.float16),
        "entities": entities,
        "names": names,
        "context phrases": (neighbors @ embeddings).astype(np.float16),
        "context words": context_words,
        # Propagated twice, since names change faster than a story does.
        "context names": propagate_features(context_names, neighbors, config.context_name_count),
        "context categories": neighbors @ category_matrix,
        "by word": context_words.T.tocsr(),
        "by entity": entities.T.tocsr(),
    }


def _stem_words(words: Sequence[str]) -> list[str]:
    lowered = (word.lower() for word in words)
    return [word[:_STEM_LENGTH] for word in lowered if word not in LEXICON.stop_words and not word.isdigit()]


def _embed_events(titles: list[list[str]], triggers: list[list[str]], models: TextModels) -> list[Array]:
    """Return the normalized mean embedding of each event's titles, and of its triggers."""
    texts = list(dict.fromkeys(text for group in (*titles, *triggers) for text in group))
    vectors, rows = models.encode_sentences(texts), {text: row for row, text in enumerate(texts)}
    return [
        normalize_rows_l2(np.array([vectors[[rows[text] for text in group]].sum(axis=0) for group in groups]))
        for groups in (titles, triggers)
    ]
