"""The inverted index of a catalog's titles, with their head nouns and collocations."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np

from attento.corpus.click_graph import ClickGraph
from attento.nlp.languages import LEXICON, detect_language
from attento.nlp.noun_phrases import find_head_index, iterate_product_phrases, segment_product_tokens
from attento.nlp.spelling import correct_spelling
from attento.nlp.terms import (
    Tokens,
    extract_content_terms,
    extract_leading_amounts,
    find_subsequence,
    has_digit,
    to_term,
)
from attento.nlp.tokenization import split_words
from attento.numeric.sparse import RowReader, build_indicator_matrix
from attento.sources.catalog.items import Item

_MIN_COLLOCATION_COUNT = 5
_MIN_HEAD_RATIO = 0.08
_MIN_ALTERNATIVE_HEAD_RATIO = 0.4
_NO_TERMS = frozenset[str]()


class Catalog:
    """Items are identified by their index in `items`."""

    def __init__(self, items: list[Item], graph: ClickGraph) -> None:
        self.items, self.graph = items, graph
        self.item_by_document = {row: index for index, item in enumerate(items) for row in item.documents}
        self.query_item_user_counts = user_counts = graph.user_counts @ build_indicator_matrix(
            self.item_by_document.items(), (len(graph.doc_ids), len(items))
        )
        user_counts.sort_indices()
        self.queries_with_clicks: list[int] = np.flatnonzero(np.diff(user_counts.indptr)).tolist()
        self._clicked_items = RowReader(user_counts)
        self._corrected_tokens: list[Tokens | None] = [None] * len(graph.queries)
        self._pairs_to_join, self._split_offsets = _find_compounds(items)
        self.words = [self.normalize_compounds(item.tokens) for item in items]
        self.term_sequences = [tuple(map(to_term, title)) for title in self.words]
        self.terms = list(map(_extract_index_terms, items, self.term_sequences))
        self.postings = _build_postings(self.terms)
        # The head ratios of the first pass let the second correct the titles with an improbable head.
        initial_heads = list(map(self._find_initial_heads, items))
        self.items_by_head = _build_postings(heads for heads, _ in initial_heads)
        self.heads = [
            self._correct_heads(item, *pair) for item, pair in zip(items, initial_heads, strict=True)
        ]
        self.items_by_head = _build_postings(self.heads)
        self._ngram_counts: dict[Tokens, int] = {}
        self.bigram_counts = Counter(pair for terms in self.term_sequences for pair in set(pairwise(terms)))

    def normalize_compounds(self, phrase: Tokens) -> Tokens:
        """Spell each compound as most titles do: "floodlight" or "flood light"."""
        words: list[str] = []
        for word in segment_product_tokens(phrase, self._query_heads):
            if words and (words[-1], to_term(word)) in self._pairs_to_join:
                words[-1] += word
            elif offset := self._split_offsets.get(to_term(word)):
                words += (word[:offset], word[offset:])
            else:
                words.append(word)
        return phrase if tuple(words) == phrase else tuple(words)

    def get_clicked_items(self, query: int) -> dict[int, int]:
        """Return the user count of each item that was clicked for `query`."""
        return self._clicked_items[query]

    def get_corrected_tokens(self, query: int) -> Tokens:
        """Return the tokens of `query`, spelled as in the titles of its clicked items."""
        if (tokens := self._corrected_tokens[query]) is None:
            vocabulary = self.collect_vocabulary(self.get_clicked_items(query))
            tokens = correct_spelling(self.graph.query_tokens[query], vocabulary)
            self._corrected_tokens[query] = tokens
        return tokens

    def collect_vocabulary(self, items: Iterable[int]) -> frozenset[str]:
        return frozenset().union(*map(self.terms.__getitem__, items))

    def find_items(self, terms: Iterable[str], head: str | None = None) -> set[int]:
        """Return the items whose titles contain all `terms` and have the head noun `head`, if given."""
        postings = [self.postings.get(term, set()) for term in terms]
        if head:
            postings.append(self.items_by_head.get(head, set()))
        postings.sort(key=len)
        return postings[0].intersection(*postings[1:]) if postings else set()

    def find_ngram(self, ngram: Tokens, item: int) -> int | None:
        return find_subsequence(ngram, self.term_sequences[item])

    def compute_head_ratio(self, term: str) -> float:
        return len(self.items_by_head.get(term, ())) / max(len(self.postings.get(term, ())), 1)

    def compute_collocation_ratio(self, ngram: Tokens, extension: Tokens) -> float:
        """Return the fraction of the titles with `ngram` in which it is part of `extension`."""
        count = self._count_titles(extension)
        return count / self._count_titles(ngram) if count >= _MIN_COLLOCATION_COUNT else 0.0

    def _count_titles(self, ngram: Tokens) -> int:
        if len(ngram) < 3:
            return self.bigram_counts[ngram[0], ngram[1]] if len(ngram) == 2 else len(self.postings[ngram[0]])
        if ngram not in self._ngram_counts:
            items = self.find_items(ngram)
            self._ngram_counts[ngram] = sum(self.find_ngram(ngram, item) is not None for item in items)
        return self._ngram_counts[ngram]

    @cached_property
    def text_terms(self) -> list[frozenset[str]]:
        """The terms of each media item's text, such as a film's plot."""
        texts = (item.text if item.profile.has_name_titles else "" for item in self.items)
        return [extract_content_terms(tuple(split_words(text))) if text else _NO_TERMS for text in texts]

    @cached_property
    def text_postings(self) -> dict[str, set[int]]:
        return _build_postings(self.text_terms)

    @cached_property
    def _query_heads(self) -> set[str]:
        """The head words of several queries, which are nouns regardless of their part-of-speech tag."""
        queries = filter(None, map(segment_product_tokens, self.graph.query_tokens))
        return {word for word, count in Counter(q[find_head_index(q)] for q in queries).items() if count > 1}

    def _find_initial_heads(self, item: Item) -> tuple[Tokens, Tokens]:
        """Return the heads of `item`, and the suffix of its first noun phrase if they come from that."""
        if not item.profile.has_descriptive_titles:
            return (), ()
        if (rules := detect_language(item.name).concept_rules).has_unordered_titles:
            return rules.find_title_heads(self.normalize_compounds(item.tokens), self._query_heads), ()
        suffix = self._extract_suffix(next(iterate_product_phrases(item.name)))
        return _select_heads(suffix), suffix

    def _correct_heads(self, item: Item, heads: Tokens, suffix: Tokens) -> Tokens:
        if not suffix or self.compute_head_ratio(heads[-1]) >= _MIN_HEAD_RATIO:
            return heads
        # A trailing modifier ("Wall Oven Self-Cleaning"), or an inserted one ("8 in. Cut with Handle File").
        alternatives = map(self._extract_suffix, iterate_product_phrases(item.name))
        for other in (suffix[:-1], suffix[:-2], *alternatives):
            if other and self.compute_head_ratio(other[-1]) >= _MIN_ALTERNATIVE_HEAD_RATIO:
                return _select_heads(other)
        return heads

    def _extract_suffix(self, phrase: Tokens) -> Tokens:
        return tuple(map(to_term, self.normalize_compounds(phrase[-4:])))


def _select_heads(suffix: Tokens) -> Tokens:
    return suffix[-2:] if suffix and suffix[-1] in LEXICON.collective_nouns else suffix[-1:]


def _build_postings(terms_by_item: Iterable[Iterable[str]]) -> dict[str, set[int]]:
    postings: dict[str, set[int]] = defaultdict(set)
    for item, terms in enumerate(terms_by_item):
        for term in terms:
            postings[term].add(item)
    return postings


def _find_compounds(items: list[Item]) -> tuple[set[tuple[str, str]], dict[str, int]]:
    """Return the word pairs to join, and the words to split with the offset of the split."""
    unigrams = Counter(to_term(word) for item in items for word in item.tokens)
    bigrams = Counter((first, to_term(second)) for item in items for first, second in pairwise(item.tokens))
    pairs_to_join, split_offsets = set(), {}
    for (first, second), count in sorted(bigrams.items(), key=lambda entry: (entry[1], entry[0])):
        word = first + second
        if word in unigrams and word.isascii() and word.isalpha() and min(len(first), len(second)) > 2:
            if unigrams[word] > count:
                pairs_to_join.add((first, second))
            else:
                split_offsets[word] = len(first)
    return pairs_to_join, split_offsets


def _extract_index_terms(item: Item, sequence: Tokens) -> frozenset[str]:
    """Return the terms of a title, and the shorter forms in which users type its measures."""
    terms = set(sequence)
    for measure in filter(has_digit, sequence):
        if " " in measure:
            terms.add(measure.split()[0])
        elif measure[0].isdigit() and "x" in measure:
            terms.add("x".join(measure.split("x")[:2]))
            terms |= extract_leading_amounts(item.name)
    return frozenset(terms)
