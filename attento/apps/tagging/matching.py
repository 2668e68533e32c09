"""Features that match a document's lead text with an event or a topic.

As in Duet, one classifier combines local features (which terms match, their IDF and their order) with
distributed ones (the embeddings of the texts, and of the terms that they do not share).
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from attento.apps.tagging.event_topic_index import EventTopicIndex
from attento.apps.tagging.preprocessing import Vectorizer, extract_content_terms
from attento.config.tagging import TaggingConfig
from attento.nlp.capitalization import has_informative_case, is_dictionary_word
from attento.nlp.event_attributes import STEM_LENGTH, EventAttributes
from attento.nlp.normalization import to_name_key
from attento.numeric.arrays import Array, normalize_rows_l2, select_top_k
from attento.numeric.sparse import gather_rows, get_row, select_top_k_per_row, sum_rows

_MAX_GAP_DAYS = 30
_extract_attributes = lru_cache(maxsize=1 << 14)(EventAttributes.from_title)


class StemmedText(NamedTuple):
    stems: tuple[str, ...]
    terms: dict[str, str]  # By stem, so that "evacuates" matches "evacuated".


class Lead(NamedTuple):
    """A document's title and first sentence, with the indexed articles that are most similar to it."""

    text: str
    day: int
    embedding: Array
    term_columns: Array
    articles: Array
    similarities: Array


@dataclass(frozen=True)
class FeatureExtractor:
    index: EventTopicIndex
    vectorizer: Vectorizer
    config: TaggingConfig

    def find_articles(self, texts: list[str], days: list[int], held_out: Sequence[int] = ()) -> list[Lead]:
        """`held_out`, if given, has an article to exclude for each of `texts`."""
        tfidf_rows = self.vectorizer.compute_tfidf(list(map(extract_content_terms, texts)))
        embeddings = self.vectorizer.embed_texts(texts)
        similarities = tfidf_rows @ self.index.article_postings
        if held_out:
            similarities.data *= similarities.indices != np.repeat(held_out, np.diff(similarities.indptr))
        top = select_top_k_per_row(similarities, self.config.max_candidate_articles, 1e-9)
        return [
            Lead(text, days[row], embeddings[row], get_row(tfidf_rows, row)[0], *get_row(top, row))
            for row, text in enumerate(texts)
        ]

    def compute_event_features(self, pairs: Sequence[tuple[Lead, int]]) -> Array:
        """Return a row for each lead and rank among its articles. The last two columns are date features."""
        index, rows, unshared = self.index, [], []
        for lead, rank in pairs:
            article = lead.articles[rank]
            event, text = index.article_events[article], index.articles[article]
            terms = stem_text(lead.text).terms, stem_text(text).terms
            unshared += [" ".join(a[stem] for stem in a if stem not in b) for a, b in (terms, terms[::-1])]
            coverages = [self._compute_coverage(*terms), self._compute_coverage(*terms[::-1])]
            first, second = _extract_attributes(lead.text), _extract_attributes(text)
            missing = [sum(name not in b.text for name in a.names) for a, b in permutations((first, second))]
            other_similarities = lead.similarities[index.article_events[lead.articles] != event]
            has_dates = bool(lead.day and index.days[event])
            gap_days = min(abs(lead.day - int(index.days[event])), _MAX_GAP_DAYS) if has_dates else 0
            row = [
                lead.similarities[rank],
                float(lead.embedding @ index.article_embeddings[article]),
                *sorted(coverages, reverse=True),
                compute_subsequence_ratio(text, lead.text),
                lead.similarities[rank] - other_similarities.max(initial=0),
                bool(first.numbers - second.numbers and second.numbers - first.numbers),
                bool(first.numbers & second.numbers),
                *(min(count, 3) / 3 for count in sorted(missing)),
                min(len(terms[0].keys() & terms[1].keys()), 10) / 10,
                has_dates and gap_days <= 1,
                np.log1p(gap_days) / 3,
            ]
            rows.append(row)
        embeddings = self.vectorizer.embed_texts(unshared)
        unshared_similarities = (embeddings[::2] * embeddings[1::2]).sum(axis=1)
        return np.column_stack([unshared_similarities, np.array(rows, np.float32).reshape(-1, 13)])

    def compute_topic_features(
        self, lead: Lead, entity_ids: Collection[str], held_out_event: int | None = None
    ) -> tuple[Array, Array]:
        """Return the topics of `lead.articles` and those named in `lead.text`, and their feature rows."""
        index = self.index
        events = index.article_events[lead.articles]
        weights = lead.similarities * (events != held_out_event)
        positions, voted_topics, _ = gather_rows(index.event_topics, events)
        votes = np.bincount(voted_topics, weights[positions], len(index.topic_ids)) / (weights.sum() + 0.1)
        coverages = sum_rows(index.topic_postings, lead.term_columns, np.ones(len(lead.term_columns)))
        topics = np.union1d(select_top_k(votes, 5), select_top_k(coverages * (coverages > 0.6), 5))
        sums = index.topic_sums[topics]
        if held_out_event is not None:
            is_member = np.isin(topics, get_row(index.event_topics, held_out_event)[0])
            sums = sums - is_member[:, None] * lead.embedding
        required_ids = [index.topic_entities[topic].split() for topic in topics]
        columns = [
            coverages[topics],
            normalize_rows_l2(sums) @ lead.embedding,
            votes[topics],
            [all(id_ in entity_ids for id_ in ids) for ids in required_ids],
            [bool(ids) for ids in required_ids],
            [compute_subsequence_ratio(index.topic_names[topic], lead.text) for topic in topics],
            np.log1p(np.linalg.norm(sums, axis=1)) / 4,
            np.full(len(topics), weights.max(initial=0)),
        ]
        return topics, np.column_stack(columns)

    def _compute_coverage(self, terms: dict[str, str], other_terms: dict[str, str]) -> float:
        idf = self.vectorizer.idf[[self.vectorizer.terms.get(term, -1) for term in terms.values()]]
        return float(idf @ np.array([stem in other_terms for stem in terms], bool) / (idf.sum() + 1e-9))


def score_events_untrained(features: Array) -> Array:
    """The fallback for a graph with too few articles to train on."""
    _, lexical, semantic, coverage, _, _, _, number_conflict, _, name_conflict, *_ = features.T
    scores = (lexical + semantic + coverage) / 3.2 - 0.4 * number_conflict - 0.6 * name_conflict
    return np.asarray(scores).clip(0, 1)


def score_topics_untrained(features: Array) -> Array:
    coverage, similarity, votes, has_all_entities, *_ = features.T
    return np.asarray((0.5 * coverage + 0.5 * similarity + 0.4 * votes) * has_all_entities).clip(0, 1)


@lru_cache(maxsize=1 << 14)
def stem_text(text: str) -> StemmedText:
    terms = extract_content_terms(text)
    stems = tuple(term[:STEM_LENGTH] if term.isalpha() else term for term in terms)
    return StemmedText(stems, dict(zip(stems, terms, strict=True)))


def compute_subsequence_ratio(phrase: str, text: str) -> float:
    """Return the length of the longest common subsequence of stems, as a fraction of the shorter text."""
    first, second = stem_text(phrase).stems, stem_text(text).stems
    return LCSseq.similarity(first, second) / max(min(len(first), len(second)), 1)


def has_conflict(text: str, article: str, phrase: str) -> bool:
    """Return whether only one of `text` and `article` is negated, or `text` replaces a name in `phrase`."""
    first, second = _extract_attributes(text), _extract_attributes(article)
    lacks_name = any(name not in first.text for name in _extract_names(phrase))
    adds_name = any(name not in second.text for name in _extract_names(text))
    return first.is_negated != second.is_negated or (lacks_name and adds_name and has_informative_case(text))


def _extract_names(text: str) -> frozenset[str]:
    """Return the stems of the names, without a first word that is capitalized only by position."""
    names, first_word = _extract_attributes(text).names, to_name_key(text).partition(" ")[0]
    return names - {first_word[:STEM_LENGTH]} if is_dictionary_word(first_word) else names
