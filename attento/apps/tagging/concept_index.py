"""The concept index: each concept's terms, and the terms and embeddings of its documents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Annotated, Self

import numpy as np
from scipy import sparse

from attento.apps.tagging.index_inputs import IndexInputs
from attento.apps.tagging.preprocessing import extract_content_terms
from attento.apps.tagging.surface_forms import SurfaceForms
from attento.nlp.languages import LEXICON, singularize
from attento.nlp.noun_phrases import find_head_index, segment_product_tokens
from attento.nlp.terms import to_term, tokenize
from attento.numeric import tfidf
from attento.numeric.arrays import Array, normalize_rows_l2
from attento.numeric.sparse import build_indicator_matrix, get_row
from attento.ontology.records import Kind, Node

_MIN_BACKGROUND_SIZE, _MAX_BACKGROUND_SIZE = 200, 3000
_MIN_DEVIATION, _DEFAULT_DEVIATION = 0.05, 0.09
_SHARD_SIZE = 5_000
_OUTLIER_PERCENTILE = 3
_MIN_INFERABLE_Z_SCORE = 0.8
_LINK_WORDS = LEXICON.stop_words | {"based", "set", "starring"}


@dataclass(frozen=True)
class ScaledEmbeddings:
    """Embeddings, with the mean and standard deviation of their similarity to the stored documents."""

    vectors: Annotated[Array, "vectors"]
    means: Annotated[Array, "usual"]
    deviations: Annotated[Array, "spread"]

    @classmethod
    def from_background(cls, vectors: Array, background: Array) -> Self:
        if len(background) < _MIN_BACKGROUND_SIZE:  # A concept's documents would dominate the statistics.
            medians = np.median(vectors @ background.T, axis=1) if len(background) else np.zeros(len(vectors))
            return cls(vectors, medians, np.full(len(vectors), _DEFAULT_DEVIATION))
        mean = background.mean(axis=0)
        centered = background - mean
        variances = ((vectors @ (centered.T @ centered / len(background))) * vectors).sum(axis=1)
        return cls(vectors, vectors @ mean, np.sqrt(np.maximum(variances, _MIN_DEVIATION**2)))

    def compute_z_scores(self, embeddings: Array, rows: Array | slice) -> Array:
        return np.asarray((embeddings @ self.vectors[rows].T - self.means[rows]) / self.deviations[rows])


@dataclass(frozen=True)
class ConceptIndex:
    ids: Annotated[dict[str, int], "ids"]  # Descriptive concepts, then product types, then franchises.
    profiles: Annotated[sparse.csr_array, "profiles"]
    broad_ids: Annotated[Sequence[str], "broad"]  # Concepts of many documents, such as "countries" in news.
    forms: Annotated[SurfaceForms, "forms"]
    product_terms: Annotated[Sequence[str], "products"]  # By product type: tab-separated, head last.
    descriptive_count: Annotated[int, "described"]

    inferable_rows: Annotated[Array, "inferable"]
    """The descriptive concepts whose members' texts imply their terms. The fields below describe these."""
    required_terms: Annotated[sparse.csr_array, "needs"]  # What a document must contain or imply.
    postings: Annotated[sparse.csr_array, "filed"]  # Terms by concepts, each under its rarest term only.
    terms: Annotated[dict[str, int], "words"]  # By descending number of concepts.
    term_embeddings: Annotated[ScaledEmbeddings, "word_meanings"]
    member_centroids: Annotated[ScaledEmbeddings, "member_meanings"]
    is_media: Annotated[Array, "of_works"]
    media_centroid: Annotated[Array, "work_meaning"]
    min_media_similarity: Annotated[float, "least_work_likeness"]  # With less, a document is no media item.


def build_concept_index(inputs: IndexInputs) -> ConceptIndex:
    config, vectorizer, embeddings = inputs.config, inputs.vectorizer, inputs.batch.embeddings
    concepts = inputs.list_nodes(Kind.CONCEPT)
    franchises = list(filter(inputs.is_franchise, concepts))
    products = list(filter(inputs.is_product, concepts))
    descriptive = [node for node in concepts if not (inputs.is_franchise(node) or inputs.is_product(node))]
    concepts = descriptive + products + franchises
    documents = inputs.sample_documents(descriptive)

    background = embeddings[:: len(embeddings) // _MAX_BACKGROUND_SIZE + 1]
    terms_by_row = _find_inferable_concepts(descriptive, documents, background, inputs)
    rows = list(terms_by_row)
    counts = Counter(chain.from_iterable(terms_by_row.values()))
    ranked_terms = sorted(counts, key=lambda term: (-counts[term], term))
    terms = {term: column for column, term in enumerate(ranked_terms)}
    required_terms = tfidf.count_terms(terms_by_row.values(), terms)
    rarest_terms = required_terms.indices[required_terms.indptr[1:] - 1].tolist()
    members = documents[rows]
    centroids = normalize_rows_l2(members @ embeddings)
    name_embeddings = vectorizer.embed_texts(list(map(" ".join, terms_by_row.values())))
    centroids = normalize_rows_l2(centroids + name_embeddings / np.sqrt(members.sum(axis=1))[:, None])

    media = embeddings[[profile.has_name_titles for profile in inputs.source_profiles]]
    centroid = normalize_rows_l2(media.sum(axis=0))
    # In a small catalog each item shifts the centroid, and so is closer to it than a new item can be.
    min_similarity = np.percentile([1, *media @ centroid], _OUTLIER_PERCENTILE) - 1 / np.sqrt(len(media) + 1)
    form_lists = map(list_concept_forms, descriptive + products)
    broad_size = max(config.broad_concept_ratio * len(embeddings), config.broad_concept_documents)

    def add_name_terms(nodes: list[Node], weights: sparse.csr_array) -> sparse.csr_array:
        return weights + 0.3 * vectorizer.compute_tfidf([extract_content_terms(node.name) for node in nodes])

    return ConceptIndex(
        ids={node.id: row for row, node in enumerate(concepts)},
        profiles=inputs.build_term_profiles(concepts, _SHARD_SIZE, add_name_terms),
        broad_ids=[node.id for node in concepts if len(inputs.document_rows.get(node.id, ())) > broad_size],
        forms=SurfaceForms.from_pairs(
            [(form, row) for row, forms in enumerate(form_lists) for form in forms]
        ),
        product_terms=["\t".join(_list_product_terms(node)) for node in products],
        descriptive_count=len(descriptive),
        inferable_rows=np.array(rows, np.int32),
        required_terms=required_terms,
        postings=build_indicator_matrix(zip(rarest_terms, count()), (len(terms), len(rows))),
        terms=terms,
        term_embeddings=ScaledEmbeddings.from_background(vectorizer.embed_texts(ranked_terms), background),
        member_centroids=ScaledEmbeddings.from_background(centroids, background),
        is_media=np.array([inputs.is_media(descriptive[row]) for row in rows], bool),
        media_centroid=centroid,
        min_media_similarity=float(min_similarity),
    )


def _find_inferable_concepts(
    concepts: list[Node], documents: sparse.csr_array, background: Array, inputs: IndexInputs
) -> dict[int, list[str]]:
    """Return the required terms of each inferable row of `concepts`."""
    terms_by_row = {}
    for row in np.flatnonzero(np.diff(documents.indptr)).tolist():
        is_media, words = inputs.is_media(concepts[row]), tokenize(concepts[row].name)
        head = find_head_index(words) if is_media else None  # A plot summary need not contain "movie".
        terms = [to_term(word) for i, word in enumerate(words) if i != head and word not in _LINK_WORDS]
        # A single noun in a page, such as "region", is not evidence that the page is about one.
        if len(set(terms)) > (not is_media):
            terms_by_row[row] = terms
    columns = tfidf.build_vocabulary(terms_by_row.values())
    targets = ScaledEmbeddings.from_background(inputs.vectorizer.embed_texts(list(columns)), background)

    def is_implied(row: int) -> bool:
        mean = inputs.batch.embeddings[get_row(documents, row)[0]].mean(axis=0)
        z_scores = targets.compute_z_scores(mean, np.array([columns[term] for term in terms_by_row[row]]))
        return bool(z_scores.min() >= _MIN_INFERABLE_Z_SCORE)

    return {row: terms for row, terms in terms_by_row.items() if is_implied(row)}


def list_concept_forms(concept: Node) -> list[str]:
    *modifiers, head = concept.name.split() or [""]
    forms = [concept.name, " ".join([*modifiers, singularize(head)])]
    return list(dict.fromkeys(forms + [alias for alias in concept.aliases if alias not in concept.spellings]))


def _list_product_terms(concept: Node) -> list[str]:
    """Terms after "with" or "for" are prefixed with that preposition."""
    words = segment_product_tokens(tokenize(concept.name))
    end = next((index for index in range(1, len(words) - 1) if words[index] in ("with", "for")), len(words))
    tail = [f"{words[end]} {to_term(word)}" for word in words[end + 1 :] if word not in LEXICON.stop_words]
    return tail + [to_term(word) for word in words[:end] if word not in LEXICON.stop_words]
