"""The relevance of each keyword to a seed, from their shared, clustered and correlated targets."""

import numpy as np

from attento.apps.keywords.index import KeywordIndex, compute_keyword_key
from attento.config.keywords import KeywordConfig
from attento.nlp.capitalization import is_distinctive
from attento.nlp.languages import LEXICON
from attento.nlp.noun_phrases import find_head_index
from attento.nlp.spelling import correct_spelling
from attento.nlp.terms import Tokens, extract_content_terms, to_term, tokenize
from attento.numeric import tfidf
from attento.numeric.arrays import Array
from attento.numeric.sparse import gather_rows, get_row, sum_rows

_MIN_PAGE_COUNT = 3


class KeywordRanker:
    def __init__(self, index: KeywordIndex, config: KeywordConfig) -> None:
        self._index, self._config = index, config
        self._terms, self._vocabulary = list(index.terms), frozenset(index.terms)
        self._term_counts = np.bincount(index.postings.indices, minlength=len(index.texts))[
            : len(index.texts)
        ]
        self._intent_terms = frozenset(map(to_term, LEXICON.intent_words))

    def parse_seed(self, seed: str) -> tuple[Tokens, int | None]:
        """Return the spelling-corrected words of `seed`, and its keyword row if it is indexed."""
        tokens = tokenize(seed)
        words = self._correct_spelling(tokens)
        rows = (self._index.seed_rows.get(compute_keyword_key(phrase)) for phrase in (tokens, words))
        return words, next((row for row in rows if row is not None), None)

    def _correct_spelling(self, words: Tokens) -> Tokens:
        indexed = extract_content_terms(words) & self._vocabulary
        if indexed == extract_content_terms(words):
            return words
        # The terms that co-occur with the seed's other terms are the most probable corrections.
        rows = np.flatnonzero(self._index.postings @ (self._count_matches(indexed) >= max(len(indexed), 1)))
        words = correct_spelling(words, {self._terms[row] for row in rows.tolist()})
        return words if indexed else correct_spelling(words, self._vocabulary)

    def compute_relevance(self, words: Tokens, seed_row: int | None) -> Array:
        """Return a value for each keyword: 0 for the seed itself and for those below the threshold."""
        index, config, terms = self._index, self._config, extract_content_terms(words)
        targets, rows = self._find_targets(words) if seed_row is None else self._get_targets(seed_row)
        match_counts = self._count_matches(terms)[: len(index.texts)]
        if targets.any():
            relevance = self._compare_targets(targets / targets.max())
        else:
            # With no clicks, only term matches remain.
            relevance = np.where(match_counts >= max(len(terms), 1), config.neighbor_weight, 0.0)
        head = -1 if seed_row is None else index.head_terms[seed_row]
        if head < 0:
            head = index.terms.get(to_term(words[find_head_index(words)]), -1)
        has_same_head = (index.head_terms == head) & (head >= 0)
        is_product_seed = self._has_products(np.flatnonzero(targets))
        threshold = config.min_other_head_relevance if is_product_seed else config.min_relevance
        relevance *= relevance >= np.where(has_same_head, config.min_same_head_relevance, threshold)
        is_within_seed = (match_counts == self._term_counts) & (match_counts > 1)
        is_nested = has_same_head & ((match_counts == len(terms)) | is_within_seed)
        relevance[is_nested] = np.maximum(relevance[is_nested], config.min_relevance)
        related = gather_rows(index.related_keywords, rows)[1]
        relevance[related] = (relevance[related] + config.neighbor_weight) / (1 + config.neighbor_weight)
        relevance *= index.priors
        if seed_row is not None:
            relevance[seed_row] = 0
        return relevance

    def _compare_targets(self, seed_vector: Array) -> Array:
        """Average the cosine similarity and the fraction of each keyword's targets that the seed covers."""
        index, targets = self._index, np.flatnonzero(seed_vector)
        positions, neighbors, _ = gather_rows(index.related_targets, targets)
        propagated = np.bincount(neighbors, seed_vector[targets][positions], len(seed_vector))
        expanded = np.maximum(
            seed_vector, self._config.neighbor_weight * np.sqrt(propagated / seed_vector.sum())
        )
        covered = np.flatnonzero(expanded)
        items, pages = np.split(covered, [np.searchsorted(covered, len(index.is_product))])
        page_ratio = sum_rows(index.target_keywords, pages, expanded[pages])
        # A page also mentions unrelated things, so pages count only if they are several and the majority.
        # A keyword's pages have equal weights, so its squared norm is the inverse of their count.
        page_ratio[(page_ratio < 0.5) | (page_ratio < (_MIN_PAGE_COUNT - 0.5) * index.keyword_norms**2)] = 0
        ratio = sum_rows(index.target_keywords, items, expanded[items]) + page_ratio
        cosine = sum_rows(index.target_keywords, targets, seed_vector[targets])
        cosine = cosine / np.maximum(index.keyword_norms, 1e-9) / np.linalg.norm(seed_vector)
        return np.asarray(np.where(ratio > 0, (ratio + cosine) / 2, cosine * cosine.clip(max=0.5) * 2))

    def _get_targets(self, row: int) -> tuple[Array, Array]:
        rows = np.array([row])
        return sum_rows(self._index.keyword_targets, rows, np.ones(1)), rows

    def _find_targets(self, words: Tokens) -> tuple[Array, Array]:
        """Return the targets of the best matches for an unseen seed, and its keyword row if unambiguous."""
        index, postings, keyword_count = self._index, self._index.postings, len(self._index.texts)
        terms = sorted(extract_content_terms(words) - self._intent_terms or extract_content_terms(words))
        if (row := index.seed_rows.get(" ".join(terms))) is not None:
            return self._get_targets(row)
        term_rows = np.array([index.terms[term] for term in terms if term in index.terms], np.int64)
        idf = tfidf.to_idf(postings.indptr[term_rows + 1] - postings.indptr[term_rows], postings.shape[1], 0)
        total_idf = idf.sum() + 0.5 * np.log1p(postings.shape[1]) * (len(terms) - len(term_rows))
        coverage = sum_rows(postings, term_rows, idf) / max(total_idf, 1e-9)
        min_coverage = max(self._config.min_seed_coverage, coverage.max(initial=0) - 1e-6)
        matches = np.flatnonzero(coverage >= min_coverage)
        if not len(matches) and (row := self._find_contained_name(words)) is not None:
            return self._get_targets(row)
        rows = matches[matches < keyword_count]
        targets = sum_rows(index.keyword_targets, rows, np.ones(len(rows)))
        targets[matches[matches >= keyword_count] - keyword_count] = targets.max(initial=0) or 1
        return targets, rows if len(rows) == 1 else rows[:0]

    def _find_contained_name(self, words: Tokens) -> int | None:
        """Return the row of the longest node name that is most of `words` or has a distinctive word."""
        for length in range(min(len(words) - 1, self._config.max_keyword_words), 0, -1):
            for start in range(len(words) - length, -1, -1):
                span = words[start : start + length]
                row = self._index.seed_rows.get(compute_keyword_key(span))
                if row is None or not self._index.node_ids[row]:
                    continue
                # Among products, a brand or "repair kit" is much broader than the seed.
                is_broader = self._has_products(get_row(self._index.keyword_targets, row)[0])
                if not is_broader and (2 * length > len(words) or any(map(is_distinctive, span))):
                    return row
        return None

    def _has_products(self, targets: Array) -> bool:
        return bool(self._index.is_product[targets[targets < len(self._index.is_product)]].any())

    def _count_matches(self, terms: frozenset[str]) -> Array:
        """Return how many of `terms` each keyword and each target contains."""
        rows = np.array([self._index.terms[term] for term in terms & self._vocabulary], np.int64)
        return sum_rows(self._index.postings, rows, np.ones(len(rows)))
