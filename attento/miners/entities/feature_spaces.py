"""The three feature spaces of section 2.2, each with a unit row per entity."""

import posixpath
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, pairwise
from urllib.parse import urlsplit

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from attento.config.entities import ClusteringConfig, FeatureSpace
from attento.corpus.tables import Corpus
from attento.miners.entities.incidence import Incidence
from attento.nlp.capitalization import is_distinctive
from attento.nlp.languages import LEXICON, get_zipf_frequency
from attento.nlp.normalization import to_name_key
from attento.nlp.terms import Tokens, find_subsequence, has_digit, tokenize
from attento.numeric.sparse import (
    build_indicator_matrix,
    list_entry_rows,
    normalize_csr_rows_l2,
    normalize_rows_l1,
    select_top_k_per_row,
)
from attento.sources.catalog.index import Catalog

_Cell = tuple[int, Hashable, float]
"""An entity index, a feature and a count."""
_MAX_FEATURES = 40
_MAX_FAN_OUT = 20
_MIN_STOP_SITE_ENTITIES = 20
_MIN_SINGLE_SITE_RATIO = 0.9
_MAX_SMALL_CORPUS_SIZE = 1_000
_IDENTITY_WEIGHT = 0.7
_MAX_BIGRAM_ZIPF, _MAX_NAME_ZIPF = 4.6, 3.0
_MID_SENTENCE_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}")


def build_feature_vectors(
    corpus: Corpus, catalog: Catalog, incidence: Incidence, config: ClusteringConfig
) -> csr_array:
    if config.feature_space is FeatureSpace.CLICK:
        return _build_click_vectors(corpus, catalog, incidence, config)
    contexts = _build_context_vectors(catalog, incidence, config)
    if config.feature_space is FeatureSpace.CONTEXT:
        return contexts
    clicks = _build_click_vectors(corpus, catalog, incidence, config)
    # If most entities have contexts, one without any must not match on its clicks alone.
    lacks_contexts = np.diff(contexts.indptr) == 0
    identity = diags_array(lacks_contexts * float(lacks_contexts.mean() < 0.5), format="csr")
    return normalize_csr_rows_l2(hstack([contexts, config.click_weight * clicks, identity], format="csr"))


def compute_corrected_pmi(counts: csr_array) -> csr_array:
    """Formula 1, with Pantel and Ravichandran's discount for rare entities and contexts; never negative."""
    joint = counts.data.astype(np.float64)
    entity, context = counts.sum(axis=1)[list_entry_rows(counts)], counts.sum(axis=0)[counts.indices]
    min_marginal = np.minimum(entity, context)
    pmi = np.log2(joint * joint.sum() / entity / context)
    corrected = np.maximum(pmi, 0) * joint / (joint + 1) * min_marginal / (min_marginal + 1)
    return csr_array((corrected, counts.indices, counts.indptr), shape=counts.shape)


def _build_context_vectors(catalog: Catalog, incidence: Incidence, config: ClusteringConfig) -> csr_array:
    """The features are the words before and after an entity in queries.

    Most entities of a small log are in no query, so title terms, concepts and co-mentions are features too.
    """
    count = len(incidence.entities)
    contexts = _count_features(_iterate_query_contexts(catalog, incidence), count)
    min_count = max(2, config.min_context_ratio * sum(catalog.graph.query_users))
    heads = ((row, head, 1.0) for row, words in enumerate(catalog.heads) for head in words)
    comentions = csr_array(incidence.document_entities.T @ incidence.document_entities)
    comentions.data[comentions.data < _compute_min_mentions(incidence)] = 0
    comentions.eliminate_zeros()
    # Contexts such as "trailer" and "review" fit most items of a type, so they weigh less than a title.
    weighted_counts = (
        (contexts[:, np.flatnonzero(contexts.sum(axis=0) >= min_count)], 0.3),
        (_count_features(_iterate_title_features(catalog), count), 1.0),
        (_count_features(heads, count), 0.7),
        (incidence.item_concepts, 0.7),
        (comentions, 1.0),
    )
    blocks = [weight * normalize_csr_rows_l2(compute_corrected_pmi(c)) for c, weight in weighted_counts]
    # An identity feature prevents one shared context from making two media items identical.
    is_media = np.array([item.profile.has_name_titles for item in catalog.items], float)
    blocks.append(diags_array(_IDENTITY_WEIGHT * np.pad(is_media, (0, count - len(is_media))), format="csr"))
    return normalize_csr_rows_l2(select_top_k_per_row(hstack(blocks, format="csr"), _MAX_FEATURES))


def _build_click_vectors(
    corpus: Corpus, catalog: Catalog, incidence: Incidence, config: ClusteringConfig
) -> csr_array:
    """The features are the click targets of an entity's queries, less the stop list.

    An item's queries are those with clicks on it. The documents that mention a name count as one more query.
    """
    user_counts, documents = incidence.query_item_user_counts, incidence.document_entities
    queries = incidence.query_entities.T.multiply(np.array(catalog.graph.query_users))
    queries = csr_array(queries + user_counts.T.multiply(normalize_rows_l1(user_counts).T))
    clicks = select_top_k_per_row(normalize_rows_l1(catalog.graph.user_counts), _MAX_FAN_OUT)
    mentions = csr_array(documents.multiply(documents.sum(axis=0) >= _compute_min_mentions(incidence)).T)
    mentions.eliminate_zeros()
    targets, is_by_site = _build_click_targets(corpus, catalog)
    weights = select_top_k_per_row(queries, _MAX_FAN_OUT) @ clicks
    weights = csr_array((weights if is_by_site else weights + normalize_rows_l1(mentions)) @ targets)
    entity_counts = np.bincount(weights.indices, minlength=weights.shape[1])
    top_targets = np.argsort(-entity_counts, kind="stable")[: config.max_stop_sites]
    min_count = max(config.min_stop_site_ratio * len(incidence.entities), _MIN_STOP_SITE_ENTITIES)
    weights.data[np.isin(weights.indices, top_targets[entity_counts[top_targets] >= min_count])] = 0
    # An entity's page gets most of its clicks; the square root gives weight to the other pages.
    weights = weights if is_by_site else weights.sqrt()
    return normalize_csr_rows_l2(select_top_k_per_row(weights, _MAX_FEATURES))


def _compute_min_mentions(incidence: Incidence) -> int:
    """In a large corpus, one mention is too little evidence of association."""
    return 2 if np.count_nonzero(np.diff(incidence.document_entities.indptr)) > _MAX_SMALL_CORPUS_SIZE else 1


def _build_click_targets(corpus: Corpus, catalog: Catalog) -> tuple[csr_array, bool]:
    """Map documents to sites and return True; or, for a single-site log, to themselves and their directories.

    The head noun of a product with no URL replaces its directory.
    """
    urls = list(map(_parse_url, corpus.documents["url"]))
    site_clicks: Counter[str] = Counter()
    for (site, _), count in zip(urls, catalog.graph.doc_clicks, strict=True):
        site_clicks[site] += count
    is_by_site = max(site_clicks.values(), default=0) < _MIN_SINGLE_SITE_RATIO * site_clicks.total()
    columns: dict[Hashable, int] = {}
    cells = []
    for document, (site, directory) in enumerate(urls):
        item = catalog.item_by_document.get(document)
        page, heads = (document, ()) if item is None else (("item", item), catalog.heads[item][-1:])
        features = [site or page] if is_by_site else [page, *((directory,) if directory else heads)]
        cells += [(document, columns.setdefault(feature, len(columns))) for feature in features]
    return build_indicator_matrix(cells, (len(urls), len(columns))), is_by_site


def _parse_url(url: str | None) -> tuple[str, str]:
    """Return the site and the directory, which are empty if `url` is missing or invalid."""
    try:
        parts = urlsplit(url if url and "//" in url else f"//{url or ''}")
    except ValueError:
        return "", ""
    return parts.netloc.lower().removeprefix("www."), posixpath.dirname(parts.path.rstrip("/")).strip("/")


def _iterate_query_contexts(catalog: Catalog, incidence: Incidence) -> Iterator[_Cell]:
    graph, items = catalog.graph, catalog.items
    names: dict[int, list[Tokens]] = {}
    pairs = csr_array(incidence.query_entities + incidence.query_item_user_counts)
    for query, row in zip(list_entry_rows(pairs).tolist(), pairs.indices.tolist(), strict=True):
        words = graph.query_tokens[query]
        if row not in names:
            forms = (incidence.entities[row].name, *incidence.entities[row].aliases)
            names[row] = (
                [items[row].tokens] if row < len(items) else [tokenize(to_name_key(f)) for f in forms]
            )
        for name in names[row]:
            if len(name) < len(words) and (start := find_subsequence(name, words)) is not None:
                contexts = ("before", words[:start]), ("after", words[start + len(name) :])
                yield from ((row, context, graph.query_users[query]) for context in contexts if context[1])
                break


def _iterate_title_features(catalog: Catalog) -> Iterator[_Cell]:
    """A product's title describes it. A word shared by two media titles counts only if it is a name."""
    for row, (item, title) in enumerate(zip(catalog.items, catalog.term_sequences, strict=True)):
        words = [word for word in title if word not in LEXICON.stop_words and not has_digit(word)]
        features: list[Hashable] = [*words]
        if item.profile.has_name_titles:
            names = [name.lower() for name in _MID_SENTENCE_NAME.findall(item.text)]
            bigrams = (p for p in pairwise(words) if min(map(get_zipf_frequency, p)) < _MAX_BIGRAM_ZIPF)
            rare = (word for word in words + names if get_zipf_frequency(word) < _MAX_NAME_ZIPF)
            features = [*filter(is_distinctive, chain(rare, filter(names.__contains__, words))), *bigrams]
        yield from ((row, feature, 1.0) for feature in dict.fromkeys(features))


def _count_features(cells: Iterable[_Cell], row_count: int) -> csr_array:
    columns: dict[Hashable, int] = {}
    entries = ((row, columns.setdefault(feature, len(columns)), count) for row, feature, count in cells)
    table = np.fromiter(chain.from_iterable(entries), float).reshape(-1, 3)
    return csr_array((table[:, 2], table[:, :2].T.astype(np.int64)), shape=(row_count, len(columns)))
