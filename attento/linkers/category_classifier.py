"""Zero-shot category classification, for logs in which no document has a category."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from attento.miners.categories import CategoryPath, CategoryTree
from attento.nlp.languages import LEXICON
from attento.nlp.models import TextModels
from attento.nlp.rules.concepts import compile_patterns, get_concept_lexicon
from attento.nlp.tokenization import split_words
from attento.numeric.arrays import normalize_rows_l2
from attento.numeric.sparse import normalize_rows_l1
from attento.ontology.records import Document

_MIN_SIMILARITY = 0.25
_MIN_MARGIN = 0.06
_MIN_SUBCATEGORY_SIMILARITY = 0.4
_VOTE_WEIGHT = 0.2
_MAX_NEIGHBORS = 15
_MAX_REFERENCES = 10_000
_BATCH_SIZE = 2_000


def classify_by_embedding(
    documents: Sequence[Document], tree: CategoryTree, models: TextModels
) -> list[tuple[CategoryPath, float]]:
    """Return each document's category, or () unless one root leads by `_MIN_MARGIN`, and its similarity.

    Each document is averaged with its nearest neighbors, which reduces the influence of proper names.
    """
    texts = [f"{document.title} {document.text or ''}".strip() for document in documents]
    votes = _count_word_votes(texts, tree, models)
    labels = [tree.format_path(path).replace(" >", ":") for path in tree.paths]
    vectors, categories = np.split(models.encode_sentences(texts + labels), [len(texts)])
    roots = np.unique([path[0] for path in tree.paths], return_inverse=True)[1]
    references = np.arange(0, len(texts), len(texts) // _MAX_REFERENCES + 1)
    count = min(_MAX_NEIGHBORS, len(texts) // 100 + 1)

    predictions = []
    for start in range(0, len(texts), _BATCH_SIZE):
        rows = slice(start, start + _BATCH_SIZE)
        distances = -(vectors[rows] @ vectors[references].T)
        neighbors = references[np.argpartition(distances, count - 1)[:, :count]]
        similarities = normalize_rows_l2(vectors[rows] + 2 * vectors[neighbors].mean(axis=1)) @ categories.T
        smoothed_votes = votes[rows] + 2 * sum(votes[column] for column in neighbors.T) / count
        for row, scores in enumerate(similarities + _VOTE_WEIGHT * smoothed_votes.toarray()):
            top = int(scores.argmax())
            margin = scores[top] - scores[roots != roots[top]].max(initial=0)
            similarity = round(float(similarities[row, top]), 2)
            path = tree.paths[top] if similarity >= _MIN_SIMILARITY and margin >= _MIN_MARGIN else ()
            predictions.append((path if similarity >= _MIN_SUBCATEGORY_SIMILARITY else path[:1], similarity))
    return predictions


def _count_word_votes(texts: list[str], tree: CategoryTree, models: TextModels) -> sparse.csr_array:
    """Return documents by categories: the fraction of a document's words that are most similar to each."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    # The empty word prevents an empty vocabulary, and has no vote.
    words = [
        ["", *(w for w in split_words(text) if w.isalpha() and w not in LEXICON.stop_words)] for text in texts
    ]
    vectorizer = TfidfVectorizer(analyzer=list, sublinear_tf=True, dtype=np.float32)
    weights = sparse.csr_array(vectorizer.fit_transform(words))
    encoder_key = models.select_encoder(texts)
    word_vectors = models.embed_words(vectorizer.get_feature_names_out().tolist(), encoder_key)
    # The similarity to "Law and crime" is the maximum over its two conjuncts.
    conjunction = compile_patterns(get_concept_lexicon().conjunction_patterns)
    conjuncts = [conjunction.split(tree.names[path]) for path in tree.paths]
    offsets = np.cumsum([0, *map(len, conjuncts[:-1])])
    name_vectors = models.embed_words([part for parts in conjuncts for part in parts], encoder_key)
    blocks = []
    for start in range(0, len(word_vectors), _BATCH_SIZE):
        batch = word_vectors[start : start + _BATCH_SIZE]
        scores = np.maximum.reduceat(batch @ name_vectors.T, offsets, axis=1)
        is_top = scores >= scores.max(axis=1, keepdims=True) - 0.05
        blocks.append(sparse.csr_array(scores * is_top * (scores > 0)))
    return normalize_rows_l1(weights @ sparse.vstack(blocks, format="csr"))
