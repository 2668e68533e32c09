"""Concept validation in media catalogs: "espionage movies", "games for kids"."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from attento.nlp.languages import LEXICON, is_plural
from attento.nlp.patterns import match_patterns
from attento.nlp.rules.concepts import get_concept_lexicon
from attento.nlp.terms import Tokens, extract_content_terms, to_term
from attento.sources.catalog.index import Catalog
from attento.sources.concepts import Concept
from attento.sources.media.franchises import compute_franchise_key, find_franchises
from attento.sources.validator import ConceptValidator

_MIN_NOUN_SUPPORT = 3
_MAX_MODIFIER_COUNT = 2


class MediaConceptValidator(ConceptValidator):
    """A media title does not state the item's genre, so the evidence is query patterns and clicks."""

    def __post_init__(self) -> None:
        catalog = self.catalog
        items = [index for index, item in enumerate(catalog.items) if item.profile.has_name_titles]
        franchises = find_franchises(catalog, items, self.profile, self.config)
        self._franchises = {franchise.phrase: franchise for franchise in franchises}
        self._bestsellers = _find_bestsellers(catalog, items)
        self._vocabulary = frozenset(catalog.postings).union(*catalog.text_terms)
        self._type_nouns = self._find_type_nouns(set(items))
        self._ignored_modifiers = LEXICON.intent_words | LEXICON.articles | get_concept_lexicon().particles
        queries = catalog.graph.query_tokens if self._type_nouns else []
        list_phrases = filter(None, map(match_patterns, queries))
        self._list_modifiers = {self._parse_phrase(phrase)[0] for phrase in list_phrases}

    def list_franchises(self) -> list[Concept]:
        return list(self._franchises.values())

    def find_franchise(self, query: int) -> Concept | None:
        """Return the franchise that `query` names, as in "halo games", if it has half of the clicks."""
        words, clicked = self.catalog.get_corrected_tokens(query), self.catalog.get_clicked_items(query)
        franchise_words = get_concept_lexicon().franchise_words
        name = tuple(word for word in words if word not in self._type_nouns and word not in franchise_words)
        for phrase in (words, name):
            if franchise := self._franchises.get(compute_franchise_key(self.catalog, phrase)):
                user_count = sum(clicked.get(item, 0) for item in franchise.franchise_items)
                return franchise if 2 * user_count >= sum(clicked.values()) else None
        return None

    def find_synonym(self, word: str, concept_terms: frozenset[str]) -> str | None:
        return self._type_nouns.get(word)

    def should_run_model(self, query: int, documents: Sequence[int]) -> bool:
        return not self._type_nouns.keys().isdisjoint(self.catalog.graph.query_tokens[query])

    def validate_phrase(self, phrase: Tokens, query: int, titles: Sequence[Tokens]) -> Tokens:
        modifiers, noun, link, topic = self._parse_phrase(phrase)
        subject = modifiers or topic
        terms, clicked = extract_content_terms(subject), self.catalog.get_clicked_items(query)
        if not 0 < len(terms) <= _MAX_MODIFIER_COUNT:
            return ()
        vocabulary = self.catalog.postings
        if not all(self.get_rules(word, phrase).is_media_modifier(word, vocabulary) for word in subject):
            return ()
        has_stop_word = not LEXICON.stop_words.isdisjoint(modifiers)
        if modifiers and (topic or has_stop_word or self._is_title(modifiers, clicked)):
            return ()
        if len(subject) > 1 and compute_franchise_key(self.catalog, subject) in self._franchises:
            return ()
        return (*modifiers, self._type_nouns[noun], *link, *topic) if self._has_items(terms, clicked) else ()

    def _is_title(self, modifiers: Tokens, clicked: dict[int, int]) -> bool:
        """Clicked titles repeat `modifiers`, which is no genre from a list query ("best spy movies")."""
        if len(modifiers) == 1 and modifiers in self._list_modifiers:
            return False
        catalog, terms = self.catalog, extract_content_terms(modifiers)
        user_count = sum(count for item, count in clicked.items() if terms & catalog.terms[item])
        is_exact = any(extract_content_terms(catalog.words[item]) == terms for item in clicked)
        return is_exact or 2 * user_count >= sum(clicked.values())

    def _has_items(self, terms: frozenset[str], clicked: dict[int, int]) -> bool:
        """Return whether any items are about `terms`: a query with no match still gets noise clicks."""
        texts = self.catalog.text_terms
        if 2 * sum(terms <= texts[item] for item in clicked) >= len(clicked):
            return True
        noise_count = sum(count for item, count in clicked.items() if item in self._bestsellers)
        # Descriptions omit an item's creators, so a two-word name need not occur in them.
        is_attested = terms <= self._vocabulary or (len(terms) > 1 and any(texts[item] for item in clicked))
        return is_attested and noise_count <= self.config.max_bestseller_ratio * sum(clicked.values())

    def _parse_phrase(self, phrase: Tokens) -> tuple[Tokens, str, Tokens, Tokens]:
        """Return the modifiers, type noun, link (such as "about") and topic, without search filters."""
        lexicon = get_concept_lexicon()
        index = next((index for index, word in enumerate(phrase) if word in self._type_nouns), None)
        if index is None or not lexicon.similarity_links.isdisjoint(phrase[index:]):
            return (), "", (), ()
        modifiers = tuple(word for word in phrase[:index] if word not in self._ignored_modifiers)
        suffix = phrase[index + 1 :]
        link = max((link for link in lexicon.topic_links if suffix[: len(link)] == link), default=())
        words = suffix[len(link) :] if link else ()
        topic = tuple(takewhile(lambda word: word not in lexicon.filter_links and not word.isdigit(), words))
        return modifiers, phrase[index], link if topic else (), topic

    def _find_type_nouns(self, items: set[int]) -> dict[str, str]:
        """Map each noun that ends many queries and is not in their titles to its most frequent synonym."""
        catalog = self.catalog
        clicks: dict[str, dict[Tokens, set[int]]] = defaultdict(dict)
        for query, words in enumerate(catalog.graph.query_tokens):
            if len(words) > 1 and (clicked := items.intersection(catalog.get_clicked_items(query))):
                noun, rules = words[-1], self.get_rules(words[-1], words)
                is_class = is_plural(noun) or (not rules.has_plural_groups and rules.is_group_noun(noun))
                title_count = sum(to_term(noun) in catalog.terms[item] for item in clicked)
                if is_class and 2 * title_count < len(clicked):
                    clicks[noun][words[:-1]] = clicked
        frequent = (noun for noun in clicks if len(clicks[noun]) >= _MIN_NOUN_SUPPORT)
        ranked = sorted(frequent, key=lambda noun: (-len(clicks[noun]), noun))
        synonyms = {}
        for noun in ranked:
            top_clicks = clicks[ranked[0]]
            overlap = sum(bool(rows & top_clicks.get(key, set())) for key, rows in clicks[noun].items())
            if overlap >= _MIN_NOUN_SUPPORT and 5 * overlap >= len(clicks[noun]):
                synonyms[noun] = ranked[0]
            elif 2 * len(clicks[noun]) >= len(top_clicks):
                synonyms[noun] = noun
        return synonyms


def _find_bestsellers(catalog: Catalog, items: list[int]) -> set[int]:
    """Return the few items with half of all clicks, which users click when their query has no match."""
    remaining_clicks = sum(catalog.items[item].clicks for item in items) / 2
    bestsellers = set()
    for item in sorted(items, key=lambda item: (-catalog.items[item].clicks, item))[: len(items) // 20]:
        if remaining_clicks > 0:
            bestsellers.add(item)
            remaining_clicks -= catalog.items[item].clicks
    return bestsellers
