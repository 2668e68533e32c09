"""The document representations that every tagger compares: terms, TF-IDF rows and embeddings."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from scipy import sparse

from attento.apps.tagging.records import DocumentInput
from attento.config.tagging import TaggingConfig
from attento.nlp.languages import LEXICON
from attento.nlp.models import TextModels
from attento.nlp.terms import extract_terms
from attento.numeric import tfidf
from attento.numeric.arrays import Array
from attento.numeric.sparse import scale_rows
from attento.runtime.executor import split_into_shards
from attento.runtime.preemption import check_preemption, iterate_preemptibly

SENTENCE_END = re.compile(r"(?<=[a-z0-9)\"”]{2}[.!?])\s+(?=[A-Z\"“])|(?<=[。！？])|\n")
_MAX_SENTENCE_LENGTH = 400
_PAIR_SHARD_SIZE = 1000


@dataclass(frozen=True, slots=True)
class Passage:
    document: DocumentInput
    title: str
    text: str
    terms: list[str]

    @classmethod
    def from_document(cls, document: DocumentInput, config: TaggingConfig) -> Self:
        title = _clean_text(document.title, config.max_title_length)
        text = _clean_text(document.text, config.max_text_length)
        return cls(document, title, text, extract_content_terms(f"{title}\n{text}"))

    @property
    def full_text(self) -> str:
        return f"{self.title}\n{self.text}"

    @property
    def lead_text(self) -> str:
        first_sentence = SENTENCE_END.split(self.text[:_MAX_SENTENCE_LENGTH], maxsplit=1)[0]
        return f"{self.title} {first_sentence}".strip()[: 2 * _MAX_SENTENCE_LENGTH]


@dataclass(frozen=True)
class Batch:
    passages: list[Passage]
    tfidf_rows: sparse.csr_array
    embeddings: Array

    def select_rows(self, rows: Sequence[int]) -> "Batch":
        return Batch([self.passages[row] for row in rows], self.tfidf_rows[rows], self.embeddings[rows])

    def compute_similarities(self, pairs: list[tuple[int, int]], profiles: sparse.csr_array) -> list[float]:
        """Return the context similarity of each pair of a document row and a row of `profiles`."""
        similarities: list[float] = []
        for shard in iterate_preemptibly(split_into_shards(pairs, _PAIR_SHARD_SIZE)):
            document_rows, profile_rows = np.array(shard).T
            similarities += (
                self.tfidf_rows[document_rows].multiply(profiles[profile_rows]).sum(axis=1).tolist()
            )
        return similarities


@dataclass(frozen=True)
class Vocabulary:
    encoder_key: Annotated[str, "language"]
    terms: Annotated[dict[str, int], "terms"]  # The last one represents all out-of-vocabulary terms.
    idf: Annotated[Array, "weights"]

    @classmethod
    def from_terms(cls, term_lists: Iterable[Sequence[str]], encoder_key: str) -> Self:
        terms, (counts,) = tfidf.build_count_matrices(term_lists)
        terms[""] = len(terms)
        counts.resize((counts.shape[0], len(terms)))
        return cls(encoder_key, terms, tfidf.compute_idf(counts) ** 1.25)


class Vectorizer:
    def __init__(self, vocabulary: Vocabulary, models: TextModels) -> None:
        self.vocabulary, self.terms, self.idf = vocabulary, vocabulary.terms, vocabulary.idf
        self._models = models

    def compute_tfidf(self, term_lists: Sequence[Sequence[str]]) -> sparse.csr_array:
        """Return L2-normalized rows. Out-of-vocabulary terms count toward the norm, with the highest IDF."""
        weights = tfidf.count_terms(term_lists, self.terms)
        weights.data = (1 + np.log(weights.data)) * self.idf[weights.indices]
        check_preemption()
        unknown_counts = np.fromiter(map(len, map(set, term_lists)), int) - np.diff(weights.indptr)
        squared_norms = weights.multiply(weights).sum(axis=1) + unknown_counts * self.idf[-1:].sum() ** 2
        return scale_rows(weights, 1 / np.sqrt(squared_norms + 1e-9))

    def embed_texts(self, texts: Sequence[str]) -> Array:
        return self._models.embed_words(texts, self.vocabulary.encoder_key)

    def build_batch(self, passages: list[Passage]) -> Batch:
        tfidf_rows = self.compute_tfidf([passage.terms for passage in passages])
        check_preemption()
        return Batch(passages, tfidf_rows, self.embed_texts([passage.full_text for passage in passages]))


def extract_content_terms(text: str) -> list[str]:
    return [term for term in extract_terms(text) if term not in LEXICON.stop_words]


def _clean_text(text: str | None, max_length: int) -> str:
    """JSON can carry a lone surrogate, which no tokenizer accepts."""
    return (text or "")[:max_length].encode(errors="replace").decode().strip()
