"""Concept validation in product catalogs."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from attento.nlp.languages import LEXICON, get_default_language
from attento.nlp.noun_phrases import find_head_index
from attento.nlp.rules.concepts import get_concept_lexicon
from attento.nlp.spelling import correct_spelling
from attento.nlp.terms import Tokens, extract_content_terms, has_digit, to_term
from attento.sources.products.naming import ProductNamer
from attento.sources.products.synonyms import find_catalog_synonyms
from attento.sources.validator import ConceptValidator

_MIN_AGREEMENT_RATIO = 0.75
_MAX_UNATTESTED_BIGRAMS = 2
_SMALL_ITEM_COUNT = 4
_LARGE_ITEM_COUNT = 10


class ProductConceptValidator(ConceptValidator):
    """A phrase is a product type if the titles clicked for it contain its words and have its head noun."""

    def __post_init__(self) -> None:
        self._synonyms = find_catalog_synonyms(self.catalog, self.models)
        self._namer = ProductNamer(self.catalog, self.config)
        self._independence_cache: dict[Tokens, bool] = {}

    def find_synonym(self, word: str, concept_terms: frozenset[str]) -> str | None:
        return None if to_term(word) in concept_terms else self._synonyms.get(to_term(word))

    def can_have_concept(self, query: int) -> bool:
        clicked = self.catalog.get_clicked_items(query)
        if len(clicked) < (min_support := _compute_min_support(clicked)):
            return False
        heads = Counter(head for item in clicked for head in set(self.catalog.heads[item]))
        return max(heads.values(), default=0) >= min_support

    def should_run_model(self, query: int, documents: Sequence[int]) -> bool:
        return len(documents) > 1

    def generate_candidates(self, query: int) -> Iterator[Tokens]:
        words = self.catalog.get_corrected_tokens(query)
        return filter(self._is_independent, (words[start:] for start in range(1, len(words) - 1)))

    def is_concept_phrase(self, phrase: Tokens) -> bool:
        head = to_term(phrase[find_head_index(phrase)])
        return self._is_product_type(head, is_unmodified=len(phrase) == 1) and self._is_independent(phrase)

    def validate_phrase(self, phrase: Tokens, query: int, titles: Sequence[Tokens]) -> Tokens:
        catalog, lexicon = self.catalog, get_default_language().lexicon
        clicked = catalog.get_clicked_items(query)
        vocabulary = catalog.collect_vocabulary(clicked)
        words = catalog.normalize_compounds(correct_spelling(phrase, vocabulary))
        words = tuple(self.find_synonym(word, vocabulary) or word for word in words)
        words = tuple(
            word for word in words if word not in lexicon.intent_words or to_term(word) in vocabulary
        )
        terms = extract_content_terms(words)
        is_exclusion = not get_concept_lexicon().exclusion_links.isdisjoint(words)
        if is_exclusion or not 0 < len(terms) <= self.config.max_phrase_length:
            return ()
        matches = [item for item in sorted(clicked) if terms <= catalog.terms[item]]
        head = self._select_head(words, terms, matches)
        support = [item for item in matches if head in catalog.heads[item]]
        min_support = 1 if phrase == catalog.graph.query_tokens[query] else _compute_min_support(clicked)
        if len(support) < min_support or not self._is_product_type(head, is_unmodified=terms <= {head}):
            return ()
        min_count = self.config.min_member_count
        if len(support) < min_count and len(catalog.find_items(terms, head)) < min_count:
            return ()
        sequences = [catalog.term_sequences[item] for item in support]
        # A vague head must directly follow one of the terms: "trim kit" is a type, "chrome kit" is not.
        preceding = (first for title in sequences for first, second in pairwise(title) if second == head)
        if head in lexicon.vague_nouns and terms.isdisjoint(preceding):
            return ()
        name = self._namer.generate_name(words, head, support)
        return name if any(_is_fluent(name, title) for title in sequences) else ()

    def _is_product_type(self, head: str, is_unmodified: bool) -> bool:
        """Return whether `head` can be the head of a concept or, if `is_unmodified`, its whole name."""
        ratio = self.catalog.compute_head_ratio(head)
        is_noun = head.isalpha() and head not in get_concept_lexicon().non_head_words
        if not is_noun or ratio < self.config.min_head_ratio:
            return False
        if not is_unmodified:
            return True
        if head in LEXICON.vague_nouns or ratio < 2 * self.config.min_head_ratio:
            return False
        is_reliable = ratio >= _MIN_AGREEMENT_RATIO or not head.isascii()
        min_count = _SMALL_ITEM_COUNT if is_reliable else _LARGE_ITEM_COUNT
        return self._namer.inflect_head(head) != head or len(self.catalog.items_by_head[head]) >= min_count

    def _is_independent(self, suffix: Tokens) -> bool:
        """Return whether `suffix` occurs in titles after various words: "well covers" depends on "window"."""
        catalog, config, cache = self.catalog, self.config, self._independence_cache
        terms = tuple(map(to_term, catalog.normalize_compounds(suffix)))
        dependent_nouns = get_concept_lexicon().dependent_nouns
        if len(terms) > 1 and (terms[0] in dependent_nouns or terms[0] in LEXICON.units):
            return False
        if terms not in cache:
            preceding = Counter(
                catalog.term_sequences[item][offset - 1] if offset else str(item)
                for item in catalog.find_items(terms, terms[-1])
                if (offset := catalog.find_ngram(terms, item)) is not None
            )
            total, top_counts = preceding.total(), [count for _, count in preceding.most_common(2)]
            max_ratio = config.min_collocation_ratio if len(terms) == 1 else config.min_dominant_ratio
            # "load washers" almost always follows "top" or "front".
            is_bound = len(terms) > 1 and total >= _LARGE_ITEM_COUNT and sum(top_counts) > 0.9 * total
            has_support = total >= config.min_member_count
            cache[terms] = has_support and top_counts[0] <= max_ratio * total and not is_bound
        return cache[terms]

    def _select_head(self, words: Tokens, terms: frozenset[str], matches: list[int]) -> str:
        query_head = to_term(words[find_head_index(words)])
        heads = Counter(head for item in matches for head in self.catalog.heads[item])
        if heads[query_head] or not heads:
            return query_head
        head, count = min(heads.items(), key=lambda entry: (-entry[1], entry[0]))
        if count < self.config.min_member_count or self._is_product_type(query_head, is_unmodified=False):
            # The head of "faucet handles" is "handle", even if 2-handle faucets were clicked.
            return query_head
        if head in terms:
            return head
        # The query may omit its noun if the items that it matches have one product type.
        items = self.catalog.find_items(terms)
        is_uniform = len(items & self.catalog.items_by_head[head]) >= _MIN_AGREEMENT_RATIO * len(items)
        is_implied = is_uniform and len(terms) > 1 and head not in LEXICON.vague_nouns and head.isascii()
        return head if is_implied else query_head


def _compute_min_support(clicked: Collection[int]) -> int:
    """A phrase other than the whole query must match half of the clicked items."""
    return max(2, len(clicked) // 2)


def _is_fluent(name: Tokens, title: Tokens) -> bool:
    """Reject words that are scattered over `title`, and numbers separated from what they count."""
    terms, bigrams = tuple(map(to_term, name)), set(pairwise(title))
    has_attached_numbers = all(
        ((term, terms[index + 1]) in bigrams and index + 2 < len(terms))
        or (index and (terms[index - 1], term) in bigrams)
        for index, term in enumerate(terms[:-1])
        if term[0].isdigit() and not any(map(str.isalpha, term))
    )
    unattested_count = sum(pair not in bigrams and not has_digit(pair[0]) for pair in pairwise(terms))
    is_dependent = terms[0] in get_concept_lexicon().dependent_nouns and len(terms) > 1
    is_fragment = terms[0] in LEXICON.units or (is_dependent and terms[:2] not in bigrams)
    return has_attached_numbers and not is_fragment and unattested_count <= _MAX_UNATTESTED_BIGRAMS
