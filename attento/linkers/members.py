"""The catalog items that belong to each concept, by clicks and by text."""

import random
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from attento.config.concepts import ConceptConfig
from attento.corpus.tables import Corpus
from attento.linkers.category_filter import CategoryFilter
from attento.linkers.member_classifier import predict_membership
from attento.miners.nodes import select_publishable_queries
from attento.nlp.languages import LEXICON
from attento.nlp.models import TextModels
from attento.nlp.terms import Tokens, to_term
from attento.numeric.arrays import Array, Vectors, normalize_rows_l2
from attento.numeric.sparse import RowReader, build_indicator_matrix
from attento.ontology.records import Edge, EdgeType, Evidence
from attento.sources.catalog.index import Catalog
from attento.sources.catalog.navigational_queries import NavigationalQuery
from attento.sources.concepts import Concept, ConceptKey

_MAX_TEXT_MATCH_RATIO = 0.01
_SMALL_MATCH_COUNT = 20
_FEATURE_COUNT = 6
_MAX_POSITIVE_SAMPLES = 100_000


class Membership(NamedTuple):
    score: float
    method: str
    queries: tuple[int, ...]
    """The concept's queries that led to the item."""


_Clicks = dict[int, list[int]]
"""By item, the queries of one concept that led to it."""


def find_members(
    concepts: list[Concept],
    corpus: Corpus,
    catalog: Catalog,
    navigational_queries: Mapping[int, NavigationalQuery],
    models: TextModels,
    config: ConceptConfig,
) -> list[dict[int, Membership]]:
    """Generate candidates from titles and clicks, and keep those that the classifier accepts."""
    clicks = _collect_clicks(concepts, catalog, navigational_queries)
    members = [
        {
            item: Membership(0.95, "shared title", tuple(clicked.get(item, ())))
            for item in concept.franchise_items
        }
        for concept, clicked in zip(concepts, clicks, strict=True)
    ]
    indexes_by_profile = defaultdict(list)
    for index, concept in enumerate(concepts):
        if concept.profile.is_catalog and not concept.franchise_title:
            indexes_by_profile[concept.profile].append(index)
    builder = _SampleBuilder(catalog, CategoryFilter(corpus, catalog), models)
    for indexes in indexes_by_profile.values():
        # With so few features, a sample of a large log's concepts is sufficient for training.
        training = set(indexes[:: sum(len(clicks[index]) for index in indexes) // _MAX_POSITIVE_SAMPLES + 1])
        sample_rows, candidate_rows = [], []
        labels: list[bool] = []
        pairs: list[tuple[int, int]] = []
        for index in indexes:
            concept, clicked = concepts[index], clicks[index]
            positives = sorted(clicked) if index in training else []
            negatives = builder.sample_negatives(concept, clicked) if positives else []
            candidates = builder.generate_candidates(concept, clicked)
            rows = builder.extract_features(concept, clicked, positives + negatives + candidates)
            sample_rows.append(rows[: len(positives) + len(negatives)])
            labels += [True] * len(positives) + [False] * len(negatives)
            candidate_rows.append(rows[len(positives) + len(negatives) :])
            pairs += ((index, item) for item in candidates)
        scores = predict_membership(np.vstack(sample_rows), labels, np.vstack(candidate_rows))
        for (index, item), score in zip(pairs, scores.tolist(), strict=True):
            queries = tuple(clicks[index].get(item, ()))
            if score >= _get_min_probability(concepts[index], bool(queries), config):
                members[index][item] = Membership(score, "clicks and text" if queries else "text", queries)
    return members


def link_members(concept_id: str, members: Mapping[int, Membership], catalog: Catalog) -> list[Edge]:
    graph, edges = catalog.graph, []
    for item, (score, method, queries) in members.items():
        examples = tuple(graph.queries[query] for query in select_publishable_queries(queries, graph)[:3])
        evidence = Evidence(method, examples or (catalog.items[item].name,))
        edges.append(Edge(catalog.items[item].id, EdgeType.IS_A, concept_id, score, str(evidence)))
    return edges


def _get_min_probability(concept: Concept, is_clicked: bool, config: ConceptConfig) -> float:
    if concept.profile.has_name_titles and not is_clicked:
        return config.min_mentioned_member_probability
    # Without modifiers, the head noun of a title is sufficient evidence.
    return config.min_member_probability if concept.key.modifiers else 0.0


def _collect_clicks(
    concepts: list[Concept], catalog: Catalog, navigational_queries: Mapping[int, NavigationalQuery]
) -> list[_Clicks]:
    """An item that the user's next query identifies also counts as clicked."""
    user_counts = catalog.query_item_user_counts
    cells = ((query, match.item) for query, match in navigational_queries.items())
    follow_up_counts = catalog.graph.follow_ups @ build_indicator_matrix(cells, user_counts.shape)
    items = RowReader(user_counts + follow_up_counts)
    clicks: list[_Clicks] = [{} for _ in concepts]
    for concept, clicked in zip(concepts, clicks, strict=True):
        for query in concept.queries if concept.profile.is_catalog else ():
            for item in items[query]:
                clicked.setdefault(item, []).append(query)
    return clicks


def _has_negated_modifier(title: Tokens, key: ConceptKey) -> bool:
    negations = LEXICON.negating_words.intersection(title).difference(key.modifiers)
    return bool(negations) and any(a in negations and b in key.modifiers for a, b in pairwise(title))


class _SampleBuilder:
    def __init__(self, catalog: Catalog, category_filter: CategoryFilter, models: TextModels) -> None:
        self._catalog, self._category_filter, self._models = catalog, category_filter, models

    def generate_candidates(self, concept: Concept, clicked: _Clicks) -> list[int]:
        catalog, key = self._catalog, concept.key
        if concept.profile.has_descriptive_titles:
            items = catalog.find_items(key.terms, key.head)
            positives = items & clicked.keys()
            items = self._category_filter.filter_by_clicked_categories(items, positives, key.head)
            items = {item for item in items if not _has_negated_modifier(catalog.term_sequences[item], key)}
            suffix = tuple(map(to_term, concept.phrase[-2:]))
            contiguous = {item for item in items if catalog.find_ngram(suffix, item) is not None}
            # If all clicked titles contain "french door", one with "French Vanilla Door" is no member.
            positives = items & clicked.keys()
            return sorted(contiguous if len(positives) > 1 and positives <= contiguous else items)
        subject = key.terms - {key.head}
        postings = [catalog.text_postings.get(term, set()) for term in subject]
        items = set.intersection(*postings) if postings else set()
        # Terms that many texts contain, or that the clicked texts lack, do not indicate a genre.
        is_frequent = len(items) > max(_MAX_TEXT_MATCH_RATIO * len(catalog.items), _SMALL_MATCH_COUNT)
        if is_frequent or 2 * len(items & clicked.keys()) < len(clicked):
            items &= clicked.keys()
        # A title that repeats the query was clicked for its words only: "Scary Movie" for "scary movies".
        return sorted(items | {item for item in clicked if subject.isdisjoint(catalog.terms[item])})

    def sample_negatives(self, concept: Concept, clicked: _Clicks) -> list[int]:
        """For each positive, sample one item with a term of `concept` and one from the whole catalog."""
        rng = random.Random(concept.id)
        postings = [items for term in sorted(concept.key.terms) if (items := self._sorted_postings.get(term))]
        negatives = {rng.choice(rng.choice(postings)) for _ in (clicked if postings else ())}
        negatives |= {rng.randrange(len(self._catalog.items)) for _ in clicked}
        return sorted(negatives - clicked.keys())

    def extract_features(self, concept: Concept, clicked: _Clicks, items: list[int]) -> Array:
        catalog, key, vectors = self._catalog, concept.key, self._item_vectors[items]
        terms = key.terms - {key.head} if concept.profile.has_name_titles else key.terms
        subject = " ".join(word for word in concept.phrase if to_term(word) in terms)
        # An item is compared with the other clicked items, never with itself.
        is_clicked = np.array([item in clicked for item in items], np.float32)[:, None]
        centroids = normalize_rows_l2(self._item_vectors[sorted(clicked)].sum(axis=0) - is_clicked * vectors)
        name_similarities = vectors @ self._models.embed_words([subject], self._encoder_key)[0]
        peer_similarities = (vectors * centroids).sum(axis=1) if len(clicked) > 1 else name_similarities
        suffix = tuple(map(to_term, concept.phrase[-2:]))
        rows = [
            [
                len(terms & catalog.terms[item]) / max(len(terms), 1),
                len(terms & catalog.text_terms[item]) / max(len(terms), 1),
                key.head in catalog.heads[item],
                catalog.find_ngram(suffix, item) is not None,
                3 * to_name,
                3 * to_peers,
            ]
            for item, to_name, to_peers in zip(
                items, name_similarities.tolist(), peer_similarities.tolist(), strict=True
            )
        ]
        return np.array(rows, np.float64).reshape(-1, _FEATURE_COUNT)

    @cached_property
    def _sorted_postings(self) -> dict[str, list[int]]:
        return {term: sorted(items) for term, items in self._catalog.postings.items()}

    @cached_property
    def _encoder_key(self) -> str:
        return self._models.select_encoder([item.name for item in self._catalog.items])

    @cached_property
    def _item_vectors(self) -> Vectors:
        items = self._catalog.items
        texts = [item.text if item.text and item.profile.has_name_titles else item.name for item in items]
        return self._models.embed_words(texts, self._encoder_key)
