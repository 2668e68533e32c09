"""Spelling correction of a query against the vocabulary of the documents and the publishable queries."""

from collections import defaultdict
from itertools import compress

import numpy as np

from attento.apps.rewriting.index import RewritingIndex
from attento.nlp.languages import get_zipf_frequency, is_plural, pluralize
from attento.nlp.spelling import find_candidates, is_possible_typo, iterate_splits
from attento.nlp.terms import Tokens, extract_content_terms, to_term
from attento.numeric.sparse import get_row
from attento.runtime.preemption import iterate_preemptibly

_MIN_TWO_EDIT_LENGTH = 7
_LETTERS_PER_EDIT = 4
_MIN_SPLIT_FREQUENCY = 20
_DICTIONARY_ZIPF_FREQUENCY, _MIN_ZIPF_GAIN = 2.1, 1.0
"""A word with this Zipf frequency is corrected only to a much more frequent word."""
_MAX_CORRECTION_COUNT = 8


class SpellingCorrector:
    def __init__(self, index: RewritingIndex) -> None:
        self._index = index
        self._words_by_initial: dict[str, list[str]] = defaultdict(list)
        for word in compress(index.terms, np.diff(index.texts.indptr).tolist()):
            if word.isalpha() and word.isascii():
                self._words_by_initial[word[0]].append(word)

    def correct_query(self, query: Tokens) -> Tokens:
        positions = [position for position, token in enumerate(query) if self._needs_correction(token)]
        # In reverse, so that a split does not shift the remaining positions.
        for position in iterate_preemptibly(reversed(positions[:_MAX_CORRECTION_COUNT])):
            query = (*query[:position], *self._correct_token(query, position), *query[position + 1 :])
        return query

    def _needs_correction(self, token: str) -> bool:
        is_latin_word = token.isascii() and token[:1].isalpha()
        return is_latin_word and is_possible_typo(token) and not self._is_in_documents(to_term(token))

    def _is_in_documents(self, term: str) -> bool:
        """Query terms do not count, since they include typos."""
        row = self._index.terms.get(term)
        return row is not None and self._index.texts.indptr[row] < self._index.texts.indptr[row + 1]

    def _get_frequency(self, term: str) -> int:
        row = self._index.terms.get(term)
        return 0 if row is None else int(self._index.document_frequencies[row])

    def _correct_token(self, query: Tokens, position: int) -> Tokens:
        """Select a split or a similar word by edit distance, then bigram context, then frequency."""
        token, zipf_frequency = query[position], get_zipf_frequency(query[position])
        is_dictionary_word = zipf_frequency >= _DICTIONARY_ZIPF_FREQUENCY
        before = to_term(query[position - 1] if position else "")
        after = to_term(query[position + 1] if position + 1 < len(query) else "")
        candidates: list[tuple[int, bool, int, Tokens]] = []
        for halves in iterate_splits(token, min_left=2):
            frequency = self._get_frequency(bigram := " ".join(map(to_term, halves)))
            if self._is_in_documents(bigram) and (
                not is_dictionary_word or frequency >= _MIN_SPLIT_FREQUENCY
            ):
                candidates.append((0, False, -frequency, halves))
        vocabulary = self._words_by_initial.get(token[0], ()) if token.isalpha() else ()
        max_distance = 2 if len(token) >= _MIN_TWO_EDIT_LENGTH else 1
        min_zipf_frequency = zipf_frequency + _MIN_ZIPF_GAIN if is_dictionary_word else 0
        for word, distance in find_candidates((token, to_term(token)), vocabulary, max_distance):
            if not distance or get_zipf_frequency(word) < min_zipf_frequency:
                continue
            has_context = self._get_frequency(f"{before} {word}") or self._get_frequency(f"{word} {after}")
            # Without bigram context, a short word is one edit from too many others.
            is_unambiguous = not is_dictionary_word and len(token) > _LETTERS_PER_EDIT * distance
            if has_context or (is_unambiguous and self._has_cooccurrence(word, query)):
                form = pluralize(word) if is_plural(token) and get_zipf_frequency(pluralize(word)) else word
                candidates.append((distance, not has_context, -self._get_frequency(word), (form,)))
        top = min(candidates, default=None)
        return top[-1] if top and -top[2] > self._get_frequency(to_term(token)) else (token,)

    def _has_cooccurrence(self, word: str, query: Tokens) -> bool:
        """Return whether a document has `word` in its title and also the other indexed terms of `query`."""
        index = self._index
        documents = get_row(index.titles, index.terms[word])[0]
        for term in filter(self._is_in_documents, extract_content_terms(query)):
            documents = np.intersect1d(documents, get_row(index.texts, index.terms[term])[0], True)
        return len(documents) > 0
