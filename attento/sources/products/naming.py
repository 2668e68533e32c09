"""Names of product types: the query's words, spelled and ordered as in the catalog."""

import math
from collections import Counter
from itertools import pairwise, takewhile

from attento.config.concepts import ConceptConfig
from attento.nlp.languages import (
    LEXICON,
    detect_language,
    get_zipf_frequency,
    is_countable,
    is_plural,
    pluralize,
)
from attento.nlp.rules.concepts import get_concept_lexicon
from attento.nlp.terms import Tokens, extract_content_terms, has_digit, to_term
from attento.sources.catalog.index import Catalog

_MAX_COMPOUND_LENGTH = 3

_Chunk = tuple[int, Tokens]
"""The offset in the title, and a modifier with its collocates."""


class ProductNamer:
    def __init__(self, catalog: Catalog, config: ConceptConfig) -> None:
        self._catalog, self._config = catalog, config
        queries = [query for query in catalog.graph.query_tokens if query]
        last_words = {query[-1] for query in queries}
        self._query_plurals = {to_term(w) for w in last_words if is_plural(w) and get_zipf_frequency(w) >= 2}
        self._query_bigrams = Counter(pair for query in queries for pair in pairwise(map(to_term, query)))

    def inflect_head(self, head: str) -> str:
        is_inflected = (head in self._query_plurals or is_countable(head)) and detect_language(
            head
        ).has_spaces
        return pluralize(head) if is_inflected else head

    def generate_name(self, words: Tokens, head: str, support: list[int]) -> Tokens:
        """`support` lists the clicked items that contain all `words`."""
        links = get_concept_lexicon().accessory_links
        link = next((index for index in range(1, len(words) - 1) if words[index] in links), len(words))
        item = min(support, key=lambda item: (len(self._catalog.words[item]), item))
        title = self._catalog.term_sequences[item]
        head_index = title.index(head)
        # "knobs for cabinet" becomes "cabinet knobs" if the title has that order.
        precedes_head = extract_content_terms(words[link:]) <= set(title[:head_index])
        if precedes_head or head not in map(to_term, words[:link]):
            link = len(words)
        modifiers = self._find_chunks(words[:link], head, item, support)
        accessories = self._find_chunks(words[link + 1 :], head, item, support)
        suffix = (words[link], *_join_chunks(sorted(accessories))) if accessories else ()
        # Titles put colors and finishes after the noun; a name has them between the brand and the rest.
        reordered = sorted(modifiers, key=lambda chunk: (chunk[0] > 0, chunk[0] < head_index, chunk[0]))
        orders = map(_join_chunks, (modifiers, reordered))
        prefix = max(orders, key=lambda order: self._score_fluency((*order, head)))
        return (*prefix, self.inflect_head(head), *suffix)

    def _find_chunks(self, words: Tokens, head: str, item: int, support: list[int]) -> list[_Chunk]:
        title, sequence = self._catalog.words[item], self._catalog.term_sequences[item]
        chunks: list[_Chunk] = []
        used_terms = {head}
        for word in words:
            if word in LEXICON.stop_words or to_term(word) in used_terms:
                continue
            if to_term(word) in sequence:
                start, end = self._find_span(sequence, to_term(word), head, words, support)
                # "saws blades" is a typo in the title; a plural that the query has too is part of a name.
                chunk = tuple(
                    to_term(token) if is_plural(token) and to_term(token) in words else token
                    for token in title[start:end]
                    if to_term(token) not in used_terms
                )
            else:
                start = next(index for index, term in enumerate(sequence) if has_digit(term))
                chunk = (next((term for term in sequence if term.startswith(f"{word} ")), word),)
            chunks.append((start, chunk))
            used_terms |= extract_content_terms(chunk)
        return chunks

    def _find_span(
        self, title: Tokens, term: str, head: str, query: Tokens, support: list[int]
    ) -> tuple[int, int]:
        def is_collocation(ngram: Tokens, extension: Tokens) -> bool:
            """Return whether `ngram` rarely occurs outside `extension`, as "stainless" without "steel"."""
            return (
                all(map(str.isalpha, extension))
                and all(self._catalog.terms[item].issuperset(extension) for item in support)
                and self._catalog.compute_collocation_ratio(ngram, extension)
                >= self._config.min_collocation_ratio
            )

        stop_words, query_terms = LEXICON.stop_words, tuple(map(to_term, query))
        offsets = [index for index, other in enumerate(title) if other == term]
        start = max((offset for offset in offsets if offset < title.index(head)), default=offsets[0])
        end = start + 1
        while len(span := title[start:end]) < _MAX_COMPOUND_LENGTH:
            if start and title[start - 1] not in stop_words and is_collocation(span, title[start - 1 : end]):
                start -= 1
            elif end < len(title) and title[end] != head and is_collocation(span, title[start : end + 1]):
                end += 1
            else:
                break
        # A name may start with a stop word: "a line".
        count = len(list(takewhile(stop_words.__contains__, query_terms)))
        if count and title[max(start - count, 0) : start + 1] == query_terms[: count + 1]:
            start -= count
        bigrams = set(pairwise(query_terms))
        # Stop words in both the query and the title are part of the name: "built in", "point of use".
        while end < len(title) and title[end] in stop_words and (title[end - 1], title[end]) in bigrams:
            end += 1
        # So is the one word that titles always have between two query words: "oil rubbed bronze".
        if end + 1 < len(title) and title[end + 1] != head and (title[end - 1], title[end + 1]) in bigrams:
            end += is_collocation(title[end - 1 : end + 1], title[end - 1 : end + 2])
        return start, end

    def _score_fluency(self, phrase: Tokens) -> float:
        bigrams = pairwise(map(to_term, phrase))
        counts = (self._catalog.bigram_counts[pair] + self._query_bigrams[pair] for pair in bigrams)
        return sum(map(math.log1p, counts))


def _join_chunks(chunks: list[_Chunk]) -> Tokens:
    return tuple(word for _, chunk in chunks for word in chunk)
