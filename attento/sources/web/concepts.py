"""Concept validation where documents only mention entities, or where the log has no documents."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from rapidfuzz.distance import OSA

from attento.nlp.languages import LEXICON, is_countable, is_plural, pluralize
from attento.nlp.noun_phrases import find_head_index
from attento.nlp.patterns import get_seed_patterns, match_patterns
from attento.nlp.rules.concepts import get_concept_lexicon
from attento.nlp.spelling import correct_spelling
from attento.nlp.terms import Tokens, extract_content_terms, to_term
from attento.sources.validator import ConceptValidator

_MIN_MODIFIER_COUNT = 3
_MIN_HEAD_RATIO = 0.55

_extract_title_terms = lru_cache(maxsize=1 << 14)(extract_content_terms)


class PageConceptValidator(ConceptValidator):
    """The head of a concept is a common noun that occurs in list queries or with many modifiers."""

    def __post_init__(self) -> None:
        queries = {self.catalog.graph.query_tokens[query] for query in self.query_ids} - {()}
        list_phrases = set(map(match_patterns, queries)) - {()}
        self._list_head_counts = Counter(to_term(phrase[find_head_index(phrase)]) for phrase in list_phrases)
        heads = Counter(filter(is_plural, map(_find_common_head, queries)))
        occurrences = Counter(word for words in queries for word in set(words) if word in heads)
        bigrams = Counter(words[-2:] for words in queries if len(words) > 1 and words[-1] in heads)
        # A proper name starts queries as often as it ends them, or always follows one word. A class does not.
        names = {word for word, count in heads.items() if count < _MIN_HEAD_RATIO * occurrences[word]}
        for (_, head), count in bigrams.items():
            if count > max(_MIN_HEAD_RATIO * heads[head], _MIN_MODIFIER_COUNT):
                names.add(head)
        class_counts = {to_term(word): count for word, count in heads.items() if word not in names}
        self._plural_head_counts = Counter(class_counts)
        self._non_concept_words = LEXICON.auxiliaries | LEXICON.pronouns
        self._non_concept_words |= get_concept_lexicon().non_concept_words

    def is_concept_phrase(self, phrase: Tokens, context: Tokens = ()) -> bool:
        if not 0 < len(phrase) <= self.config.max_phrase_length or len(set(phrase)) < len(phrase):
            return False
        if not self._non_concept_words.isdisjoint(phrase) or {phrase[0], phrase[-1]} & LEXICON.stop_words:
            return False
        head = phrase[find_head_index(phrase)]
        return not _is_vague_noun(head) and self.get_rules(head, context or phrase).is_group_noun(head)

    def should_run_model(self, query: int, documents: Sequence[int]) -> bool:
        """An ASCII query must match a list pattern or contain a plural, possibly misspelled."""
        words, titles = self.catalog.graph.query_tokens[query], self.catalog.graph.title_tokens
        if not documents:
            return False
        if not all(map(str.isascii, words)) or match_patterns(words) or any(map(_is_group_plural, words)):
            return True
        vocabulary = frozenset().union(*(titles[document] for document in documents))
        return any(map(_is_group_plural, correct_spelling(words, vocabulary)))

    def validate_phrase(self, phrase: Tokens, query: int, titles: Sequence[Tokens]) -> Tokens:
        query_words = self.catalog.graph.query_tokens[query]
        title_terms = list(map(_extract_title_terms, titles))
        vocabulary = frozenset().union(*title_terms)
        words = _strip_intent_words(correct_spelling(phrase, vocabulary))
        if titles and len(words) > 2 and to_term(words[0]) not in vocabulary and _is_list_word_typo(words[0]):
            words = words[1:]
        if not self.is_concept_phrase(words, query_words):
            return ()
        terms = extract_content_terms(words)
        if titles and not any(3 * len(terms & title) >= 2 * len(terms) for title in title_terms):
            return ()
        if not all(self.get_rules(term, query_words).is_known_word(term) for term in terms - vocabulary):
            return ()
        index = find_head_index(words)
        head, is_list_query = to_term(words[index]), bool(match_patterns(query_words))
        list_count, plural_count = self._list_head_counts[head], self._plural_head_counts[head]
        if not (rules := self.get_rules(head, query_words)).has_plural_groups:
            is_group = is_list_query or _has_list_titles(titles) or list_count >= _MIN_MODIFIER_COUNT
        elif not is_plural(words[index]):
            is_group = is_list_query and plural_count > 0
        else:
            is_productive = plural_count >= _MIN_MODIFIER_COUNT and not rules.is_mostly_verb(head)
            is_frequent = is_productive or min(list_count, plural_count) > 0
            is_class = is_frequent and words[index] == _find_common_head(words)
            # "Acme jobs" is a query about Acme if no clicked title contains "jobs".
            is_attested = head in vocabulary or not titles
            is_group = is_list_query or _has_list_titles(titles) or (is_class and is_attested)
        head_word = pluralize(words[index]) if rules.has_plural_groups else words[index]
        return (*words[:index], head_word, *words[index + 1 :]) if is_group else ()


def _is_vague_noun(word: str) -> bool:
    return to_term(word) in LEXICON.vague_nouns or to_term(word) in get_concept_lexicon().page_nouns


@lru_cache(maxsize=1 << 16)
def _is_group_plural(word: str) -> bool:
    return is_plural(word) and not _is_vague_noun(word) and is_countable(word)


def _find_common_head(words: Tokens) -> str:
    """Return the head noun, or the last word if the head precedes a link that is frequent in proper names."""
    index = find_head_index(words)
    return words[index if get_concept_lexicon().name_links.isdisjoint(words[index + 1 : index + 2]) else -1]


def _strip_intent_words(words: Tokens) -> Tokens:
    """Strip intent words and years from both ends."""
    lexicon = get_concept_lexicon()
    while words and (words[-1] in LEXICON.intent_words or _is_year(words[-1])):
        words = words[:-1]
    if words[-2:] in lexicon.locality_suffixes:
        words = words[:-2]
    while words and (
        (words[0] in LEXICON.intent_words and words[0] not in lexicon.ambiguous_intent_words)
        or words[0] in lexicon.definite_articles | lexicon.particles
    ):
        words = words[1:]
    return words[1:] if words and _is_year(words[0]) else words


@cache
def _get_list_words() -> frozenset[str]:
    words = frozenset(word for prefix, suffix in get_seed_patterns() for word in prefix + suffix)
    return (words - LEXICON.stop_words) | get_concept_lexicon().list_words


def _is_list_word_typo(word: str) -> bool:
    list_words = filter(str.isalpha, _get_list_words())
    return word.isascii() and any(OSA.distance(word, other) == 1 for other in list_words)


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdigit() and word[:2] in ("19", "20")


def _has_list_titles(titles: Sequence[Tokens]) -> bool:
    """Return whether at least half of `titles` introduce a list: "12 ...", "The best ..."."""
    list_words = _get_list_words()
    count = sum(
        (title[0].isdigit() and len(title[0]) < 3) or not list_words.isdisjoint(title) for title in titles
    )
    return 2 * count >= max(len(titles), 1)
